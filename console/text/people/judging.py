"""Turns the matches in a text into findings: parts to remove, and mentions and passages to replace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from console.text.structure import Part, PartKind, Span

from . import reopening
from .answer_keys import AnswerKeys
from .beside import Beside
from .bystanders import another_customer
from .claims import claim_for, own_share
from .columns import Column, column_of, identity_of
from .continuations import with_continuation
from .dossier import Claim, Verdict
from .findings import Finding, Setting, kind_of
from .headings import PERSONAL
from .hits import NAME_FORMS, Hit
from .links import links
from .nearby import html_around
from .page import Page
from .prose import passages_after
from .surroundings import Surroundings

_IN_TABLE = (PartKind.ROW, PartKind.LINE, PartKind.VALUE, PartKind.LIST)
_ROWS_BELOW = "the rows below theirs leave out the name, and may be theirs too"
_TEXT_BELOW = "it introduces the text below, which may be theirs too"


def findings(page: Page, setting: Setting) -> list[Finding]:
    if not (page.hits or page.guesses or setting.links or setting.open_parts):
        return []
    past = replace(setting, is_current=False) if setting.is_current else setting
    matches = page.remember(("matches", past), lambda: _Sorter(page, past).findings())
    return page.remember(setting, lambda: _with_passages(AnswerKeys(page, setting.place), setting, matches))


def _with_passages(keys: AnswerKeys, setting: Setting, matches: list[Finding]) -> list[Finding]:
    if setting.awaits_deletion and not keys.answers:
        # Every passage would be an open question, and those wait.
        return [finding for finding in matches if not finding.is_open]
    found = [*matches, *_passages(keys, setting, matches)]
    found += reopening.still_open(keys, setting.open_parts, found)
    found += Beside(keys, setting, found).findings()
    if setting.awaits_deletion:
        return [finding for finding in found if not finding.is_open]
    return found


class _Sorter:
    def __init__(self, page: Page, setting: Setting) -> None:
        self.page = page
        self.setting = setting
        self.source = page.source
        self.keys = AnswerKeys(page, setting.place)
        self.surroundings = Surroundings(page, setting)
        self.parts: dict[Part, Finding | None] = {}
        self.runs: dict[Part, Finding | None] = {}
        self.columns: dict[Span, Finding | None] = {}
        self.index_lines: dict[Part, Hit] = {}

    def findings(self) -> list[Finding]:
        by_identity = {id(each): each for hit in self._hits() for each in self._for_hit(hit)}
        found = [*by_identity.values(), *map(self._for_guess, self.page.guesses)]
        return self.keys.told_apart(found)

    def _hits(self) -> list[Hit]:
        hits = list(self.page.hits)
        for hit, part in links(self.page, self.setting.links) if self.setting.links else ():
            hits = [other for other in hits if not hit.start <= other.start < hit.end or other.is_sure]
            hits.append(hit)
            if part:
                self.index_lines[part] = hit
        return sorted(hits, key=lambda hit: hit.span)

    def _for_hit(self, hit: Hit) -> Iterator[Finding]:
        """The parts around a match, from the largest, and the match itself unless one of them settles it."""
        around = self.setting.claim
        asked = {self.setting.asked}
        column = column_of(self.page, hit)
        places: list[Part | Column] = [*reversed(self.source.places(hit.start))]
        if column:
            # The rows of such a table hold other people too.
            places = [part for part in reversed(self.source.places(hit.start)) if part.kind not in _IN_TABLE]
            places.append(column)
        for place in places:
            if isinstance(place, Column):
                finding = self._for_column(place, around)
            else:
                finding = self._for_part(place, around)
            if finding is None or (finding.part and hit.start >= finding.end):
                continue
            around = finding.claim
            if finding.question in asked - {""}:
                continue
            if run := self._for_run(finding):
                yield run
                if run.erase:
                    return
                if run.is_open:
                    # The part waits, as what is below would otherwise pass to whoever stands above it.
                    break
            yield finding
            if finding.erase:
                return
            if around.verdict == Verdict.OTHER and hit.kind in NAME_FORMS and not hit.is_anchored:
                return
            asked.add(finding.question)
        claim = self.surroundings.claim(hit, around)
        if claim and not (claim.verdict == Verdict.POSSIBLE and claim.question in asked):
            yield self._mention("mention", hit, claim)

    def _for_guess(self, hit: Hit) -> Finding:
        return self._mention("name", hit, hit.claim)

    def _mention(self, kind: str, hit: Hit, claim: Claim) -> Finding:
        key = self.keys.of_mention(hit, claim)
        return self.keys.finding(kind, claim, key, hit.span, self.source.unit(hit.start), hits=[hit])

    def _for_part(self, part: Part, around: Claim | None) -> Finding | None:
        if part not in self.parts:
            self.parts[part] = self._judge_part(part, around)
        return self.parts[part]

    def _judge_part(self, part: Part, around: Claim | None) -> Finding | None:
        root = self.source.outline.root
        is_title = part.kind == PartKind.SECTION and part.head == root.head
        is_outer = part.parent is root and bool(part.fields) and part.fields[0] in root.fields
        if part is root or is_title or (is_outer and part.kind == PartKind.RECORD):
            return None
        if part.kind == PartKind.RECORD and html_around(self.source, part.start):
            return None
        kind = kind_of(part)
        link = self.index_lines.get(part)
        part = own_share(self.page, part)
        judged = claim_for(self.page, part)
        if link:
            kind = "index line"
            if not judged or judged[0].verdict != Verdict.SURE:
                judged = (link.claim, [link, *self.page.within((part.start, part.end))])
        if judged is None:
            return None
        claim, hits = judged
        if any(hit.claim is claim for hit in hits) and not link:
            placed = self.surroundings.claim(next(hit for hit in hits if hit.claim is claim), around, part)
            if placed is None:
                return None
            claim = placed
        would_go = not claim.is_extent and claim.decision(self.page.profile.answers, "")
        if would_go and (doubt := another_customer(self.page, (part.start, part.end))):
            claim = _extent(self.page, doubt, hits[0])
        key = self.keys.of_part(part, claim, hits[0], is_link=link is not None)
        if claim.is_extent:
            part = with_continuation(self.page, part)
        return self._part(kind, claim, key, part, hits)

    def _for_run(self, first: Finding) -> Finding | None:
        """The question about a part that would go, together with what goes on from it."""
        if not first.part or not first.erase or first.claim.is_extent:
            return None
        if first.part not in self.runs:
            self.runs[first.part] = None
            if (run := with_continuation(self.page, first.part)) is not first.part:
                reason = _ROWS_BELOW if first.kind in ("row", "record") else _TEXT_BELOW
                claim = _extent(self.page, reason, first.hits[0])
                key = self.keys.of_run(self.keys.of_part(first.part, claim, first.hits[0], is_link=False))
                self.runs[first.part] = self._part(kind_of(run), claim, key, run, first.hits)
        return self.runs[first.part]

    def _part(self, kind: str, claim: Claim, key: str, part: Part, hits: Sequence[Hit]) -> Finding:
        span = (part.start, part.end)
        return self.keys.finding(kind, claim, key, span, span, part=part, hits=hits)

    def _for_column(self, column: Column, around: Claim | None) -> Finding | None:
        if column.cells[0] not in self.columns:
            self.columns[column.cells[0]] = self._judge_column(column, around)
        return self.columns[column.cells[0]]

    def _judge_column(self, column: Column, around: Claim | None) -> Finding | None:
        hit = column.hits[0]
        claim = hit.claim
        if claim.verdict != Verdict.OTHER:
            # Other people in the same row say nothing about a column.
            row = next((part for part in self.source.places(hit.start)[::-1] if part.kind in _IN_TABLE), None)
            placed = identity_of(self.page, column) or self.surroundings.claim(hit, around, row)
            if placed is None:
                return None
            claim = placed
        if column.doubt and claim.verdict != Verdict.OTHER:
            if not claim.decision(self.page.profile.answers, ""):
                return None
            claim = _extent(self.page, column.doubt, hit)
        key = self.keys.of_column(column.cells, column.number, claim)
        table = (column.table.start, column.table.end)
        return self.keys.finding("column", claim, key, hit.span, table, hits=column.hits, cells=column.cells)


def _extent(page: Page, reason: str, hit: Hit) -> Claim:
    question = page.profile.key("extent", reason)
    return Claim(Verdict.POSSIBLE, reason, question, page.text[hit.start : hit.end], is_extent=True)


def _passages(keys: AnswerKeys, setting: Setting, found: list[Finding]) -> list[Finding]:
    """What goes on about them after a mention. An earlier version is redacted whole for the mention."""
    if not setting.is_current:
        return []
    taken = bytearray(len(keys.page.text) + 1)
    taken[-1] = 1
    for finding in found:
        if finding.is_more_than_a_mention:
            _take(taken, finding)
    passages: list[Finding] = []
    for mention in found:
        is_erased = mention.kind == "mention" and mention.erase
        if not is_erased or taken[mention.start] or mention.hits[0].kind not in PERSONAL:
            continue
        # In HTML, a run of sentences would take the tags between them along.
        if not html_around(keys.source, mention.start):
            for passage in _passages_after(keys, setting, mention, limit=taken.find(1, mention.start)):
                passages.append(passage)
                _take(taken, passage)
    return passages


def _passages_after(keys: AnswerKeys, setting: Setting, mention: Finding, limit: int) -> Iterator[Finding]:
    hit = mention.hits[0]
    is_foreign = setting.foreign is not None
    for start, end, reason in passages_after(keys.page, hit, is_in_anothers_store=is_foreign, limit=limit):
        key = keys.of_passage(keys.heading_at(start), keys.rest((start, end)))
        context = (min(mention.context[0], start), max(mention.context[1], end))
        yield keys.finding("passage", _extent(keys.page, reason, hit), key, (start, end), context)


def _take(taken: bytearray, finding: Finding) -> None:
    for start, end in finding.spans:
        taken[start:end] = b"\1" * (end - start)
