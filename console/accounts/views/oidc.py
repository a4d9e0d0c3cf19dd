"""Single sign-on. allauth speaks the protocol, and is stopped before it stores or links anything."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from console import audit_log
from console.accounts import identities
from console.accounts.views.signing_in import sign_in
from console.web.access import public_link

log = logging.getLogger(__name__)

# What asking for the provider's configuration raises when it is down, or is not a provider.
_UNUSABLE = (OSError, ValueError, KeyError)
_UNREACHABLE = "The identity provider could not be reached. If this lasts, an admin should check its address."
_DECLINED = "The identity provider did not sign you in."
_STALE = "This sign-in took too long, was used already, or began in another browser."
_REJECTED = "The provider's answer was not accepted. An admin should check the client id and secret."


class _Protocol(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_callback_url(self, request: HttpRequest, app: object) -> str:
        return public_link(request, reverse("sso_callback"))


def start(request: HttpRequest) -> HttpResponse:
    provider = _Protocol(request, "sso").get_provider()
    provider.oauth2_adapter_class = _Protocol
    wanted = request.POST.get("next", "")
    then = wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else None
    try:
        response: HttpResponse = provider.redirect(request, "login", next_url=then)
    except _UNUSABLE as error:
        return _unusable(request, error, _UNREACHABLE)
    return response


def callback(request: HttpRequest) -> HttpResponse:
    try:
        response: HttpResponse = OAuth2CallbackView.adapter_view(_Protocol(request, "sso"))(request)
    except _UNUSABLE as error:
        return _unusable(request, error, _UNREACHABLE)
    return response


def _unusable(request: HttpRequest, error: Exception, message: str) -> HttpResponse:
    # The error's own words can quote a token.
    log.warning("Single sign-on failed: %s", type(error).__name__)
    return _failed(request, message)


def _failed(request: HttpRequest, message: str) -> HttpResponse:
    return render(request, "accounts/sso_failed.html", {"message": message}, status=403)


def _record_failure(target: str = "") -> None:
    audit_log.record(audit_log.ANONYMOUS, "sign_in", outcome="failed", target=target, detail="single sign-on")


def _finish(request: HttpRequest, answer: dict[str, Any], then: str | None) -> HttpResponse:
    token, profile = answer.get("id_token", {}), answer["userinfo"]
    if token.get("sub") != profile["sub"]:
        _record_failure()
        return _failed(request, _REJECTED)
    user = identities.user_for(token | profile)
    if not user.is_active:
        _record_failure(user.actor)
        return _failed(request, "Your account in this console is deactivated. An admin can reactivate it.")
    sign_in(request, user, how="single sign-on")
    return HttpResponseRedirect(then or reverse(settings.LOGIN_REDIRECT_URL))


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: object) -> Any:
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        answer, then = sociallogin.account.extra_data, sociallogin.state.get("next")
        raise ImmediateHttpResponse(_finish(request, answer, then))

    def on_authentication_error(self, request: HttpRequest, provider: object, **failure: Any) -> NoReturn:
        # Anyone can open the callback's URL, so only a sign-in that began here is recorded.
        if "state" in failure["extra_context"]:
            _record_failure()
        if error := failure["exception"]:
            reason = _UNREACHABLE if isinstance(error, OSError) else _REJECTED
            raise ImmediateHttpResponse(_unusable(request, error, reason))
        raise ImmediateHttpResponse(_failed(request, _DECLINED if "error" in request.GET else _STALE))
