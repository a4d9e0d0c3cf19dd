"""Who may use the console."""

from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class Role(models.IntegerChoices):
    """Each role includes the ones before it."""

    NONE = 0, "no access"
    VIEWER = 1, "viewer"
    EDITOR = 2, "editor"
    COMPLIANCE = 3, "compliance"
    ADMIN = 4, "admin"


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    role = models.IntegerField(choices=Role, default=Role.NONE)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    @property
    def actor(self) -> str:
        """How plans, versions and audit rows refer to this person."""
        return f"user:{self.pk}"


class Invitation(models.Model):
    """A one-time link. Without a user it creates one; with a user it sets their password."""

    digest = models.CharField(primary_key=True, max_length=64)
    role = models.IntegerField(choices=Role)
    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE)
    first_admin = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
