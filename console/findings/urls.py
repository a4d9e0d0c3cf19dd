from django.urls import path

from console.findings import views

urlpatterns = [
    path("findings/", views.listing, name="findings"),
    path("findings/<id:value_id>/", views.value, name="finding"),
]
