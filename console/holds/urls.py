from django.urls import path

from console.holds import views

urlpatterns = [
    path("holds/", views.holds, name="holds"),
    path("holds/new/", views.new, name="new_hold"),
    path("holds/<id:hold_id>/", views.hold, name="hold"),
    path("holds/<id:hold_id>/export/", views.download, name="export_hold"),
    path("holds/<id:hold_id>/release/", views.release, name="release_hold"),
]
