"""Sessions, undoing one, and restoring a store."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
