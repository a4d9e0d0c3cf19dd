from django.urls import path

from console.replace import views

urlpatterns = [
    path("search/<id:search_id>/replace/", views.start, name="replace"),
    path("plans/<id:plan_id>/lines/", views.preview, name="replace_preview"),
    path("plans/<id:plan_id>/undo-replace/", views.start_undo, name="undo_replace"),
]
