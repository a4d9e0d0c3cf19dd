from django.urls import path

from console.api_check import views

urlpatterns = [path("api-check/", views.api_check, name="api_check")]
