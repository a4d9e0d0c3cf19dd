from django.urls import path

from console.audit import views

urlpatterns = [
    path("audit/", views.log, name="audit"),
    path("audit/export/", views.export, name="audit_export"),
]
