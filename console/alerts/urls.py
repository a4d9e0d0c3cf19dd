from django.urls import path

from console.alerts import views

urlpatterns = [
    path("alerts/", views.listing, name="alerts"),
    path("alerts/seen/", views.mark_seen, name="see_alerts"),
    path("alerts/settings/", views.alert_settings, name="alert_settings"),
]
