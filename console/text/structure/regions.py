"""Finds the data in a memory: the whole file, front matter, fenced blocks and lines of JSON."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.parsers import expat

from .nodes import Node, Unreadable, read_json, read_yaml
from .parts import Span, lines, trimmed
from .tables import csv_rows
from .toml import read_toml
from .xml import read_xml

_FORMATS = {
    "json": "json",
    "yaml": "yaml",
    "yml": "yaml",
    "csv": "csv",
    "tsv": "csv",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "toml": "toml",
    "xml": "xml",
}
_READERS = {"yaml": read_yaml, "toml": read_toml, "xml": read_xml}
_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*\r?\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})[ \t]*([\w-]*)[^`]*\Z")


@dataclass(repr=False)
class Region:
    """Data that parses. CSV has `rows` of cells, and the other formats have `roots`."""

    format: str
    start: int
    end: int
    roots: list[Node] = field(default_factory=list)
    rows: list[list[Span]] = field(default_factory=list)
    # file, front matter, fence or line
    placing: str = "file"


def format_of(path: str) -> str:
    return _FORMATS.get(PurePosixPath(path).suffix[1:].lower(), "")


def regions(path: str, text: str) -> list[Region]:
    """The data in a text, in order. All else is read as Markdown."""
    start = _after_bom(text)
    whole = _read(format_of(path), text, start, len(text), "file")
    if whole:
        return [whole]
    found = []
    matter = _FRONT_MATTER.match(text)
    if matter:
        region = _read("yaml", text, *matter.span(1), "front matter")
        if region and all(root.kind == "mapping" for root in region.roots):
            found.append(region)
            start = matter.end()
    return [*found, *_embedded(text, start)]


def front_matter_end(text: str) -> int:
    """The position after the closing line of the front matter, or 0."""
    matter = _FRONT_MATTER.match(text)
    return matter.end() if matter else 0


def fences(text: str, start: int) -> Iterator[tuple[str, Span, Span]]:
    """The language, the content and the whole of each fenced block."""
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    opened = (0, 0)
    for line in lines(text, start, len(text)):
        fence = _FENCE.match(text[line[0] : line[1]])
        if fence and not opening:
            opening = fence
            opened = line
        elif fence and opening and fence[1].startswith(opening[1]) and not fence[2]:
            yield opening[2].lower(), (opened[1], line[0]), (opened[0], line[1])
            opening = None


def _embedded(text: str, start: int) -> Iterator[Region]:
    for language, content, _ in fences(text, start):
        region = _read(_FORMATS.get(language, ""), text, *content, "fence")
        if region:
            yield from _json_lines(text, start, region.start)
            yield region
            start = region.end
    yield from _json_lines(text, start, len(text))


def _json_lines(text: str, start: int, end: int) -> Iterator[Region]:
    if "{" in text or "[" in text:
        for line in lines(text, start, end):
            region = _read("", text, *line, "line")
            if region:
                yield region


def _read(wanted: str, text: str, start: int, end: int, placing: str) -> Region | None:
    """JSON is known by its looks as well, as agents keep it in files of any name."""
    first, last = trimmed(text, start, end)
    looks_like_json = text[first : first + 1] + text[last - 1 : last] in ("{}", "[]")
    if wanted == "toml" and looks_like_json:
        # A lone header, such as `["a"]`, is JSON too.
        with suppress(Unreadable):
            return Region(wanted, start, end, read_toml(text, start, end), placing=placing)
    if wanted == "json" or (looks_like_json and wanted != "jsonl"):
        with suppress(Unreadable):
            return Region("json", start, end, read_json(text, start, end), placing=placing)
    is_html_table = text.startswith("<", first) and "<tr" in text
    if placing == "file" and (text.startswith("<?xml", first) or is_html_table):
        wanted = "xml"
    if wanted in _READERS:
        with suppress(Unreadable):
            return Region(wanted, start, end, _READERS[wanted](text, start, end), placing=placing)
    if wanted == "csv":
        return Region("csv", start, end, rows=csv_rows(text, start, end), placing=placing)
    return None


def _after_bom(text: str) -> int:
    return int(text.startswith("\ufeff"))


def parse_problem(path: str, text: str) -> str | None:
    """Why a script could not read this memory as what its name says, or its front matter. Quotes nothing."""
    wanted = format_of(path)
    start = _after_bom(text)
    matter = _FRONT_MATTER.match(text)
    subject = "This is not valid JSON"
    try:
        if wanted == "json":
            read_json(text, start, len(text))
        elif wanted == "jsonl":
            for line in lines(text, start, len(text)):
                first, last = trimmed(text, *line)
                if first < last:
                    read_json(text, first, last)
        elif wanted == "yaml":
            subject = "This is not valid YAML"
            read_yaml(text, start, len(text))
        elif wanted == "csv":
            return _uneven_row(text, start)
        elif wanted == "toml":
            return _invalid_toml(text[start:])
        elif wanted == "xml":
            return _invalid_xml(text[start:])
        elif matter:
            subject = "The front matter is not valid YAML"
            read_yaml(text, *matter.span(1))
    except Unreadable as error:
        return f"{subject}: {error}."
    return None


def _invalid_toml(text: str) -> str | None:
    try:
        read_toml(text, 0, len(text))
    except Unreadable:
        return "This is not valid TOML."
    return None


def _invalid_xml(text: str) -> str | None:
    """Stricter than `read_xml`. Declared entities can expand without end, so such a text is not judged."""
    if "<!ENTITY" in text:
        return None
    try:
        expat.ParserCreate().Parse(text, True)
    except (expat.ExpatError, ValueError):
        return "This is not valid XML."
    return None


def _uneven_row(text: str, start: int) -> str | None:
    rows = csv_rows(text, start, len(text))
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            return f"Row {number} does not have as many cells as the first row."
    return None


def front_matter(text: str) -> tuple[list[tuple[str, str]], str]:
    """The keys and values of the front matter, and the text after it. A nested value is given as written.

    Without front matter that is a YAML mapping, there are no pairs and the text is whole.
    """
    matter = _FRONT_MATTER.match(text)
    if not matter:
        return [], text
    region = _read("yaml", text, *matter.span(1), "front matter")
    if not region or [root.kind for root in region.roots] != ["mapping"]:
        return [], text
    pairs = [(_shown(text, key), _shown(text, value)) for key, value in region.roots[0].pairs()]
    return pairs, text[matter.end() :]


def _shown(text: str, node: Node) -> str:
    if node.kind == "scalar":
        return node.value
    if node.kind == "list" and all(child.kind == "scalar" for child in node.children):
        return ", ".join(child.value for child in node.children)
    return text[node.start : node.end]
