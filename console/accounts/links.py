"""One-time links. Only a hash of each is stored."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from console import actors, audit_log
from console.db.transactions import write_transaction
from console.models import Invitation, Role, User

LIFETIME = timedelta(days=3)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_for(once: str, *purpose: object) -> str:
    """The same token whenever the same form is sent again. `once` is the random key that the form held."""
    if not once:
        return new_token()
    return salted_hmac("link", repr((once, *purpose)), algorithm="sha256").hexdigest()


def path_of(token: str) -> str:
    return reverse("join", args=[token])


def public_id(token: str) -> str:
    return Invitation(digest=_digest(token)).public_id


def create(token: str, role: int, **fields: Any) -> None:
    now = timezone.now()
    Invitation.objects.filter(expires_at__lte=now).delete()
    Invitation.objects.create(digest=_digest(token), role=role, expires_at=now + LIFETIME, **fields)


def for_first_admin() -> str | None:
    """The path of a link that creates an admin, if there is none. It replaces any earlier one."""
    Invitation.objects.filter(first_admin=True).delete()
    if actors.admins().exists():
        return None
    token = new_token()
    create(token, Role.ADMIN, first_admin=True)
    return path_of(token)


def unused() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find(token: str) -> Invitation | None:
    found = unused().filter(digest=_digest(token)).first()
    if found and found.first_admin and actors.admins().exists():
        return None
    return found


def withdraw(user: User) -> None:
    """Links for this person, and links from them, which they could have kept as a way back in."""
    Invitation.objects.filter(Q(user=user) | Q(issuer=user)).delete()


def use(link: Invitation, user: User) -> bool:
    """Saves the new user, or the new password. False if someone else used the link first."""
    with write_transaction():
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
