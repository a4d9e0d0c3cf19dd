"""Signing in, users and the audit log."""

from django.urls import path

from console.views import accounts, audit, users

urlpatterns = [
    path("accounts/login/", accounts.login, name="login"),
    path("accounts/logout/", accounts.logout, name="logout"),
    path("accounts/password/", accounts.password, name="password"),
    path("accounts/join/<id:token>/", accounts.join, name="join"),
    path("accounts/sso/", accounts.sso_start, name="sso_start"),
    path("accounts/sso/callback/", accounts.sso_callback, name="sso_callback"),
    path("users/", users.users, name="users"),
    path("users/<int:user_id>/", users.user, name="user"),
    path("audit/", audit.log, name="audit"),
    path("audit/export/", audit.export, name="audit_export"),
]
