"""Store health, pruning and bulk actions."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
