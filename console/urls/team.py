"""Signing in, users and the audit log."""

from django.urls import path

from console.views import accounts

urlpatterns = [
    path("accounts/login/", accounts.login, name="login"),
    path("accounts/logout/", accounts.logout, name="logout"),
    path("accounts/join/<id:token>/", accounts.join, name="join"),
]
