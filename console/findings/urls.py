from django.urls import path

from console.findings import views

urlpatterns = [
    path("findings/", views.listing, name="findings"),
    path("findings/<id:digest>/", views.value, name="finding"),
]
