"""Removes parts of a text and replaces spans of it, changing no other byte."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby

from console.text.matching import REPLACEMENT

from .parts import Edit, Part, PartKind, Span, apply, line_end, line_start, merged, within
from .prose import prose_edits
from .regions import regions
from .scalars import data_edits

_TOML_TOKEN = re.compile(
    r'''"""[\s\S]*?"""|\'{3}[\s\S]*?\'{3}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*'|#.*|(?P<bare>[\w+-]+)'''
)


def rewrite(
    path: str,
    text: str,
    *,
    replace: Iterable[Span] = (),
    remove: Iterable[Part] = (),
    marker: str = REPLACEMENT,
) -> str:
    """The text without the parts, which come from one outline of it, and with a marker for each span."""
    spans = merged(replace)
    parts = _outermost(remove)
    if parts:
        cuts = sorted(_cuts(text, parts))
        shorter = apply(text, cuts)
        if _broke_data(path, text, cuts, shorter):
            # As when a YAML record holds an anchor that another one uses.
            spans = merged([*spans, *((part.start, part.end) for part in parts)])
        else:
            spans = _moved(spans, cuts, len(text))
            text = shorter
    return _replace(path, text, spans, marker)


def _replace(path: str, text: str, spans: list[Span], marker: str) -> str:
    if not spans:
        return text
    if path.endswith(".toml"):
        return apply(text, _toml_edits(text, spans, marker))
    edits = []
    position = 0
    for region in regions(path, text):
        edits += prose_edits(text, within(spans, position, region.start), marker)
        if within(spans, region.start, region.end):
            edits += data_edits(text, region, spans, marker)
        position = region.end
    edits += prose_edits(text, within(spans, position, len(text)), marker)
    return apply(text, edits)


def _toml_edits(text: str, spans: list[Span], marker: str) -> list[Edit]:
    """A bare number or key becomes a string."""
    bare = [token.span() for token in _TOML_TOKEN.finditer(text) if token["bare"]]
    edits = []
    for start, end in spans:
        first = bisect_right(bare, start, key=lambda token: token[1])
        if first < len(bare) and bare[first][0] <= start and end <= bare[first][1]:
            edits.append(Edit(*bare[first], f'"{marker}"'))
        else:
            edits.append(Edit(start, end, marker))
    return list(dict.fromkeys(edits))


def _outermost(parts: Iterable[Part]) -> set[Part]:
    chosen = set(parts)
    return {part for part in chosen if chosen.isdisjoint(part.ancestors())}


def _cuts(text: str, parts: set[Part]) -> Iterator[Edit]:
    for holder in {part.parent for part in parts if part.is_entry and part.parent}:
        yield from _entry_cuts(text, holder, parts)
    plain = merged(_extent(text, part) for part in parts if not part.is_entry)
    yield from (Edit(start, end, "") for start, end in plain)


def _extent(text: str, part: Part) -> Span:
    """A part that stands between blank lines takes the one after it along."""
    after = line_end(text, part.end)
    before = line_start(text, max(part.start - 1, 0))
    is_set_apart = not text[before : part.start].strip() and not text[part.end : after].strip()
    if is_set_apart and part.kind in (PartKind.BLOCK, PartKind.ITEM):
        return part.start, after
    return part.start, part.end


def _entry_cuts(text: str, holder: Part, parts: set[Part]) -> Iterator[Edit]:
    entries = holder.children
    if parts.issuperset(entries):
        yield _emptied(text, holder)
        return
    for is_removed, group in groupby(range(len(entries)), key=lambda index: entries[index] in parts):
        run = list(group)
        if not is_removed:
            continue
        start = entries[run[0]].start
        end = entries[run[-1]].end
        if not holder.inside and not text[line_start(text, start) : start].strip():
            yield Edit(line_start(text, start), line_end(text, end - 1), "")
        elif run[-1] + 1 < len(entries):
            yield Edit(start, entries[run[-1] + 1].start, "")
        else:
            yield Edit(entries[run[0] - 1].end, end, "")


def _emptied(text: str, holder: Part) -> Edit:
    """An empty list or mapping stays one, where YAML would otherwise read null."""
    if holder.inside:
        return Edit(*holder.inside, "")
    empty = "[]" if holder.kind == PartKind.LIST else "{}"
    start = holder.children[0].start
    end = holder.children[-1].end
    end = len(text[: line_end(text, end - 1)].rstrip("\r\n"))
    if not holder.is_entry:
        return Edit(start, end, empty)
    if text[holder.head[1] : start].strip("\"' \t\r\n") == ":":
        return Edit(text.index(":", holder.head[1]) + 1, end, f" {empty}")
    return Edit(start, end, f" {empty}")


def _broke_data(path: str, text: str, cuts: list[Edit], shorter: str) -> bool:
    """Whether YAML that is still there has stopped parsing. Cuts in other formats cannot do that."""
    left = [
        region
        for region in regions(path, text)
        if not any(cut.start < region.start and region.end <= cut.end for cut in cuts)
    ]
    if all(region.format != "yaml" for region in left):
        return False
    before = sum(region.placing != "line" for region in left)
    return sum(region.placing != "line" for region in regions(path, shorter)) < before


def _moved(spans: list[Span], cuts: list[Edit], length: int) -> list[Span]:
    """Where what is left of the spans lies once the cuts are made."""
    moved = []
    position = 0
    new_position = 0
    for cut in [*cuts, Edit(length, length, "")]:
        shift = new_position - position
        moved += [(start + shift, end + shift) for start, end in within(spans, position, cut.start)]
        new_position += max(cut.start - position, 0) + len(cut.new)
        position = max(position, cut.end)
    return moved
