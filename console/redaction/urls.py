from django.urls import path

from console.redaction import views

urlpatterns = [
    path(
        "stores/<id:store_id>/memories/<id:memory_id>/versions/<id:version_id>/redact/",
        views.redact,
        name="redact",
    ),
]
