"""The review inbox, findings and blame."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
