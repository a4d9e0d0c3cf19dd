"""The passages that answer an access request, with what is about other people withheld."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import trimmed

from .dossier import Verdict
from .findings import Finding
from .headings import PERSONAL
from .introduced import introduced, signed
from .judge import Judge
from .lower_case import name_words
from .nearby import html_around, nearby
from .others import subject_of
from .page import Page
from .places import Version
from .prose import ABOUT, names_another, passages_after
from .report import Report
from .results import MemoryResult, fields
from .sentences import split
from .strangers import names_anybody
from .tables import table_at
from .withholding import Piece, masked, pieces, plain

_UNSURE = " […]"
_UNSURE_ABOVE = "[…] "
_CLAUSE_BREAK = re.compile(r"[()]|[,:;] | [-–—|] |(?<=\w{4})[.!?] ")


@dataclass(repr=False)
class Passage:
    """`kind` is a finding's, or `store details` or `session`."""

    store_id: str
    memory_id: str
    path: str
    kind: str
    pieces: list[Piece]
    first_at: datetime | None = None
    last_at: datetime | None = None
    is_current: bool = True

    @property
    def text(self) -> str:
        return "".join(piece.stand_in or piece.text for piece in self.pieces)

    @property
    def wording(self) -> str:
        """The same for passages that differ only in other people's names and details."""
        return "".join(piece.masked for piece in self.pieces)


class _Excerpt(NamedTuple):
    """The text around a mention. What follows up to `unsure_end`, and `signed`, only may be about them."""

    start: int
    end: int
    unsure_end: int = 0
    label: str = ""
    is_clause: bool = False
    signed: Span | None = None


def passages(report: Report) -> list[Passage]:
    """Their places whole, then the mentions, each text once. A possible match needs a yes to be included."""
    found: dict[tuple[str, str], Passage] = {}
    judge = report.judge
    _share_names(report)
    for memory in report.memories:
        for version in memory.versions:
            for kind, divided in _of_version(judge, memory, version):
                path = masked(judge.path_page(version), (0, len(version.path)), is_theirs=True)
                passage = Passage(memory.store_id, memory.memory_id, path, kind, divided, version.at)
                passage = found.setdefault((memory.memory_id, passage.wording), passage)
                passage.path = path
                passage.last_at = version.at
                passage.is_current = version.is_head
    for passage in _of_details(report):
        found[passage.store_id, passage.wording] = passage
    return sorted(
        found.values(), key=lambda each: (each.kind in ("mention", "session"), each.store_id, each.path)
    )


def _share_names(report: Report) -> None:
    """A name that one text writes with capitals is known in all, however they write it."""
    pages = [page for some in report.pages() for page in some]
    known = name_words({page.text for page in pages})
    for page in pages:
        page.name_words = known


def _is_their_store(judge: Judge, store_id: str) -> bool:
    claim = judge.store_setting(store_id, "").claim
    return claim is not None and claim.verdict == Verdict.SURE


def _whole(page: Page) -> list[Piece]:
    return pieces(page, (0, len(page.text)), is_theirs=True)


def _of_version(judge: Judge, memory: MemoryResult, version: Version) -> Iterator[tuple[str, list[Piece]]]:
    page = judge.content_page(version)
    if version.id in memory.theirs or _is_their_store(judge, version.store_id):
        if version.content:
            yield "memory", _whole(page)
        if version.path != memory.versions[-1].path and judge.path_page(version).hits:
            yield "mention", _whole(judge.path_page(version))
        return
    is_foreign = version.store_id in judge.dossier.foreign_stores
    chosen = [each for each in memory.findings.get(version.id, []) if each.erase and each.kind != "passage"]
    for finding in chosen:
        if finding.cells:
            yield finding.kind, _of_column(page, finding)
        elif finding.part:
            yield finding.kind, _of_part(page, finding.part)
    excerpts = [_excerpt(page, each, is_foreign) for each in chosen if not (each.cells or each.part)]
    for excerpt in _joined(excerpts):
        yield "mention", _of_excerpt(page, excerpt)
    if any(finding.erase for finding in memory.path_findings.get(version.id, [])):
        yield "mention", _whole(judge.path_page(version))


