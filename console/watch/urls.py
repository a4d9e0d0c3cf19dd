from django.urls import path

from console.watch import views

urlpatterns = [
    path("erasures/<id:erasure_id>/watch/", views.change, name="watch"),
    path("erasures/<id:erasure_id>/watch/end/", views.end, name="end_watch"),
]
