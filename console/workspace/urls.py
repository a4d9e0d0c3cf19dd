from django.urls import path

from console.workspace.views import probe, sync_pages

urlpatterns = [
    path("connect/", sync_pages.connect, name="connect"),
    path("start/", sync_pages.start, name="start"),
    path("sync/", sync_pages.status, name="sync"),
    path("healthz", probe.healthz, name="healthz"),
]
