"""Attaching stores to sessions, dreams, and comparing stores."""

from django.urls import path

from console.views import attach, compare, dreams

urlpatterns = [
    path("sessions/new/", attach.new, name="attach"),
    path("sessions/<id:session_id>/attached/", attach.attached, name="attached"),
    path("dreams/", dreams.dreams, name="dreams"),
    path("dreams/new/", dreams.new, name="new_dream"),
    path("dreams/<id:dream_id>/", dreams.dream, name="dream"),
    path("stores/<id:store_id>/compare/", compare.stores, name="compare_stores"),
    path("stores/<id:store_id>/compare/file/", compare.file, name="compare_file"),
]
