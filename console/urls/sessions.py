"""Sessions, undoing one, and restoring a store."""

from django.urls import path

from console.views import reversal, sessions

urlpatterns = [
    path("sessions/", sessions.listing, name="sessions"),
    path("sessions/<id:session_id>/", sessions.session, name="session"),
    path("sessions/<id:session_id>/versions/<id:version_id>/", sessions.write, name="session_write"),
    path("sessions/<id:session_id>/readers/", sessions.readers, name="session_readers"),
    path("sessions/<id:session_id>/undo/", reversal.undo_session, name="undo_session"),
    path("stores/<id:store_id>/sessions/", sessions.of_store, name="store_sessions"),
    path("stores/<id:store_id>/restore/", reversal.restore_store, name="restore_store"),
]
