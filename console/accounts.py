"""Actors, roles and one-time links.

An actor is `user:ID` for a person who signed in, or `system:NAME` for whoever ran a command.
"""

import getpass
import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from console.models import Invitation, Role, User

LINK_LIFETIME = timedelta(days=3)


def system_actor() -> str:
    return f"system:{getpass.getuser()}"


def role_of(actor: str) -> int:
    kind, _, key = actor.partition(":")
    if kind == "system":
        # Whoever can run a command can read the API key too.
        return Role.ADMIN
    return User.objects.filter(pk=key, is_active=True).values_list("role", flat=True).first() or Role.NONE


def names(actors: Iterable[str]) -> dict[str, str]:
    parts = {actor: actor.partition(":") for actor in actors if actor}
    ids = [key for kind, _, key in parts.values() if kind == "user"]
    users = {user.actor: user.username for user in User.objects.filter(pk__in=ids)}
    return {
        actor: f"{key} (command line)" if kind == "system" else users.get(actor, actor)
        for actor, (kind, _, key) in parts.items()
    }


def name(actor: str) -> str:
    return names([actor]).get(actor, "")


def admins() -> QuerySet[User]:
    return User.objects.filter(role=Role.ADMIN, is_active=True)


def invite(role: int, *, user: User | None = None, first_admin: bool = False) -> str:
    """The path of a new one-time link."""
    token = secrets.token_urlsafe(32)
    expires_at = timezone.now() + LINK_LIFETIME
    Invitation.objects.create(
        digest=_digest(token), role=role, user=user, first_admin=first_admin, expires_at=expires_at
    )
    return reverse("join", args=[token])


def first_admin_link() -> str | None:
    """A link that creates an admin, if there is none. It replaces any earlier one."""
    Invitation.objects.filter(first_admin=True).delete()
    return None if admins().exists() else invite(Role.ADMIN, first_admin=True)


def invitation(token: str) -> Invitation | None:
    found = Invitation.objects.filter(digest=_digest(token), expires_at__gt=timezone.now()).first()
    return None if found and found.first_admin and admins().exists() else found


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
