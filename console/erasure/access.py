"""What the workspace holds about one person, as a download that answers an access request."""

from collections import Counter
from collections.abc import Iterator

from console import budget
from console.api.errors import Unavailable
from console.api.limits import PAGE_SIZE
from console.budget import Priority
from console.mirror import live, sync, timelines, tree
from console.models import Erasure, Match, Memory, Store, Version
from console.models.fields import to_bytes
from console.text import archive, spreadsheet
from console.text.diff import split_lines
from console.text.matching import Matcher
from console.thread_pool import parallel

_COLUMNS = ("store", "path", "written", "author", "status", "line", "text", "file", "memory_id", "version_id")
_README = """Reference {reference}. {coverage}

matches.csv lists each line and path that holds a term, with its date and author.
memories/ holds, whole, every version of the memories whose path or store is named after the person.
Matches marked as someone else are left out. Lines can mention other people: read them before you send this.
"""


def download(erasure: Erasure, matcher: Matcher) -> bytes:
    """Raises `ApiError` rather than leave anything out or let a redacted text through."""
    matches = list(erasure.matches.exclude(choice=Match.Choice.OTHER))
    stores = Store.objects.in_bulk({match.store_id for match in matches})
    whole = {match.memory_id for match in matches if match.named and match.memory_id}
    rows: list[tuple[object, ...]] = [_COLUMNS]
    for match in matches:
        if not match.memory_id and (store := stores.get(match.store_id)):
            rows += [
                (store.name, "", store.updated_at.isoformat(), "", "store details", "", text)
                for text in store.texts
                if text and (match.named or matcher.matches(text))
            ]
            whole.update(tree.live(store.id).values_list("id", flat=True) if match.named else ())
    others = set(erasure.matches.filter(choice=Match.Choice.OTHER).values_list("memory_id", flat=True))
    wanted = Memory.objects.filter(id__in=(whole | {match.memory_id for match in matches}) - others)
    _check_live(list(wanted.values_list("store_id", "id")))
    files: list[archive.Entry] = []
    for memory in wanted.select_related("store").order_by("store_id", "path"):
        rows += _rows(memory, matcher, files if memory.id in whole else None)
    unread = len(erasure.facts["unread"])
    coverage = f"{erasure.facts['read']} stores were searched."
    if unread or erasure.facts["list_error"]:
        coverage += (
            f" INCOMPLETE: these could not be read: {', '.join(erasure.facts['unread']) or 'the store list'}."
        )
    readme = _README.format(reference=erasure.reference, coverage=coverage).encode()
    return b"".join(
        archive.stream([("README.txt", readme), ("matches.csv", spreadsheet.lines(rows)), *files])
    )


def _check_live(memories: list[tuple[str, str]]) -> None:
    """Lists each memory's versions, or a whole store's where that takes fewer calls."""
    per_store = Counter(store_id for store_id, _ in memories)
    sizes = {store_id: Version.objects.filter(store_id=store_id).count() for store_id in per_store}
    whole = [key for key, count in per_store.items() if count > 2 * sizes[key] / PAGE_SIZE + 3]
    if whole and not sync.run(whole, full=True).complete:
        raise Unavailable
    api = budget.get_client(Priority.TASK)
    parallel(
        lambda ids: live.history(*ids, api, whole=True), [ids for ids in memories if ids[0] not in whole]
    )


def _rows(
    memory: Memory, matcher: Matcher, files: list[archive.Entry] | None
) -> Iterator[tuple[object, ...]]:
    versions = list(timelines.ordered(memory).filter(redacted_at=None).select_related("text"))
    for entry in timelines.entries(versions):
        version, content, file = entry.version, entry.version.content or "", ""
        if files is not None and version.sha:
            file = f"memories/{memory.id}/{version.created_at:%Y-%m-%d-%H%M%S}-{version.id}.txt"
            files.append((file, to_bytes(content)))
        found: list[tuple[object, str]] = list(_matching_lines(matcher, content))
        if file or matcher.matches(version.path or ""):
            found = found or [("", "")]
        status = "current" if entry.current else "deleted" if memory.deleted_at else "earlier version"
        about = (memory.store.name, version.path, version.created_at.isoformat(), entry.author.name, status)
        yield from ((*about, number, line, file, memory.id, version.id) for number, line in found)


def _matching_lines(matcher: Matcher, text: str) -> Iterator[tuple[int, str]]:
    spans, start = matcher.spans(text)[::-1], 0
    for number, line in enumerate(split_lines(text), 1):
        while spans and spans[-1][1] <= start:
            spans.pop()
        start += len(line)
        if spans and spans[-1][0] < start:
            yield number, line.rstrip("\r\n")
