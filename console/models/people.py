"""Who may use the console."""

from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac


class Role(models.IntegerChoices):
    """Each role includes the ones before it."""

    NONE = 0, "no access"
    VIEWER = 1, "viewer"
    EDITOR = 2, "editor"
    COMPLIANCE = 3, "compliance"
    ADMIN = 4, "admin"


def fits_in_name(char: str) -> bool:
    # Brackets are the console's own, as in "root (command line)".
    return char.isprintable() and char not in "()"


def validate_name(name: str) -> None:
    if not all(map(fits_in_name, name)):
        raise ValidationError("A name cannot hold round brackets or invisible characters.")


def fold_name(name: str) -> str:
    """Names that fold alike are one name."""
    return AbstractBaseUser.normalize_username(name).strip().casefold()


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> "User | None":
        """The user with this name, whatever its capitals. SQLite's own comparison knows only ASCII."""
        exact = self.filter(username=name).first()
        if exact:
            return exact
        folded = fold_name(name)
        for pk, username in self.order_by("pk").values_list("pk", "username"):
            if fold_name(username) == folded:
                return self.get(pk=pk)
        return None

    def get_by_natural_key(self, username: str | None) -> "User":
        user = self.named(username or "")
        if user is None:
            raise self.model.DoesNotExist
        return user


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True, validators=[validate_name])
    role = models.IntegerField(choices=Role, default=Role.NONE)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Raising it ends every login for good.
    login_epoch = models.IntegerField(default=0)
    # A hash of the provider's issuer and its id for the person.
    sso_identity = models.CharField(max_length=64, null=True, blank=True, unique=True)
    follows_groups = models.BooleanField(default=False)
    # The audit log has it, and signing in then never waits for a vacuum.
    last_login = None

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    @property
    def actor(self) -> str:
        """How plans, versions and audit rows refer to this person."""
        return f"user:{self.pk}"

    def get_session_auth_hash(self) -> str:
        return salted_hmac("login", f"{self.login_epoch}:{self.password}", algorithm="sha256").hexdigest()


class Invitation(models.Model):
    """A one-time link. Without a user it creates one; with a user it sets their password."""

    digest = models.CharField(primary_key=True, max_length=64)
    role = models.IntegerField(choices=Role)
    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE)
    # Nobody issues the first admin's link.
    issuer = models.ForeignKey(User, null=True, related_name="+", on_delete=models.CASCADE)
    note = models.CharField(max_length=100, default="")
    first_admin = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    @property
    def public_id(self) -> str:
        return f"link:{self.digest[:8]}"
