"""Signing in and out, changing a password, and one-time links."""

from typing import Any

from csp.decorators import csp_update
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import views as auth_views
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string

from console import actors, audit_log
from console.accounts import links, throttle
from console.db.transactions import write_transaction
from console.models import Role, User
from console.web.access import Request, requires


def sign_in(request: HttpRequest, user: User, *, how: str) -> None:
    SessionStore.clear_expired()
    # Django would carry an earlier login's clock over to this one.
    request.session.flush()
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    audit_log.record(user.actor, "sign_in", detail=how)


class _Login(auth_views.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        provider = settings.CONSOLE_OIDC and settings.CONSOLE_OIDC.name
        return super().get_context_data(**kwargs) | {
            "no_admin": not actors.admins().exists(),
            "provider": provider,
        }

    def form_valid(self, form: auth_forms.AuthenticationForm) -> HttpResponse:
        sign_in(self.request, form.get_user(), how="password")
        return redirect(self.get_success_url())

    def form_invalid(self, form: auth_forms.AuthenticationForm) -> HttpResponse:
        # The throttle counts only passwords that it checked, so a locked-out script cannot fill the log.
        if failures := getattr(self.request, "axes_failures_since_start", 0):
            user = User.objects.filter(username=form.cleaned_data["username"]).first()
            outcome = "locked" if failures >= settings.AXES_FAILURE_LIMIT else "failed"
            target = user.actor if user else ""
            audit_log.record(
                audit_log.ANONYMOUS, "sign_in", outcome=outcome, target=target, detail="password"
            )
        return super().form_invalid(form)


def _letting_forms_reach_the_provider(view: Any) -> Any:
    """Browsers apply form-action to every redirect, and a provider may pass people on to other hosts."""
    if not settings.CONSOLE_OIDC:
        return view
    origin = "/".join(settings.CONSOLE_OIDC.issuer.split("/")[:3])
    return csp_update({"form-action": [origin, "https:"]})(view)


login = requires(None, "GET POST")(_letting_forms_reach_the_provider(_Login.as_view()))


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    response = render(request, "accounts/locked.html", {"wait": settings.AXES_COOLOFF_TIME}, status=429)
    response["Retry-After"] = int(settings.AXES_COOLOFF_TIME.total_seconds())
    return response


@requires(None, "POST")
def logout(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User):
        audit_log.record(request.user.actor, "sign_out")
    auth.logout(request)
    return redirect("login")


def _oidc(request: HttpRequest, view: str) -> HttpResponse:
    """That module imports allauth, which is an extra."""
    if not settings.CONSOLE_OIDC:
        raise Http404
    response: HttpResponse = import_string(f"console.accounts.views.oidc.{view}")(request)
    return response


@requires(None, "POST")
def sso_start(request: HttpRequest) -> HttpResponse:
    return _oidc(request, "start")


@requires(None)
def sso_callback(request: HttpRequest) -> HttpResponse:
    return _oidc(request, "callback")


class _PasswordForm(auth_forms.PasswordChangeForm):
    request: Request

    def clean_old_password(self) -> str:
        """Through the throttle, or an unattended browser would allow any number of guesses."""
        typed: str = self.cleaned_data["old_password"]
        if not auth.authenticate(self.request, username=self.request.user.username, password=typed):
            raise ValidationError("That is not your current password.")
        return typed


@requires(Role.NONE, "GET POST")
def password(request: Request) -> HttpResponse:
    if not request.user.has_usable_password():
        return render(request, "accounts/password.html")
    form = _PasswordForm(request.user, request.POST if request.method == "POST" else None)
    form.request = request
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    user = form.save(commit=False)
    with write_transaction():
        # An admin's reset in the meantime stands.
        changed = User.objects.filter(pk=user.pk, login_epoch=user.login_epoch).update(password=user.password)
    if changed:
        auth.update_session_auth_hash(request, user)
        throttle.forgive(request.user)
        audit_log.record(request.user.actor, "change_password")
        messages.success(request, "Your password is changed, and your other logins have ended.")
    return redirect("password")


class _NewUserForm(auth_forms.UserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)
        field_classes = {"username": auth_forms.UsernameField}


@requires(None, "GET POST")
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token)
    if link is None:
        return render(request, "accounts/join.html", status=404)
    data = request.POST if request.method == "POST" else None
    form = auth_forms.SetPasswordForm(link.user, data) if link.user else _NewUserForm(data)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            with write_transaction():
                used = links.use(link, user)
        except IntegrityError:
            form.add_error("username", "Someone has just taken that name.")
        else:
            if not used:
                return render(request, "accounts/join.html", status=404)
            throttle.forgive(user)
            sign_in(request, user, how="one-time link")
            return redirect("stores")
    return render(request, "accounts/join.html", {"form": form, "invitation": link})
