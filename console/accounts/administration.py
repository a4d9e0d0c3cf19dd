"""Adding users and changing their accounts."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from console import actors, audit_log
from console.accounts import links, throttle
from console.db.transactions import write_transaction
from console.models import AuditEvent, Invitation, Role, User


class NotDone(Exception):
    """Its message is a fixed sentence for the admin."""


@contextmanager
def _as_admin(by: User) -> Iterator[None]:
    """Admins take turns, so that two who remove each other at once do not both succeed."""
    with write_transaction():
        admins = actors.admins().select_for_update().order_by("pk")
        if (by.pk, by.login_epoch) not in list(admins.values_list("pk", "login_epoch")):
            raise NotDone("Another admin has just changed your account.")
        yield
        if not actors.admins().exists():
            raise NotDone("This is the last admin. Make someone else an admin first.")


def _end_logins(user: User) -> None:
    user.login_epoch += 1
    links.withdraw(user)


def invite(role: Role, *, note: str, by: User, once: str = "") -> str:
    """Returns the link's path. The same `once` again gives the same link, and never a second one."""
    token = links.token_for(once, by.pk, role.value, note)
    target = links.public_id(token)
    with _as_admin(by):
        if links.find(token):
            return links.path_of(token)
        if AuditEvent.objects.filter(actor=by.actor, action="invite", target=target).exists():
            raise NotDone("That invitation has been used, was revoked or has expired.")
        links.create(token, role, issuer=by, note=note)
    audit_log.record(by.actor, "invite", target=target, detail=role.label)
    return links.path_of(token)


def revoke(digest: str, *, by: User) -> None:
    with _as_admin(by):
        link = links.unused().filter(pk=digest).first()
        if link is None:
            raise NotDone("That link has been used or has expired.")
        target = link.public_id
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
        user.role = Role.NONE
        user.follows_groups = True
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


def key_for_reset(user: User) -> str:
    """A `once` that goes stale when the user's logins are ended, as a reset does."""
    return f"{user.login_epoch}.{links.new_token()}"


def reset_password(user: User, *, by: User, once: str = "") -> str:
    """Ends the password at once, and returns the path of a link that sets a new one.

    The same `once` again gives the same link, and never a second reset.
    """
    if user == by:
        raise NotDone("Use Change password for your own account.")
    token = links.token_for(once, by.pk, user.pk)
    with _as_admin(by):
        if links.find(token):
            return links.path_of(token)
        user.refresh_from_db()
        if once and not once.startswith(f"{user.login_epoch}."):
            raise NotDone("This account has been reset or changed since that page was opened.")
        if user.sso_identity or not user.is_active:
            raise NotDone("Only an active user who signs in with a password can have it reset.")
        user.set_unusable_password()
        _end_logins(user)
        user.save(update_fields=["password", "login_epoch"])
        links.create(token, user.role, user=user, issuer=by)
    audit_log.record(by.actor, "reset_password", target=user.actor)
    return links.path_of(token)


def add_user(name: str, role: Role, password: str, *, by: str) -> User:
    """For a command. Raises `ValidationError` if the name or the password will not do."""
    user = User(username=User.normalize_username(name.strip()), role=role)
    user.set_password(password)
    user.full_clean(validate_unique=False)
    validate_password(password, user)
    with write_transaction():
        check_name_is_free(user.username)
        user.save()
    audit_log.record(by, "add_user", target=user.actor, detail=role.label)
    return user


def check_name_is_free(name: str) -> None:
    if User.objects.named(name):
        raise ValidationError("A user with that name already exists.")


def change_own_password(user: User) -> bool:
    """Saves the password that was set on `user`. False if an admin has reset it in the meantime."""
    with write_transaction():
        changed = User.objects.filter(pk=user.pk, login_epoch=user.login_epoch).update(password=user.password)
    if changed:
        throttle.forgive(user)
        audit_log.record(user.actor, "change_password")
    return bool(changed)
