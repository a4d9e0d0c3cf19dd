from django.urls import path

from console.undo import views

urlpatterns = [
    path("sessions/<id:session_id>/undo/", views.undo_session, name="undo_session"),
    path("stores/<id:store_id>/restore/", views.restore_store, name="restore_store"),
]
