"""What an admin does to users."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from console import actors, audit_log
from console.accounts import links
from console.models import Invitation, Role, User


class NotDone(Exception):
    """Its message is a fixed sentence for the admin."""


@contextmanager
def _as_admin(by: User) -> Iterator[None]:
    """Admins take turns, so that two who remove each other at once do not both succeed."""
    with transaction.atomic():
        admins = actors.admins().select_for_update().order_by("pk")
        if (by.pk, by.login_epoch) not in list(admins.values_list("pk", "login_epoch")):
            raise NotDone("Another admin has just changed your account.")
        yield
        if not actors.admins().exists():
            raise NotDone("This is the last admin. Make someone else an admin first.")


def _end_logins(user: User) -> None:
    user.login_epoch += 1
    links.withdraw(user)


def invite(role: Role, *, note: str, by: User) -> str:
    """The link's path."""
    with _as_admin(by):
        link, path = links.create(role, issuer=by, note=note)
    audit_log.record(by.actor, "invite", target=link.public_id, detail=role.label)
    return path


def revoke(link: Invitation, *, by: User) -> None:
    target = link.public_id
    with _as_admin(by):
        link.delete()
    audit_log.record(by.actor, "revoke_link", target=target)


def set_role(user: User, role: Role, *, by: User) -> None:
    with _as_admin(by):
        User.objects.filter(pk=user.pk).update(role=role, follows_groups=False)
        if role < Role.ADMIN:
            Invitation.objects.filter(issuer=user).delete()
    audit_log.record(by.actor, "set_role", target=user.actor, detail=role.label)


def follow_groups(user: User, *, by: User) -> None:
    """The groups are known only at sign-in, so the person has no role until the next one."""
    if not user.sso_identity:
        raise NotDone("Only someone who uses single sign-on has groups.")
    with _as_admin(by):
        user.refresh_from_db()
        user.role, user.follows_groups = Role.NONE, True
        _end_logins(user)
        user.save(update_fields=["role", "follows_groups", "login_epoch"])
    audit_log.record(by.actor, "follow_groups", target=user.actor)


def set_active(user: User, active: bool, *, by: User) -> None:
    with _as_admin(by):
        user.refresh_from_db()
        user.is_active = active
        if not active:
            _end_logins(user)
        user.save(update_fields=["is_active", "login_epoch"])
    audit_log.record(by.actor, "reactivate" if active else "deactivate", target=user.actor)


def reset_password(user: User, *, by: User) -> str:
    """The old password stops working at once. Returns the path of a link that sets a new one."""
    if user == by:
        raise NotDone("Use Change password for your own account.")
    with _as_admin(by):
        user.refresh_from_db()
        if user.sso_identity or not user.is_active:
            raise NotDone("Only an active user who signs in with a password can have it reset.")
        user.set_unusable_password()
        _end_logins(user)
        user.save(update_fields=["password", "login_epoch"])
        _, path = links.create(user.role, user=user, issuer=by)
    audit_log.record(by.actor, "reset_password", target=user.actor)
    return path
