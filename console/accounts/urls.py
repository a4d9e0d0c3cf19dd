from django.urls import path

from console.accounts.views import signing_in, users

urlpatterns = [
    path("accounts/login/", signing_in.login, name="login"),
    path("accounts/logout/", signing_in.logout, name="logout"),
    path("accounts/active/", signing_in.still_active, name="still_active"),
    path("accounts/password/", signing_in.password, name="password"),
    path("accounts/join/<id:token>/", signing_in.join, name="join"),
    path("accounts/sso/", signing_in.sso_start, name="sso_start"),
    path("accounts/sso/callback/", signing_in.sso_callback, name="sso_callback"),
    path("users/", users.users, name="users"),
    path("users/<int:user_id>/", users.user, name="user"),
]
