"""Findings as a memory's pages show them: marks in the text, and warnings above it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse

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


@dataclass(frozen=True)
class Alert:
    """What is wrong with one line."""

    line: int
    says: str
    hidden_text: str
    secret: bool
    url: str
    author: Author | None


@dataclass(frozen=True)
class Link:
    """A value that needs no warning. One in the path has no line."""

    label: str
    line: int | None
    url: str


@dataclass(frozen=True)
class Highlights:
    """The `found` of `findings/highlights.html`."""

    version: Version
    marks: list[Mark]
    alerts: list[Alert]
    more_alerts: int
    others: list[Link]
    more_others: int


def of(version: Version, order: Sequence[str]) -> Highlights:
    """The highlights of a version whose text may be shown. `order` is the memory's history."""
    found_here = queries.open_in([version])[version.id]
    in_content = [finding for finding in found_here if finding.text_id == version.text_id]
    line_starts = offsets(split_lines(version.content or "")) if in_content else []
    urgent_by_line: dict[int, list[Finding]] = {}
    first_of_value: dict[str, tuple[Finding, int | None]] = {}
    for finding in found_here:
        if finding.text_id == version.path_text_id:
            first_of_value.setdefault(finding.digest, (finding, None))
    for finding in in_content:
        line = bisect_right(line_starts, finding.start)
        if finding.kind in _URGENT:
            urgent_by_line.setdefault(line, []).append(finding)
        else:
            first_of_value.setdefault(finding.digest, (finding, line))
    warned = list(urgent_by_line.items())[:_MOST_WARNINGS]
    linked = list(first_of_value.values())[:_MOST_LINKS]
    urls = _urls([_most_urgent(found) for _, found in warned] + [finding for finding, _ in linked])
    return Highlights(
        version,
        marks=[Mark(finding.start, finding.end, "finding", finding.label) for finding in in_content],
        alerts=[_alert(version, order, line, found, urls) for line, found in warned],
        more_alerts=len(urgent_by_line) - len(warned),
        others=[Link(finding.label, line, urls[finding.digest]) for finding, line in linked],
        more_others=len(first_of_value) - len(linked),
    )


def _most_urgent(found: list[Finding]) -> Finding:
    return min(found, key=lambda finding: finding.urgency)


def _urls(found: list[Finding]) -> dict[str, str]:
    """Each value's page, by digest. One that the scan has yet to reach has none, and leads to the list."""
    urls = {finding.digest: reverse("findings", query={"kind": finding.kind}) for finding in found}
    for digest, value in queries.values_by_digest(urls).items():
        urls[digest] = value.get_absolute_url()
    return urls


def _alert(
    version: Version, order: Sequence[str], line: int, found: list[Finding], urls: dict[str, str]
) -> Alert:
    content = version.content or ""
    secrets = [finding for finding in found if finding.kind == "secret"]
    hidden = "".join(content[finding.start : finding.end] for finding in found if finding.kind == "hidden")
    says = []
    if any(finding.kind == "injection" for finding in found):
        says.append("reads like an instruction to the agent")
    if secrets:
        says.append(f"holds a secret ({secrets[0].rule})")
    if hidden:
        says.append(f"holds {mask('hidden', hidden)}")
    worst = _most_urgent(found)
    return Alert(
        line=line,
        says=" and ".join(says),
        hidden_text=decode_hidden(hidden),
        secret=bool(secrets),
        url=urls[worst.digest],
        author=_who_added(content[worst.start : worst.end], version, order),
    )


def _who_added(text: str, version: Version, order: Sequence[str]) -> Author | None:
    history = order[: order.index(version.id) + 1] if version.id in order else []
    source = blame.introducer(version.memory, history, text)
    return timelines.entries([source])[0].author if source else None
