"""Single sign-on. allauth speaks the protocol, and is stopped before it stores or links anything."""

import logging
import re
from contextlib import suppress
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from console import audit_log
from console.accounts import identities
from console.accounts.forms import CallbackForm, NextPageForm
from console.accounts.views.signing_in import sign_in
from console.web.access import public_link

log = logging.getLogger(__name__)

# What asking for the provider's configuration raises when it is down, or is not a provider.
_UNUSABLE = (OSError, ValueError, KeyError)
_UNREACHABLE = "The identity provider could not be reached. If this lasts, an admin should check its address."
_DECLINED = "The identity provider did not sign you in."
_STALE = "This sign-in took too long, was used already, or began in another browser."
_DEACTIVATED = "Your account in this console is deactivated. An admin can reactivate it."
_REJECTED = "The provider's answer was not accepted. An admin should check the client id and secret."

# The error codes of OAuth 2 and OpenID Connect. Anything else that a provider says can quote a token.
_CODE = re.compile(
    r"access_denied|server_error|temporarily_unavailable|unauthorized_client"
    r"|invalid_(?:client|grant|request|scope|token)|unsupported_(?:grant|response)_type"
    r"|(?:account_selection|consent|interaction|login)_required"
)


class _Protocol(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_callback_url(self, request: HttpRequest, app: object) -> str:
        return public_link(request, reverse("sso_callback"))


def start(request: HttpRequest) -> HttpResponse:
    provider = _Protocol(request, "sso").get_provider()
    provider.oauth2_adapter_class = _Protocol
    then = NextPageForm(request.POST).options["next"] or None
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
    cause = [type(error).__name__, _code_in(str(error))]
    answer = getattr(error, "response", None)
    if answer is not None:
        cause.append(f"HTTP {answer.status_code}")
    return _failed(request, message, cause=" ".join(filter(None, cause)))


def _code_in(words: str) -> str:
    found = _CODE.search(words)
    return found[0] if found else ""


def _failed(request: HttpRequest, message: str, *, cause: str) -> HttpResponse:
    log.warning("Single sign-on failed (%s). %s", cause, message)
    return render(request, "accounts/sso_failed.html", {"message": message}, status=403)


def _record_failure(target: str = "") -> None:
    audit_log.record(audit_log.ANONYMOUS, "sign_in", outcome="failed", target=target, detail="single sign-on")


def _finish(request: HttpRequest, answer: dict[str, Any], then: str | None) -> HttpResponse:
    token = answer.get("id_token", {})
    profile = answer["userinfo"]
    if token.get("sub") != profile["sub"]:
        _record_failure()
        return _failed(request, _REJECTED, cause="the ID token and the profile name different people")
    user = identities.user_for(token | profile)
    if not user.is_active:
        _record_failure(user.actor)
        return _failed(request, _DEACTIVATED, cause=user.actor)
    sign_in(request, user, how="single sign-on")
    return HttpResponseRedirect(then or reverse(settings.LOGIN_REDIRECT_URL))


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: object) -> Any:
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        answer = sociallogin.account.extra_data
        then = sociallogin.state.get("next")
        raise ImmediateHttpResponse(_finish(request, answer, then))

    def on_authentication_error(self, request: HttpRequest, provider: object, **failure: Any) -> NoReturn:
        # Anyone can open the callback's URL, so only a sign-in that began here is recorded.
        if "state" in failure["extra_context"]:
            _record_failure()
        raise ImmediateHttpResponse(_explain(request, failure["exception"]))


def _explain(request: HttpRequest, error: Exception | None) -> HttpResponse:
    if isinstance(error, OSError):
        return _unusable(request, error, _UNREACHABLE)
    if error:
        return _unusable(request, error, _REJECTED)
    declined = CallbackForm(request.GET).options["error"]
    if declined:
        return _failed(request, _DECLINED, cause=_code_in(declined) or "a code of the provider's own")
    return _failed(request, _STALE, cause="no sign-in is under way in that browser")


def provider_problem() -> str:
    """Why the provider's configuration cannot be used, for `doctor`. Empty if it can."""
    assert settings.CONSOLE_OIDC
    url = settings.CONSOLE_OIDC.issuer
    if "/.well-known/" not in url:
        url += "/.well-known/openid-configuration"
    try:
        with Adapter().get_requests_session() as session:
            answer = session.get(url)
        answer.raise_for_status()
    except OSError as error:
        return f"It could not be reached ({type(error).__name__})."
    with suppress(ValueError, KeyError, TypeError):
        if all(answer.json()[f"{name}_endpoint"] for name in ("authorization", "token", "userinfo")):
            return ""
    return "It does not answer as an OpenID Connect provider."
