from django.urls import path

from console.transfer.views import export, importing

urlpatterns = [
    path("stores/<id:store_id>/retention/", export.retention, name="retention"),
    path("stores/<id:store_id>/export/", export.export, name="export"),
    path("stores/<id:store_id>/import/", importing.upload, name="import"),
    path("plans/<id:plan_id>/unchanged/", importing.unchanged, name="import_unchanged"),
]