def _of_part(page: Page, part: Part) -> list[Piece]:
    if part.kind == PartKind.ROW and all(field.key for field in part.fields):
        return _labelled((field.key, pieces(page, field[1:], is_theirs=True)) for field in part.fields)
    length = len(page.text[part.start : part.end].rstrip("\r\n"))
    return pieces(page, (part.start, part.start + length), is_theirs=True)


def _excerpt(page: Page, finding: Finding, is_in_anothers_store: bool) -> _Excerpt:
    # The rest of a row or a record is somebody else's.
    field = page.source.field_at(finding.start)
    holder = page.source.outline.at(finding.start)
    if field and (holder.is_entry or holder.kind == PartKind.ROW):
        line = page.source.line(finding.start)
        value = (max(field.start, line[0]), min(field.end, line[1]))
        if holder.kind == PartKind.ROW and subject_of(page, holder):
            value = trimmed(page.text, *_clause(page, finding, value))
        return _in_prose(page, finding, value, is_in_anothers_store)._replace(label=field.key)
    if html_around(page.source, finding.start):
        return _in_html(page, finding, is_in_anothers_store)
    other = subject_of(page, holder) if holder.kind in (PartKind.ITEM, PartKind.LINE) else None
    if other and other.name:
        return _Excerpt(*trimmed(page.text, *_clause(page, finding, finding.context)), is_clause=True)
    line = _sentences(page, finding, is_in_anothers_store)
    return _in_prose(page, finding, line, is_in_anothers_store)


def _in_prose(page: Page, finding: Finding, span: Span, is_in_anothers_store: bool) -> _Excerpt:
    """A span with the lines that go on about the person."""
    start, end = span
    hit = finding.hits[0]
    more = (
        passages_after(page, hit, is_in_anothers_store=is_in_anothers_store) if hit.kind in PERSONAL else []
    )
    for passage in more:
        if passage.reason == ABOUT:
            end = max(end, passage.end + page.text.startswith(".", passage.end))
    unsure_end = more[-1].end if more else 0
    excerpt = _Excerpt(*trimmed(page.text, start, end), unsure_end)
    if is_in_anothers_store:
        return excerpt
    line = page.source.outline.at(finding.start)
    above = list(signed(page, line, is_cleaned=False))
    return excerpt._replace(
        unsure_end=max(unsure_end, _end_of_introduced(page, line)),
        signed=(above[-1].first.start, above[0].end) if above else None,
    )


def _end_of_introduced(page: Page, line: Part) -> int:
    """A paragraph that names nobody else introduces as a whole, wherever in it the mention is."""
    leads = [line]
    block = line.parent
    if block and block.kind == PartKind.BLOCK and not names_another(page, (block.start, block.end)):
        leads.append(block)
    return max((chunk.end for lead in leads for chunk in introduced(page, lead)[-1:]), default=0)


def _in_html(page: Page, finding: Finding, is_in_anothers_store: bool) -> _Excerpt:
    """One line of the source can hold many rows or paragraphs, of which only this one is shown."""
    near = nearby(page.source, finding.start)
    spans = [(line[0][0], line[-1][1]) for line in near.lines]
    own = next((span for span in spans if span[0] <= finding.start < span[1]), (finding.start, finding.end))
    if near.are_values and spans:
        row = (min(spans[0][0], own[0]), max(spans[-1][1], own[1]))
        if not names_anybody(page, row):
            return _Excerpt(*row)
    start, end = _sentences(page, finding, is_in_anothers_store)
    return _Excerpt(*trimmed(page.text, max(start, own[0]), min(end, own[1])))


