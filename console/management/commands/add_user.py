import getpass
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from console import actors
from console.accounts import administration
from console.management.base import ConsoleCommand, usage_error
from console.models import Role


class Command(ConsoleCommand):
    help = "Adds a user. The password comes from a prompt, or from the first line of stdin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, type=str.lower, choices=Role.labels[1:])

    def run(self, **options: Any) -> None:
        role = Role[options["role"].upper()]
        try:
            # Before the prompt, so that nobody types a password for nothing.
            administration.check_name_is_free(options["name"])
            user = administration.add_user(options["name"], role, self._password(), by=actors.system_actor())
        except ValidationError as error:
            usage_error(" ".join(error.messages))
        self.show(f"Added {user.username} as {role.label}.")

    def _password(self) -> str:
        if not sys.stdin.isatty():
            return self.read_stdin().partition("\n")[0].removesuffix("\r")
        password = getpass.getpass("Password: ")
        if password != getpass.getpass("Again: "):
            usage_error("The two passwords differ.")
        return password
