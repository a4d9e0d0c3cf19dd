"""Findings as a memory's pages show them: marks in the text, and warnings above it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from console.findings import queries
from console.mirror import blame, timelines
from console.mirror.authors import Author
from console.models import Finding, Version
from console.text.detectors import decode_hidden, mask
from console.text.markup import Mark
from console.text.tokens import offsets, split_lines

_URGENT = ("secret", "injection", "hidden")
_MOST_WARNINGS = 3
_MOST_LINKS = 8


@dataclass
class Alert:
    """What is wrong with one line."""

    line: int
    says: str
    hidden_text: str
    secret: bool
    digest: str
    author: Author | None


@dataclass
class Highlights:
    """The `found` of `findings/highlights.html`."""

    version: Version
    marks: list[Mark] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    more_alerts: int = 0
    # One finding for each of the first few other values, with its line. A path's has none.
    others: list[tuple[Finding, int | None]] = field(default_factory=list)
    more_others: int = 0


def of(version: Version, order: Sequence[str]) -> Highlights:
    """For a version whose text may be shown. `order` is the memory's history."""
    in_content = queries.in_text(version.text)
    starts = offsets(split_lines(version.content or "")) if in_content else []
    placed = [(finding, bisect_right(starts, finding.start)) for finding in in_content]
    urgent = groupby((place for place in placed if place[0].kind in _URGENT), key=lambda place: place[1])
    lines = [(line, [finding for finding, _ in places]) for line, places in urgent]
    others: dict[str, tuple[Finding, int | None]] = {}
    for place in [*((finding, None) for finding in queries.in_text(version.path_text)), *placed]:
        if place[1] is None or place[0].kind not in _URGENT:
            others.setdefault(place[0].digest, place)
    before = order[: order.index(version.id) + 1] if version.id in order else []
    return Highlights(
        version,
        marks=[Mark(f.start, f.end, "finding", f.label) for f in in_content],
        alerts=[_alert(version, before, line, found) for line, found in lines[:_MOST_WARNINGS]],
        more_alerts=len(lines[_MOST_WARNINGS:]),
        others=list(others.values())[:_MOST_LINKS],
        more_others=max(0, len(others) - _MOST_LINKS),
    )


def _alert(version: Version, order: Sequence[str], line: int, found: list[Finding]) -> Alert:
    content = version.content or ""
    kinds = {finding.kind: finding for finding in reversed(found)}
    hidden = "".join(content[f.start : f.end] for f in found if f.kind == "hidden")
    says = [
        *(["reads like an instruction to the agent"] if "injection" in kinds else []),
        *([f"holds a secret ({kinds['secret'].rule})"] if "secret" in kinds else []),
        *([f"holds {mask('hidden', hidden)}"] if hidden else []),
    ]
    worst = min(found, key=lambda finding: finding.rank)
    source = blame.introducer(version.memory, order, content[worst.start : worst.end])
    author = timelines.entries([source])[0].author if source else None
    return Alert(line, " and ".join(says), decode_hidden(hidden), "secret" in kinds, worst.digest, author)