def _joined(excerpts: list[_Excerpt]) -> list[_Excerpt]:
    """Mentions that stand close together would each repeat the text around them."""
    found: list[_Excerpt] = []
    for excerpt in sorted(excerpts):
        if found and excerpt.start < found[-1].end and excerpt.is_clause == found[-1].is_clause:
            end = max(found[-1].end, excerpt.end)
            found[-1] = found[-1]._replace(end=end, unsure_end=max(found[-1].unsure_end, excerpt.unsure_end))
        else:
            found.append(excerpt)
    return found


def _of_excerpt(page: Page, excerpt: _Excerpt) -> list[Piece]:
    found = pieces(page, (excerpt.start, excerpt.end), is_theirs=False)
    if excerpt.is_clause:
        return [plain("… "), *found, plain(" …")]
    if excerpt.signed:
        found.insert(0, _unsure(page, excerpt.signed, _UNSURE_ABOVE))
    if excerpt.unsure_end > excerpt.end:
        found.append(_unsure(page, (excerpt.end, excerpt.unsure_end), _UNSURE))
    return _labelled([(excerpt.label, found)])


def _unsure(page: Page, span: Span, stand_in: str) -> Piece:
    """Its words count, so that two letters under the same line are both offered."""
    return Piece(page.text[slice(*span)], stand_in, masked(page, span, is_theirs=False))


def _of_column(page: Page, finding: Finding) -> list[Piece]:
    return _labelled(
        (masked(page, _label_of(page, cell), is_theirs=False), pieces(page, cell, is_theirs=True))
        for cell in finding.cells
        if cell[0] < cell[1]
    )


def _label_of(page: Page, cell: Span) -> Span:
    """The first cell of a cell's row. It is empty for that cell itself."""
    table = table_at(page.source, cell[0])
    found = table.cell_at(cell[0]) if table else None
    if table and found and found[1]:
        return table.rows[found[0]][0]
    return 0, 0


def _labelled(values: Iterable[tuple[str, list[Piece]]]) -> list[Piece]:
    """A line for each value."""
    found = []
    for label, value in values:
        found += [plain("\n"), plain(f"{label}: " if label else ""), *value]
    return found[1:]


def _clause(page: Page, finding: Finding, span: Span) -> Span:
    """The words around a mention in another person's entry. The reader could guess whose the rest is."""
    start, end = span
    for stop in _CLAUSE_BREAK.finditer(page.text, start, end):
        if stop.end() <= finding.start:
            start = stop.end()
        elif stop.start() >= finding.end:
            return start, stop.start()
    return start, end


def _sentences(page: Page, finding: Finding, is_in_anothers_store: bool) -> Span:
    """From the mention's sentence to where the line turns to somebody else, as it does in their place."""
    start, end = finding.context
    is_in_anothers = is_in_anothers_store or any(
        subject_of(page, part) for part in page.source.places(finding.start)
    )
    for sentence, following in pairwise(split(page.text, start, end)):
        if following[0] <= finding.start:
            if is_in_anothers or not page.within((start, sentence[1])):
                start = following[0]
        elif sentence[1] >= finding.end:
            turns = is_in_anothers or page.has_other_name((following[0], end))
            return start, following[0] if turns else end
    return start, end


def _of_details(report: Report) -> Iterator[Passage]:
    judge = report.judge
    for result in report.stores:
        store = result.store
        is_theirs = _is_their_store(judge, store.id)
        texts = fields(store.metadata, name=store.name, description=store.description)
        shown = {finding.field for finding in result.findings if finding.erase}
        if found := _listed(judge, {key: value for key, value in texts.items() if is_theirs or key in shown}):
            yield Passage(store.id, "", "", "store details", found)
    for each in report.sessions:
        texts = fields(each.session.metadata, title=each.session.title)
        shown = {finding.field for finding in each.findings if finding.erase}
        if found := _listed(judge, {key: value for key, value in texts.items() if key in shown}):
            yield Passage("", "", "", "session", found)


def _listed(judge: Judge, texts: dict[str, str]) -> list[Piece]:
    return _labelled((key, _whole(judge.page(text, label=key))) for key, text in texts.items() if text)
