"""The passages that answer an access request, with other people's identifiers masked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from console.text.structure import PartKind, Span
from console.text.structure.parts import Edit, apply, merged

from . import words
from .details import NAME_WORD, is_role_mailbox, looks_like_name
from .dossier import Verdict
from .findings import Finding
from .judge import Judge
from .labels import Standing, names_third_party, standing
from .others import subject_of
from .page import NAME_FORMS, Page
from .places import Version
from .report import Report
from .results import MemoryResult
from .source import overlaps
from .words import letters

MASK = "[another person]"

_WORD = re.compile(NAME_WORD)
_CLAUSE_BREAK = re.compile(r"[()]|[,:;] | [-–—|] |(?<=\w{4})[.!?] ")
_PAIR = re.compile(r"\b[A-ZÄÖÜ][a-zß-ÿ'’-]+(?: [A-ZÄÖÜ][\w'’-]+){1,2}")


@dataclass(repr=False)
class Passage:
    """`kind` is a finding's, or `store details` or `session`. `key` is for striking the passage out."""

    key: str
    store_id: str
    memory_id: str
    path: str
    kind: str
    text: str
    first_at: datetime | None = None
    last_at: datetime | None = None
    is_current: bool = True


def passages(report: Report) -> list[Passage]:
    """Their places whole, then the mentions, each text once. A possible match needs a yes to be included."""
    found: dict[str, Passage] = {}
    judge = report.judge
    for memory in report.memories:
        for version in memory.versions:
            for kind, text in _of_version(judge, memory, version):
                key = judge.profile.key("passage", memory.memory_id, text)
                path = masked(judge.path_page(version), (0, len(version.path)), is_theirs=True)
                passage = Passage(key, memory.store_id, memory.memory_id, path, kind, text, version.at)
                passage = found.setdefault(key, passage)
                passage.path = path
                passage.last_at = version.at
                passage.is_current = version.is_head
    for passage in _of_details(report):
        found[passage.key] = passage
    return sorted(
        found.values(), key=lambda each: (each.kind in ("mention", "session"), each.store_id, each.path)
    )


def _is_their_store(judge: Judge, store_id: str) -> bool:
    claim = judge.store_setting(store_id, "").claim
    return claim is not None and claim.verdict == Verdict.SURE


def _of_version(judge: Judge, memory: MemoryResult, version: Version) -> Iterator[tuple[str, str]]:
    page = judge.content_page(version)
    if version.id in memory.theirs or _is_their_store(judge, version.store_id):
        if version.content:
            yield "memory", masked(page, (0, len(page.text)), is_theirs=True)
        if version.path != memory.versions[-1].path and judge.path_page(version).hits:
            yield "mention", masked(judge.path_page(version), (0, len(version.path)), is_theirs=True)
        return
    for finding in memory.findings.get(version.id, []):
        if finding.erase:
            yield finding.kind, _of_finding(page, finding)
    if any(finding.erase for finding in memory.path_findings.get(version.id, [])):
        yield "mention", masked(judge.path_page(version), (0, len(version.path)), is_theirs=True)


def _of_finding(page: Page, finding: Finding) -> str:
    part = finding.part
    if part and part.kind == PartKind.ROW and all(field.key for field in part.fields):
        cells = [f"{field.key}: {masked(page, field[1:], is_theirs=True)}" for field in part.fields]
        return "\n".join(cells)
    if part:
        return masked(page, (part.start, part.end), is_theirs=True).strip("\r\n")
    # The rest of a row or a record is somebody else's.
    field = page.source.field_at(finding.start)
    holder = page.source.outline.at(finding.start)
    if field and (holder.is_entry or holder.kind == PartKind.ROW):
        return f"{field.key}: {masked(page, field[1:], is_theirs=False)}".removeprefix(": ")
    other = subject_of(page, holder) if holder.kind in (PartKind.ITEM, PartKind.LINE) else None
    if other and other.name:
        return f"… {masked(page, _clause(page, finding), is_theirs=False).strip()} …"
    return masked(page, _sentences(page, finding), is_theirs=False).strip()


def _clause(page: Page, finding: Finding) -> Span:
    """The words around a mention in another person's entry. The reader could guess whose the rest is."""
    start, end = finding.context
    for stop in _CLAUSE_BREAK.finditer(page.text, start, end):
        if stop.end() <= finding.start:
            start = stop.end()
        elif stop.start() >= finding.end:
            return start, stop.start()
    return start, end


