"""The entry point of `manage.py` and `memory-console`."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from console import environment
from console.management import footprint, release


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The locale's encoding, as in a pipe on Windows, cannot spell every path.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = sys.argv[1:] or ["help"]
    if words in (["--version"], ["version"]):
        print(release.NAME)
        return
    wants_help = words in (["help"], ["--help"], ["-h"])
    environment.may_create = not wants_help and words[0] != "doctor"
    _set_up()
    if wants_help:
        print(_usage())
    elif words[0] in (*get_commands(), "help"):
        execute_from_command_line()
    else:
        _refuse(f"There is no command {words[0]!r}.\n\n{_usage()}")


def _set_up() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"
    # What is imported lives as long as the process, so the collector need not walk it: now, later or at exit.
    gc.disable()
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, so that a bad one is a plain message
        django.setup()
    except ImproperlyConfigured as error:
        _refuse(str(error))
    gc.freeze()
    # A search for people keeps many objects, and Python's default of 700 has it walk them again and again.
    gc.set_threshold(10_000)
    gc.enable()
    footprint.share_between_threads()


def _usage() -> str:
    """Django's own list would bury these among commands such as `flush`."""
    program = Path(sys.argv[0]).name
    names = sorted(name for name, app in get_commands().items() if app == "console")
    rows = [f"  {name:15}{load_command_class('console', name).help}" for name in names]
    return "\n".join([f"usage: {program} COMMAND [--help]", f"       {program} --version", "", *rows])


def _refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)
