"""Users who come from the identity provider. They are known by its id alone, never by name or e-mail."""

import hashlib
import itertools
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.db import transaction

from console import audit_log
from console.models import Invitation, Role, User
from console.models.people import fits_in_name


def user_for(claims: Mapping[str, Any]) -> User:
    """Creates the user at their first sign-in, and brings their role into line with their groups."""
    assert settings.CONSOLE_OIDC
    identity = hashlib.sha256(f"{settings.CONSOLE_OIDC.issuer}\n{claims['sub']}".encode()).hexdigest()
    user = User.objects.filter(sso_identity=identity).first() or _create(identity, claims)
    role = _role_from_groups(claims)
    if user.is_active and user.follows_groups and user.role != role:
        with transaction.atomic():
            changed = User.objects.filter(pk=user.pk, follows_groups=True).update(role=role)
            if changed and role < Role.ADMIN:
                Invitation.objects.filter(issuer=user).delete()
        if changed:
            audit_log.record(user.actor, "role_from_groups", detail=role.label)
    return user


def _create(identity: str, claims: Mapping[str, Any]) -> User:
    draft = User()
    draft.set_unusable_password()
    fields = {"username": _free_name(claims), "password": draft.password, "follows_groups": True}
    user, created = User.objects.get_or_create(sso_identity=identity, defaults=fields)
    if created:
        audit_log.record(user.actor, "join", detail="single sign-on")
    return user


def _free_name(claims: Mapping[str, Any]) -> str:
    given = claims.get("preferred_username") or claims.get("email") or claims.get("name") or claims["sub"]
    usable = "".join(filter(fits_in_name, User.normalize_username(str(given))))
    name = usable.strip()[:140] or "user"
    tries = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(tried for tried in tries if not User.objects.named(tried))


def _role_from_groups(claims: Mapping[str, Any]) -> Role:
    assert settings.CONSOLE_OIDC
    claim = claims.get(settings.CONSOLE_OIDC.groups_claim) or []
    if not isinstance(claim, list):
        claim = [claim]
    groups = set(map(str, claim))
    granted = [Role[name] for name, granting in settings.CONSOLE_OIDC.groups.items() if groups & granting]
    return max(granted, default=Role.NONE)