def _sentences(page: Page, finding: Finding) -> Span:
    """The line, without the sentences before the mention or those that turn to somebody else."""
    start, end = finding.context
    for stop in re.finditer(r"(?<=\w{4})[.!?] +(?=[A-ZÄÖÜ])", page.text[:end]):
        if start < stop.end() <= finding.start and not page.within((start, stop.start())):
            start = stop.end()
        elif stop.start() >= finding.end and page.other_names((stop.end(), end)):
            return start, stop.start() + 1
    return start, end


def _of_details(report: Report) -> Iterator[Passage]:
    judge = report.judge
    for result in report.stores:
        store = result.store
        is_theirs = _is_their_store(judge, store.id)
        texts = {"name": store.name, "description": store.description, **store.metadata}
        shown = {finding.field for finding in result.findings if finding.erase}
        text = _listed(judge, {key: value for key, value in texts.items() if is_theirs or key in shown})
        if text:
            yield Passage(judge.profile.key("passage", store.id), store.id, "", "", "store details", text)
    for each in report.sessions:
        texts = {"title": each.session.title, **each.session.metadata}
        shown = {finding.field for finding in each.findings if finding.erase}
        text = _listed(judge, {key: value for key, value in texts.items() if key in shown})
        if text:
            yield Passage(judge.profile.key("passage", text), "", "", "", "session", text)


def _listed(judge: Judge, texts: dict[str, str]) -> str:
    return "\n".join(
        f"{key}: {masked(judge.page(text, label=key), (0, len(text)), is_theirs=True)}"
        for key, text in texts.items()
        if text
    )


def masked(page: Page, span: Span, *, is_theirs: bool) -> str:
    """A piece of a text without other people's names, ids and contact details."""
    start, end = span
    ours = [hit.span for hit in page.within(span) if _is_them(page, hit.kind, hit.claim.verdict, hit.clue)]
    hidden = [*_other_details(page, span, is_theirs), *_other_names(page, span, is_theirs)]
    hidden += [hit.span for hit in page.within(span) if hit.claim.verdict == Verdict.OTHER]
    spans = merged(each for each in hidden if not any(overlaps(each, own) for own in ours))
    edits = [Edit(max(first - start, 0), last - start, MASK) for first, last in spans]
    return apply(page.text[start:end], edits)


def _is_them(page: Page, kind: str, verdict: str, clue: str) -> bool:
    if kind in NAME_FORMS:
        return verdict != Verdict.OTHER
    return verdict == Verdict.SURE or page.profile.answers.get(clue, False)


def _other_details(page: Page, span: Span, is_theirs: bool) -> Iterator[Span]:
    for detail in page.details(span):
        written = page.text[detail.start : detail.end]
        if detail.kind == "email" and is_role_mailbox(written):
            continue
        if detail.kind == "number" and (is_theirs or page.is_ours(detail)):
            continue
        root = page.source.outline.root
        is_own = (
            is_theirs and page.is_ours(detail) and standing(page.source, detail, root) != Standing.THIRD_PARTY
        )
        if not is_own:
            yield detail.start, detail.end


def _other_names(page: Page, span: Span, is_theirs: bool) -> Iterator[Span]:
    yield from ((name.start, name.end) for name in page.other_names(span))
    own = {
        word for _, name in page.profile.names for word in [name.given, *name.middles, *name.nicks.letters]
    }
    for word in _WORD.finditer(page.text, *span):
        plain = letters(re.sub(r"['’]s\Z", "", word[0]))
        is_written_as_name = word[0][0].isupper() or page.source.label == "path"
        if is_written_as_name and plain in words.GIVEN_NAMES - words.EVERYDAY_NAMES - own:
            yield word.span()
    for pair in _PAIR.finditer(page.text, *span):
        for start in [pair.start(), pair.start() + pair[0].index(" ") + 1]:
            field = page.source.field_at(start)
            before = " ".join(page.source.lead_in(start).split()[-3:])
            has_role = names_third_party(f"{before} {field.key if field else ''}") or before.endswith(" by")
            # In their own places, two capitalised words are more often a product or a school than a person.
            is_suspect = has_role or not (is_theirs or page.source.is_german(start))
            if is_suspect and looks_like_name(page.text[start : pair.end()]):
                yield start, pair.end()
                break
