"""Reads the tables of pages and commands, and measures each of their rows on every size of workspace."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tests.bench.lab import Row


@dataclass
class Page:
    """`pages.toml` explains the fields."""

    get: str = ""
    post: str = ""
    form: str = ""
    filled: bool = False
    upload: bool = False
    htmx: bool = False
    ms: int = 100
    once: bool = False
    until: str = ""
    finds: dict = field(default_factory=dict)


@dataclass
class Command:
    """`commands.toml` explains the fields."""

    run: str
    stdin: str = ""
    ok: tuple = (0,)
    serves: bool = False


class Cell(NamedTuple):
    text: str
    met: bool = True


def _read(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


PAGES = {name: Page(**row) for part in _read("pages.toml").values() for name, row in part.items()}
COMMANDS = {name: Command(**row) for name, row in _read("commands.toml").items()}


def by_size(labs, measure_size, targets):
    """A row for each name, with a cell for each size. A failure costs its cell, and is raised at the end.

    `measure_size(lab)` yields each name with a function that measures its cell.
    """
    cells = defaultdict(list)
    failures = []
    for size in labs.options.sizes:
        try:
            for name, measure in measure_size(labs.sized(size)):
                cells[name].append(_cell(measure, f"{name}, {size}", failures))
        except Exception as error:
            failures.append(error)
        labs.discard_used()
    yield Row("Workspace", " / ".join(labs.options.sizes))
    for name, found in cells.items():
        texts = [cell.text if cell.met else f"**{cell.text}**" for cell in found]
        yield Row(name, " / ".join(texts), targets.get(name, ""), all(cell.met for cell in found))
    if failures:
        raise ExceptionGroup("Some rows failed", failures)


def _cell(measure, where, failures):
    try:
        return measure()
    except Exception as error:
        error.add_note(where)
        failures.append(error)
        return Cell("failed", met=False)
