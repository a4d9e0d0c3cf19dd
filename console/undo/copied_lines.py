"""Finds the memories into which someone else copied a line that a session was the first to write.

A session can have written a million lines, so they are known by their hashes, and only those are kept that
are in a memory which someone else has written to since.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q, QuerySet

from console.mirror import histories
from console.models import Attachment, Memory, Store, Version
from console.thread_pool import batches
from console.undo import lines

COPIED_LINE = "Someone else wrote a line here that the session wrote first. Edit the memory, if it should go."

# Two writers can come up with a shorter line, or a heading, each on their own.
_FEWEST_WORDS = 4
# A line that agents write everywhere shows in this many of the workspace's versions.
_SAMPLE_OF_VERSIONS = 2000
# One or two sessions may have been told the line in a way that the console cannot see.
_WRITERS_OF_A_HABIT = 3
_TEXTS_AT_ONCE = 200
_MARKUP = " \t-*+>_`.!"
_NUMBERING = re.compile(r"\n[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) ")
_TABLE_HEADINGS = re.compile(r"\n[ \t]*\|.*(?=\n[ \t]*\|[ :]*-[-:| ]*\r?$)", re.MULTILINE)


@dataclass(slots=True)
class _Origin:
    """When the session first added a line, and where it did."""

    at: datetime
    # A file counts with all the memories that have held it.
    memory_ids: list[str] = field(default_factory=list)
    store_ids: list[str] = field(default_factory=list)


def holders(session_id: str, since: Mapping[str, datetime], files: Mapping[str, set[str]]) -> list[Memory]:
    """`since` has the session's first write to each store, and `files` the memories of each file it wrote."""
    began = min(since.values())
    stores = _within_reach(since.keys(), began)
    by_others = Version.objects.filter(store__in=stores, created_at__gte=began).exclude(actor_id=session_id)
    later = Memory.objects.filter(id__in=by_others.values("memory_id"), deleted_at=None)
    heads: dict[str, int | None] = dict(later.values_list("id", "head__text_id"))
    in_heads = {line for _, text in _texts(set(heads.values())) for line in _hashes(text)}
    if not in_heads:
        return []
    added = _added_lines(session_id, files, in_heads)
    copied = dict(_foreign_lines(heads, added))
    candidates = {line: added[line] for held in copied.values() for line in held}
    original = _not_a_habit(_not_written_before(candidates, stores), by_others)
    found = sorted(memory_id for memory_id, held in copied.items() if not held.isdisjoint(original))
    return [memory for batch in batches(found) for memory in Memory.objects.filter(id__in=batch)]


def _texts(text_ids: Iterable[int | None]) -> Iterator[tuple[int | None, str]]:
    for batch in batches(text_ids, _TEXTS_AT_ONCE):
        yield from lines.read(batch).items()


def _plain_lines(text: str) -> set[str]:
    """Without bullets, case and closing stops. Many texts are read, so this is quicker than a gist."""
    return {line.strip(_MARKUP) for line in _NUMBERING.sub("\n", f"\n{text}").casefold().splitlines()}


def _hashes(text: str) -> set[int]:
    return set(map(hash, _plain_lines(text)))


def _is_telling(line: str) -> bool:
    words = [part for part in line.split() if lines.words(part)]
    return len(words) >= _FEWEST_WORDS and not line.startswith("#")


def _foreign_lines(
    heads: Mapping[str, int | None], added: Mapping[int, _Origin]
) -> Iterator[tuple[str, set[int]]]:
    """Each memory that has telling lines which the session added only to other files, with those lines."""
    by_text = defaultdict(list)
    for memory_id, text_id in heads.items():
        by_text[text_id].append(memory_id)
    for text_id, text in _texts(by_text):
        plain = _plain_lines(_TABLE_HEADINGS.sub("", f"\n{text}"))
        telling = [hash(line) for line in plain if hash(line) in added and _is_telling(line)]
        for memory_id in by_text[text_id]:
            if foreign := {line for line in telling if memory_id not in added[line].memory_ids}:
                yield memory_id, foreign


