from django.urls import path

from console.sessions.views import attach, browsing, dreams

urlpatterns = [
    path("sessions/", browsing.listing, name="sessions"),
    path("sessions/new/", attach.new, name="attach"),
    path("sessions/<id:session_id>/", browsing.session, name="session"),
    path("sessions/<id:session_id>/attached/", attach.attached, name="attached"),
    path("sessions/<id:session_id>/versions/<id:version_id>/", browsing.write, name="session_write"),
    path("sessions/<id:session_id>/readers/", browsing.readers, name="session_readers"),
    path("stores/<id:store_id>/sessions/", browsing.of_store, name="store_sessions"),
    path("dreams/", dreams.listing, name="dreams"),
    path("dreams/new/", dreams.new, name="new_dream"),
    path("dreams/<id:dream_id>/", dreams.dream, name="dream"),
]
