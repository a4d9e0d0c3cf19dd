"""Everything that holds a case's terms, as a ZIP."""

from collections.abc import Iterator

from console import audit_log
from console.erasure import fresh
from console.erasure.terms import sessions
from console.erasure.terms.subject import Terms
from console.mirror import timelines, tree
from console.models import Erasure, Match, Memory, Store, Version
from console.models.fields import to_bytes
from console.text import archive, spreadsheet
from console.text.fingerprints import texts_of
from console.text.matching import Matcher
from console.text.tokens import split_lines

Row = tuple[object, ...]

_COLUMNS = ("store", "path", "written", "author", "status", "line", "text", "file", "memory_id", "version_id")
_README = """Reference {reference}. {coverage}

matches.csv lists each line and path that holds a term, with its date and author.
memories/ holds, whole, every version of the memories whose path or store name holds a term.
Matches marked as someone else are left out. Lines can mention other people: read them before you send this.
"""


def download(case: Erasure, *, by: str) -> bytes:
    """Raises `ApiError` rather than leave anything out or let a redacted text through."""
    matcher = Terms(case).matcher()
    matches = list(case.matches.filter(session_id="").exclude(choice=Match.Choice.OTHER))
    stores = Store.objects.in_bulk({match.store_id for match in matches})
    whole = {match.memory_id for match in matches if match.named and match.memory_id}
    rows: list[Row] = [_COLUMNS]
    for match in matches:
        if match.is_store and match.store_id in stores:
            rows += _store_rows(stores[match.store_id], match, matcher)
            if match.named:
                whole.update(tree.live(match.store_id).values_list("id", flat=True))
    rows += _session_rows(case, matcher)
    others = set(case.matches.filter(choice=Match.Choice.OTHER).values_list("memory_id", flat=True))
    wanted = Memory.objects.filter(id__in=(whole | {match.memory_id for match in matches}) - others)
    fresh.read_histories(list(wanted.values_list("store_id", "id")))
    files: list[archive.Entry] = []
    for memory in wanted.select_related("store").order_by("store_id", "path"):
        rows += _memory_rows(memory, matcher, files if memory.id in whole else None)
    for store_id in {match.store_id for match in matches} or {""}:
        audit_log.record(by, "download", store_id=store_id, target=case.id, reference=case.reference)
    entries: list[archive.Entry] = [("README.txt", _readme(case)), ("matches.csv", spreadsheet.lines(rows))]
    return b"".join(archive.stream([*entries, *files]))


def _readme(case: Erasure) -> bytes:
    coverage = f"{case.facts['read']} stores were searched."
    if case.facts["unread"] or case.facts["list_error"]:
        unread = ", ".join(case.facts["unread"]) or "the store list"
        coverage += f" INCOMPLETE: these could not be read: {unread}."
    return _README.format(reference=case.reference, coverage=coverage).encode()


def _store_rows(store: Store, match: Match, matcher: Matcher) -> Iterator[Row]:
    for text in store.texts:
        if text and (match.named or matcher.matches(text)):
            yield store.name, "", store.updated_at.isoformat(), "", "store details", "", text


def _session_rows(case: Erasure, matcher: Matcher) -> Iterator[Row]:
    someone_else = set(case.matches.filter(choice=Match.Choice.OTHER).values_list("session_id", flat=True))
    for session in sessions.previewed(case).values():
        if session.id not in someone_else:
            for text in filter(matcher.matches, texts_of(session)):
                yield "", "", "", "", "session details", "", text


def _memory_rows(memory: Memory, matcher: Matcher, files: list[archive.Entry] | None) -> Iterator[Row]:
    """Given `files`, it adds every version to them."""
    versions = list(timelines.ordered(memory).filter(redacted_at=None).select_related("text"))
    for entry in timelines.entries(versions):
        version = entry.version
        content = version.content or ""
        file = ""
        if files is not None and version.sha:
            file = f"memories/{memory.id}/{version.created_at:%Y-%m-%d-%H%M%S}-{version.id}.txt"
            files.append((file, to_bytes(content)))
        found: list[tuple[object, str]] = list(_matching_lines(matcher, content))
        if not found and (file or matcher.matches(version.path or "")):
            found = [("", "")]
        status = _status(memory, version)
        about = (memory.store.name, version.path, version.created_at.isoformat(), entry.author.name, status)
        for number, line in found:
            yield *about, number, line, file, memory.id, version.id


def _status(memory: Memory, version: Version) -> str:
    if memory.deleted_at:
        return "deleted"
    return "current" if version.id == memory.head_id else "earlier version"


def _matching_lines(matcher: Matcher, text: str) -> Iterator[tuple[int, str]]:
    spans = matcher.spans(text)[::-1]
    start = 0
    for number, line in enumerate(split_lines(text), 1):
        while spans and spans[-1][1] <= start:
            spans.pop()
        start += len(line)
        if spans and spans[-1][0] < start:
            yield number, line.rstrip("\r\n")
