"""Signing in and out, changing a password, and one-time links."""

from typing import Any

from csp.decorators import csp_update
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import views as auth_views
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string

from console import actors, audit_log
from console.accounts import administration, links, throttle
from console.accounts.forms import NewUserForm, PasswordForm
from console.models import Role, User
from console.web.access import Request, part_of, requires
from console.web.forms import posted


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

    def post(self, request: HttpRequest, *args: str, **kwargs: Any) -> HttpResponse:
        if throttle.address_is_locked(request):
            return locked_out(request)
        return super().post(request, *args, **kwargs)

    def form_invalid(self, form: auth_forms.AuthenticationForm) -> HttpResponse:
        # The throttle counts only passwords that it checked, so a locked-out script cannot fill the log.
        failures = getattr(self.request, "axes_failures_since_start", 0)
        if not failures:
            return super().form_invalid(form)
        locked = failures >= settings.AXES_FAILURE_LIMIT or throttle.address_is_locked(self.request)
        user = User.objects.named(form.cleaned_data["username"])
        audit_log.record(
            audit_log.ANONYMOUS,
            "sign_in",
            outcome="locked" if locked else "failed",
            target=user.actor if user else "",
            detail="password",
        )
        if locked:
            return locked_out(self.request)
        return super().form_invalid(form)


def _letting_forms_reach_the_provider(view: Any) -> Any:
    """Browsers apply form-action to every redirect, and a provider may pass people on to other hosts."""
    if not settings.CONSOLE_OIDC:
        return view
    origin = "/".join(settings.CONSOLE_OIDC.issuer.split("/")[:3])
    return csp_update({"form-action": [origin, "https:"]})(view)


login = requires(None, "GET POST")(_letting_forms_reach_the_provider(_Login.as_view()))


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    context = {"wait": settings.AXES_COOLOFF_TIME, "whole_address": throttle.address_is_locked(request)}
    response = render(request, "accounts/locked.html", context, status=429)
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


@requires(Role.NONE)
@part_of("stores")
def still_active(request: Request) -> HttpResponse:
    """Pages ask for this while someone types, and the middleware then extends the login."""
    return HttpResponse(content_type="text/plain")


@requires(Role.NONE, "GET POST")
def password(request: Request) -> HttpResponse:
    if not request.user.has_usable_password():
        return render(request, "accounts/password.html")
    form = PasswordForm(request, posted(request))
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    user = form.save(commit=False)
    if administration.change_own_password(user):
        auth.update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and your other logins have ended.")
    return redirect("password")


@requires(None, "GET POST")
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token)
    if link is None:
        return render(request, "accounts/join.html", status=404)
    form: NewUserForm | auth_forms.SetPasswordForm[User]
    if link.user:
        form = auth_forms.SetPasswordForm(link.user, posted(request))
    else:
        form = NewUserForm(posted(request))
    if form.is_valid():
        user = form.save(commit=False)
        try:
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
