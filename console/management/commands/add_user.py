import getpass
import sys
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from console import actors, audit_log
from console.db.transactions import write_transaction
from console.management.base import ConsoleCommand, usage_error
from console.models import Role, User


class Command(ConsoleCommand):
    help = "Adds a user. The password comes from a prompt, or from the first line of stdin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, type=str.lower, choices=Role.labels[1:])

    def run(self, **options: Any) -> None:
        name, role = options["name"], options["role"]
        user = User(username=User.normalize_username(name.strip()), role=Role[role.upper()])
        if User.objects.filter(username__iexact=user.username).exists():
            usage_error("A user with that name exists already.")
        password = self._password()
        user.set_password(password)
        try:
            user.full_clean()
            validate_password(password, user)
        except ValidationError as error:
            usage_error(" ".join(error.messages))
        with write_transaction():
            user.save()
        audit_log.record(actors.system_actor(), "add_user", target=user.actor, detail=role)
        self.show(f"Added {user.username} as {role}.")

    def _password(self) -> str:
        if not sys.stdin.isatty():
            return self.read_stdin().partition("\n")[0].removesuffix("\r")
        password = getpass.getpass("Password: ")
        if password != getpass.getpass("Again: "):
            usage_error("The two passwords differ.")
        return password
