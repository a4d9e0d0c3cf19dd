"""Attaching stores to sessions, dreams, and comparing stores."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
