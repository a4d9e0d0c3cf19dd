"""A new page or command fails here until it has a row in the benchmarks' tables."""

import re
from pathlib import Path

from django.core.management import get_commands

from tests.bench.tables import COMMANDS, PAGES

# Their time is the identity provider's.
_NOT_TIMED = {"/accounts/sso/", "/accounts/sso/callback/"}


def test_every_page_has_a_benchmark():
    lists = Path(__file__).parent.parent.glob("*/roles.txt")
    shapes = {line.split()[1] for file in lists for line in file.read_text().splitlines()}
    paths = [(page.get or page.post).partition("?")[0] for page in PAGES.values()]
    timed = {re.sub(r"\{\w+\}|\d+", "*", path) for path in paths}
    assert timed == shapes - _NOT_TIMED


def test_every_command_has_a_benchmark():
    ours = {name for name, app in get_commands().items() if app == "console"}
    assert {command.run.split()[0] for command in COMMANDS.values()} == ours
