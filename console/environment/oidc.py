"""The CONSOLE_OIDC_* settings."""

from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from console.api.transport import is_loopback
from console.environment import Environment, require

_REQUIRED = ("CONSOLE_OIDC_ISSUER", "CONSOLE_OIDC_CLIENT_ID")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: list[str]
    groups_claim: str
    # The groups that grant each role, by the role's name.
    groups: dict[str, set[str]]

    def for_allauth(self) -> dict[str, Any]:
        options = {"server_url": self.issuer, "scope": self.scopes, "oauth_pkce_enabled": True}
        app = {"provider_id": "sso", "name": self.name, "settings": options}
        return {
            "openid_connect": {"APPS": [app | {"client_id": self.client_id, "secret": self.client_secret}]}
        }


def provider(env: Environment) -> Provider | None:
    found = Provider(
        issuer=env.text("CONSOLE_OIDC_ISSUER").removesuffix("/.well-known/openid-configuration").rstrip("/"),
        client_id=env.text("CONSOLE_OIDC_CLIENT_ID"),
        client_secret=env.text("CONSOLE_OIDC_CLIENT_SECRET"),
        name=env.text("CONSOLE_OIDC_NAME", "single sign-on"),
        scopes=sorted(
            {"openid", *env.text("CONSOLE_OIDC_SCOPES", "profile email").replace(",", " ").split()}
        ),
        groups_claim=env.text("CONSOLE_OIDC_GROUPS_CLAIM", "groups"),
        groups={
            role: set(map(str.strip, env.text(f"CONSOLE_OIDC_{role}_GROUPS").split(","))) - {""}
            for role in ("VIEWER", "EDITOR", "COMPLIANCE", "ADMIN")
        },
    )
    if not (found.issuer or found.client_id or found.client_secret or any(found.groups.values())):
        return None
    if missing := [name for name in _REQUIRED if not env.text(name)]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    if not (found.issuer.startswith("https://") or _is_local(found.issuer)):
        raise ImproperlyConfigured("CONSOLE_OIDC_ISSUER must be an https URL, or http on loopback.")
    require("allauth", "jwt", "oauthlib", extra="oidc", by="CONSOLE_OIDC_ISSUER")
    return found


def _is_local(url: str) -> bool:
    try:
        return url.startswith("http://") and is_loopback(url)
    except ValueError:
        return False
