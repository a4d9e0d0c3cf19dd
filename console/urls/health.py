"""The health check."""

from django.urls import path

from console.views import probe

urlpatterns = [path("healthz", probe.healthz, name="healthz")]
