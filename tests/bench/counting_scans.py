"""Runs a command, and writes to `scans.json` how many scans of the local copy each search made."""

import atexit
import json
from pathlib import Path

from django.core.management import execute_from_command_line

from console.erasure.person.workspace import LocalWorkspace
from console.text import people


def run(*arguments):
    scans = []
    investigate = people.investigate
    search = LocalWorkspace.search

    def counted_investigate(*args):
        scans.append(0)
        return investigate(*args)

    def counted_search(self, sieve, store_id=None):
        scans[-1] += store_id is None
        return search(self, sieve, store_id)

    people.investigate = counted_investigate
    LocalWorkspace.search = counted_search
    atexit.register(lambda: Path("scans.json").write_text(json.dumps(scans)))
    execute_from_command_line(["manage.py", *arguments])
