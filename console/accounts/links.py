"""One-time links. Only a hash of each is stored."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from console import actors, audit_log
from console.models import Invitation, Role, User

LIFETIME = timedelta(days=3)


def create(role: int, **fields: Any) -> tuple[Invitation, str]:
    """The link's row, and its path."""
    token, now = secrets.token_urlsafe(32), timezone.now()
    Invitation.objects.filter(expires_at__lte=now).delete()
    link = Invitation.objects.create(digest=_digest(token), role=role, expires_at=now + LIFETIME, **fields)
    return link, reverse("join", args=[token])


def for_first_admin() -> str | None:
    """The path of a link that creates an admin, if there is none. It replaces any earlier one."""
    Invitation.objects.filter(first_admin=True).delete()
    return None if actors.admins().exists() else create(Role.ADMIN, first_admin=True)[1]


def unused() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find(token: str) -> Invitation | None:
    found = unused().filter(digest=_digest(token)).first()
    return None if found and found.first_admin and actors.admins().exists() else found


def withdraw(user: User) -> None:
    """Links for this person, and links from them, which they could have kept as a way back in."""
    Invitation.objects.filter(Q(user=user) | Q(issuer=user)).delete()


def use(link: Invitation, user: User) -> bool:
    """Saves the new user, or the new password. False if someone else used the link first."""
    with transaction.atomic():
        if not Invitation.objects.filter(pk=link.pk).delete()[0]:
            return False
        if link.user:
            user.save(update_fields=["password"])
        else:
            user.role = link.role
            user.save()
    if link.user:
        audit_log.record(user.actor, "change_password", target=link.public_id)
    else:
        audit_log.record(user.actor, "join", target=link.public_id, detail=Role(user.role).label)
    return True


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
