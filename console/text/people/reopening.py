"""Finds again the places whose extent was in question when the name in them was replaced."""

from collections.abc import Iterator, Mapping
from itertools import product

from console.text.structure import Part, Span

from .answer_keys import MARKER, AnswerKeys
from .beside import REASONS
from .columns import may_name_a_column
from .continuations import with_continuation
from .dossier import Claim, Verdict
from .findings import Finding, kind_of
from .page import Page
from .prose import turns_to_another
from .sentences import onwards
from .tables import table_at

_UNANSWERED = Claim(Verdict.POSSIBLE, "")


def still_open(keys: AnswerKeys, open_parts: Mapping[str, Claim], found: list[Finding]) -> list[Finding]:
    """Those of `open_parts` that stand at a marker, and are not among what has been `found` already."""
    known = {finding.key for finding in found}
    waiting = {
        key: claim for key, claim in open_parts.items() if key not in known and claim.reason not in REASONS
    }
    again: dict[tuple[str, Span], Finding] = {}
    for marker in MARKER.finditer(keys.page.text) if waiting else ():
        for search in (_parts, _columns, _passages):
            for finding in search(keys, waiting, marker.span()):
                again.setdefault((finding.key, finding.reach), finding)
    return [finding for finding in again.values() if finding.key not in known]


def _parts(keys: AnswerKeys, waiting: Mapping[str, Claim], marker: Span) -> Iterator[Finding]:
    for place in keys.source.places(marker[0]):
        if found := next(_asked_about(keys, waiting, place, marker[0]), None):
            part = with_continuation(keys.page, place)
            span = (part.start, part.end)
            yield keys.finding(kind_of(part), *found, span, span, part=part)


def _asked_about(
    keys: AnswerKeys, waiting: Mapping[str, Claim], part: Part, marker: int
) -> Iterator[tuple[Claim, str]]:
    for line in keys.source.possible_units(marker):
        key = keys.of_cleaned_part(part, line)
        yield from ((waiting[each], each) for each in (key, keys.of_run(key)) if each in waiting)
        # What a finished case left open is waiting under the key by its line.
        if claim := waiting.get(keys.by_line(part, line)):
            yield claim, key


def _columns(keys: AnswerKeys, waiting: Mapping[str, Claim], marker: Span) -> Iterator[Finding]:
    # Only a header or a labelled cell names a column, and the rest of a long table need not be tried.
    if may_name_a_column(keys.page, marker[0]):
        yield from (each for each in _cells_around(keys, waiting, marker) if each.key in waiting)


def _cells_around(keys: AnswerKeys, waiting: Mapping[str, Claim], marker: Span) -> Iterator[Finding]:
    """Each run of cells that a name at the marker can have stood for."""
    table = table_at(keys.source, marker[0])
    cell = table.cell_at(marker[0]) if table else None
    if table is None or cell is None:
        return
    row, number = cell
    column = table.column(number)
    runs = [column[1:], column] if row else [column, table.rows[0]]
    for cells in runs:
        if any(map(keys.rest, cells)):
            key = keys.of_column(cells, number, _UNANSWERED)
            claim = waiting.get(key, _UNANSWERED)
            yield keys.finding("column", claim, key, marker, (table.start, table.end), cells=cells)


def _passages(keys: AnswerKeys, waiting: Mapping[str, Claim], marker: Span) -> Iterator[Finding]:
    """Tries each run of sentences that starts before the next marker, and before another person."""
    page = keys.page
    sentences = list(onwards(keys.source, marker[0]))
    without_hits = [keys.rest(each.span) for each in sentences]
    # A key from an earlier case was made before this case's leads were known.
    with_hits = [keys.unmarked(each.span) for each in sentences]
    for first, sentence in enumerate(sentences):
        if first and (MARKER.search(page.text, *sentence.span) or turns_to_another(page, sentence)):
            return
        heading = keys.heading_at(sentence.start)
        for last, words in product(range(first, len(sentences)), (without_hits, with_hits)):
            key = keys.of_passage(heading, "".join(words[first : last + 1]))
            if key in waiting and words[last] and (words[first] or not first):
                span = (sentence.start, sentences[last].end)
                yield keys.finding("passage", waiting[key], key, span, (sentences[0].start, span[1]))


def key_of_cleaned(page: Page, place: str, kind: str, span: Span) -> str:
    """The key by which a place that a finished case left open is found again, or nothing.

    `kind` is `passage`, `column` or the kind of a part.
    """
    keys = AnswerKeys(page, place)
    if kind == "passage":
        return keys.of_passage(keys.heading_at(span[0]), keys.unmarked(span))
    if kind == "column":
        markers = MARKER.finditer(page.text, *span)
        found = (finding for marker in markers for finding in _cells_around(keys, {}, marker.span()))
        return next((finding.key for finding in found if finding.reach == span), "")
    marker = MARKER.search(page.text, span[0])
    if marker is None:
        return ""
    parts = [
        part for part in page.source.places(marker.start()) if (part.start, part.kind) == (span[0], kind)
    ]
    return next((keys.by_line(part, page.source.unit(marker.start())) for part in parts), "")
