"""Signing in and out, and one-time links."""

from typing import Any

from django.contrib import auth
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import views as auth_views
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from console import accounts
from console.models import Invitation, User
from console.views.access import requires


class NewUserForm(auth_forms.UserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)
        field_classes = {"username": auth_forms.UsernameField}


class _Login(auth_views.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"no_admin": not accounts.admins().exists()}


login = requires(None, "GET POST")(_Login.as_view())
logout = requires(None, "POST")(auth_views.LogoutView.as_view())


@requires(None, "GET POST")
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = accounts.invitation(token)
    if invitation is None:
        return render(request, "accounts/join.html", status=404)
    data = request.POST if request.method == "POST" else None
    form = auth_forms.SetPasswordForm(invitation.user, data) if invitation.user else NewUserForm(data)
    if form.is_valid():
        user = form.save(commit=False)
        if not invitation.user:
            user.role = invitation.role
        with transaction.atomic():
            if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
                return render(request, "accounts/join.html", status=404)
            user.save()
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect("stores")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
