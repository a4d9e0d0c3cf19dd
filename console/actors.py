"""Actors and their roles.

An actor is `user:ID` for a person who signed in, or `system:NAME` for whoever ran a command, or for
a part of the console that acts by itself.
"""

import getpass
from collections.abc import Iterable

from django.db.models import QuerySet

from console.models import Role, User

_OWN_PARTS = {
    "system:watch": "The console (watch)",
    "system:holds": "The console (hold released)",
    "system:expiry": "The console (left unattended)",
    "system:erasure": "The console (erasure)",
    "system:sync": "The console (sync)",
}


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
    commands = {actor: f"{key} (command line)" for actor, (kind, _, key) in parts.items() if kind == "system"}
    known = users | commands | _OWN_PARTS
    return {actor: known.get(actor, actor) for actor in parts}


def name(actor: str) -> str:
    return names([actor]).get(actor, "")


def admins() -> QuerySet[User]:
    return User.objects.filter(role=Role.ADMIN, is_active=True)
