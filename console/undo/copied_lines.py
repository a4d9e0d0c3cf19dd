"""Finds the memories into which someone else copied a line that a session was the first to write."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from console.mirror import histories
from console.mirror.histories import Point
from console.models import Attachment, Memory, Store, Version
from console.thread_pool import batches
from console.undo import lines

COPIED_LINE = "Someone else wrote a line here that the session wrote first. Edit the memory, if it should go."

# Two writers can come up with a shorter line, or a heading, each on their own.
_FEWEST_WORDS = 4
# A line that agents write everywhere shows in this many of the workspace's versions.
_SAMPLE_OF_VERSIONS = 2000
_TEXTS_AT_ONCE = 200
_MARKUP = " \t-*+>_`.!"
_NUMBERING = re.compile(r"^[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) ", re.MULTILINE)


class _Write(NamedTuple):
    at: datetime
    # The memories of the file that was written.
    memory_ids: set[str]


class _AddedLines:
    """The lines that the session added. Most were added once, and those of one write share its record."""

    def __init__(self) -> None:
        self.first: dict[str, _Write] = {}
        self._also_in: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, line: str, write: _Write) -> None:
        known = self.first.setdefault(line, write)
        if known is not write:
            self._also_in[line] |= known.memory_ids | write.memory_ids
            self.first[line] = min(known, write, key=lambda each: each.at)

    def is_foreign(self, line: str, memory_id: str) -> bool:
        """Whether the session added it only to other files."""
        return memory_id not in self._also_in.get(line, self.first[line].memory_ids)


def holders(session_id: str, since: Mapping[str, datetime], files: Mapping[str, set[str]]) -> list[Memory]:
    """`since` has the session's first write to each store, and `files` the memories of each file it wrote."""
    added = _added_lines(session_id, files)
    if not added.first:
        return []
    began = min(since.values())
    stores = _within_reach(since.keys(), began)
    later = Memory.objects.filter(store__in=stores, updated_at__gte=began, deleted_at=None)
    copied = dict(_foreign_lines(later, added))
    candidates = {line: added.first[line].at for held in copied.values() for line in held}
    original = _not_written_before(candidates, stores)
    found = sorted(memory_id for memory_id, held in copied.items() if held & original)
    return [memory for batch in batches(found) for memory in Memory.objects.filter(id__in=batch)]


def _foreign_lines(memories: QuerySet[Memory], added: _AddedLines) -> Iterator[tuple[str, set[str]]]:
    """Each memory that has telling lines which the session added elsewhere, with those lines."""
    by_text: defaultdict[int | None, list[str]] = defaultdict(list)
    for memory_id, head_text_id in memories.values_list("id", "head__text_id"):
        by_text[head_text_id].append(memory_id)
    for text_id, found in _lines_among(added.first, by_text):
        for memory_id in by_text[text_id]:
            foreign = {line for line in found if added.is_foreign(line, memory_id) and _is_telling(line)}
            if foreign:
                yield memory_id, foreign


def _plain_lines(text: str) -> set[str]:
    """Without bullets, case and closing stops. Many texts are read, so this is quicker than a gist."""
    return {line.strip(_MARKUP) for line in _NUMBERING.sub("", text).casefold().splitlines()}


def _is_telling(line: str) -> bool:
    words = [part for part in line.split() if lines.words(part)]
    return len(words) >= _FEWEST_WORDS and not line.startswith("#")


def _added_lines(session_id: str, files: Mapping[str, set[str]]) -> _AddedLines:
    same_file = {memory_id: members for members in files.values() for memory_id in members}
    added = _AddedLines()
    for batch in batches(_own_writes(session_id, same_file.keys()), _TEXTS_AT_ONCE):
        texts = lines.read(text_id for before, point in batch for text_id in (before, point.text_id))
        plain = {text_id: _plain_lines(text) for text_id, text in texts.items()}
        for before, point in batch:
            write = _Write(point.created_at, same_file[point.memory_id])
            for line in plain.get(point.text_id, set()) - plain.get(before, set()):
                added.add(line, write)
    return added


def _own_writes(session_id: str, memory_ids: Collection[str]) -> Iterator[tuple[int | None, Point]]:
    """Each version by the session, after the id of the last known text before it."""
    for history in histories.of(memory_ids):
        before = None
        for point in history.points:
            if point.actor_id == session_id:
                yield before, point
            before = point.text_id or before


def _within_reach(store_ids: Collection[str], began: datetime) -> QuerySet[Store]:
    """These stores, those that share a session with one, and newer ones, such as a dream's output."""
    readers = Attachment.objects.filter(store_id__in=list(store_ids)).values("session_id")
    shared = Attachment.objects.filter(session_id__in=readers).values("store_id")
    return Store.objects.filter(Q(id__in=list(store_ids)) | Q(id__in=shared) | Q(created_at__gte=began))


def _lines_among(
    wanted: Collection[str], text_ids: Iterable[int | None]
) -> Iterator[tuple[int | None, set[str]]]:
    """Each of these texts that has some of the wanted lines, with those lines."""
    for batch in batches(text_ids, _TEXTS_AT_ONCE):
        for text_id, text in lines.read(batch).items():
            if found := {line for line in _plain_lines(text) if line in wanted}:
                yield text_id, found


def _not_written_before(added_at: dict[str, datetime], stores: QuerySet[Store]) -> set[str]:
    """A line that was in use before the session added it is someone else's, or a habit of the agents."""
    if not added_at:
        return set()
    older = Version.objects.filter(created_at__lt=max(added_at.values())).order_by("-created_at")
    anywhere = older.filter(created_at__lt=min(added_at.values()))[:_SAMPLE_OF_VERSIONS]
    left = set(added_at)
    for versions in (anywhere, older.filter(store__in=stores)):
        # Of versions with the same text, the oldest comes last and so counts.
        written_at: dict[int | None, datetime] = dict(versions.values_list("text_id", "created_at"))
        for text_id, found in _lines_among(left, written_at):
            left -= {line for line in found if written_at[text_id] < added_at[line]}
            if not left:
                return left
    return left