def _added_lines(session_id: str, files: Mapping[str, set[str]], wanted: set[int]) -> dict[int, _Origin]:
    same_file = {memory_id: members for members in files.values() for memory_id in members}
    added: dict[int, _Origin] = {}
    for batch in batches(_own_writes(session_id, same_file.keys()), _TEXTS_AT_ONCE):
        texts = _texts({text_id for _, before, point in batch for text_id in (before, point.text_id)})
        found = {text_id: _hashes(text) & wanted for text_id, text in texts}
        for store_id, before, point in batch:
            for line in found.get(point.text_id, set()) - found.get(before, set()):
                origin = added.setdefault(line, _Origin(point.created_at))
                origin.at = min(origin.at, point.created_at)
                origin.memory_ids += same_file[point.memory_id]
                origin.store_ids.append(store_id)
    return added


def _own_writes(
    session_id: str, memory_ids: Collection[str]
) -> Iterator[tuple[str, int | None, histories.Point]]:
    """Each version by the session, after the ids of its store and of the last known text before it."""
    for history in histories.of(memory_ids):
        before = None
        for point in history.points:
            if point.actor_id == session_id:
                yield history.memory.store_id, before, point
            before = point.text_id or before


def _within_reach(store_ids: Collection[str], began: datetime) -> QuerySet[Store]:
    """These stores, those that share a session with one, and newer ones, such as a dream's output."""
    readers = Attachment.objects.filter(store_id__in=list(store_ids)).values("session_id")
    shared = Attachment.objects.filter(session_id__in=readers).values("store_id")
    return Store.objects.filter(Q(id__in=list(store_ids)) | Q(id__in=shared) | Q(created_at__gte=began))


def _not_written_before(added: Mapping[int, _Origin], stores: QuerySet[Store]) -> dict[int, _Origin]:
    """A line that was in use before the session added it is someone else's, or a habit of the agents."""
    left = dict(added)
    if not left:
        return left
    times = [origin.at for origin in added.values()]
    older = Version.objects.filter(created_at__lt=max(times)).order_by("-created_at")
    anywhere = older.filter(created_at__lt=min(times))[:_SAMPLE_OF_VERSIONS]
    for versions in (anywhere, older.filter(store__in=stores)):
        # Of versions with the same text, the oldest comes last and so counts.
        written_at: dict[int | None, datetime] = dict(versions.values_list("text_id", "created_at"))
        for text_id, text in _texts(written_at):
            for line in left.keys() & _hashes(text):
                if written_at[text_id] < left[line].at:
                    del left[line]
            if not left:
                return left
    return left


def _not_a_habit(added: Mapping[int, _Origin], by_others: QuerySet[Version]) -> set[int]:
    """A line is a habit too if several sessions wrote it later, with no store attached that had it."""
    left = set(added)
    if not left:
        return left
    # The stores to which each line can have spread from the session.
    reached = {line: set(origin.store_ids) for line, origin in added.items()}
    on_their_own = defaultdict(set)
    writes = by_others.order_by("created_at").values_list("store_id", "actor_id", "text_id")
    for batch in batches(writes, _TEXTS_AT_ONCE):
        found = {text_id: _hashes(text) & left for text_id, text in _texts(row[2] for row in batch)}
        attached = _attached_stores(actor_id for _, actor_id, _ in batch)
        for store_id, actor_id, text_id in batch:
            for line in found.get(text_id, ()):
                if actor_id in attached and reached[line].isdisjoint(attached[actor_id]):
                    on_their_own[line].add(actor_id)
                else:
                    reached[line].add(store_id)
        left -= {line for line, writers in on_their_own.items() if len(writers) >= _WRITERS_OF_A_HABIT}
        if not left:
            break
    return left


def _attached_stores(actor_ids: Iterable[str]) -> dict[str, set[str]]:
    """Leaves out people, programs and unknown sessions, which may have read any store."""
    found = defaultdict(set)
    for attachment in Attachment.objects.filter(session_id__in=set(actor_ids)):
        found[attachment.session_id].add(attachment.store_id)
    return found
