"""Removes parts of a text and replaces spans of it, changing no other byte."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from console.text.matching import REPLACEMENT

from .parts import Edit, Part, PartKind, Span, apply, line_end, line_start, merged, touches, within
from .prose import prose_edits
from .regions import regions
from .scalars import data_edits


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
            spans = merged([*spans, *(span for part in parts for span in _values(part))])
        else:
            spans = _moved(spans, cuts, len(text))
            text = shorter
    return _replace(path, text, spans, marker)


def _replace(path: str, text: str, spans: list[Span], marker: str) -> str:
    if not spans:
        return text
    edits = []
    position = 0
    for region in regions(path, text):
        edits += prose_edits(text, within(spans, position, region.start), marker)
        if within(spans, region.start, region.end):
            edits += data_edits(text, region, spans, marker)
        position = region.end
    edits += prose_edits(text, within(spans, position, len(text)), marker)
    return apply(text, edits)


def _values(part: Part) -> list[Span]:
    """What is replaced where a part cannot be cut out."""
    if not part.stands_alone:
        return [(part.start, part.end)]
    return [(field.start, field.end) for each in part.walk() for field in each.fields]


def _outermost(parts: Iterable[Part]) -> set[Part]:
    chosen = set(parts)
    return {part for part in chosen if chosen.isdisjoint(part.ancestors())}


def _cuts(text: str, parts: set[Part]) -> Iterator[Edit]:
    tied: dict[Part, list[Span]] = {}
    for part in parts:
        if _is_tied(part) and part.parent:
            tied.setdefault(part.parent, []).append((part.start, part.end))
    for holder, spans in tied.items():
        yield from _entry_cuts(text, holder, merged(spans))
    plain = merged(_extent(text, part) for part in parts if not _is_tied(part))
    yield from (Edit(start, end, "") for start, end in plain)


def _is_tied(part: Part) -> bool:
    return part.is_entry and not part.stands_alone


def _extent(text: str, part: Part) -> Span:
    """A part that stands between blank lines takes the one after it along."""
    start = part.start
    end = part.end
    if part.stands_alone:
        start, end = _with_its_lines(text, start, end)
    after = line_end(text, end)
    before = line_start(text, max(start - 1, 0))
    is_set_apart = not text[before:start].strip() and not text[end:after].strip()
    if is_set_apart and (part.stands_alone or part.kind in (PartKind.BLOCK, PartKind.ITEM)):
        return start, after
    return start, end


def _with_its_lines(text: str, start: int, end: int) -> Span:
    first = line_start(text, start)
    last = line_end(text, end - 1)
    if text[first:start].strip() or text[end:last].strip():
        return start, end
    return first, last


def _entry_cuts(text: str, holder: Part, spans: list[Span]) -> Iterator[Edit]:
    """A span may cover several entries."""
    entries = holder.children
    goes = [touches(spans, entry.start, entry.end) for entry in entries]
    if all(goes):
        yield _emptied(text, holder)
        return
    for is_removed, group in groupby(range(len(entries)), key=goes.__getitem__):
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
    """Whether YAML or TOML that is still there has stopped parsing. Cuts in other formats cannot do that."""
    left = [
        region
        for region in regions(path, text)
        if region.placing != "line"
        and not any(cut.start < region.start and region.end <= cut.end for cut in cuts)
    ]
    if all(region.format not in ("yaml", "toml") for region in left):
        return False
    return sum(region.placing != "line" for region in regions(path, shorter)) < len(left)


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
