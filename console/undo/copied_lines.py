"""Finds the memories into which someone else copied a line that a session was the first to write."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from django.db.models import Q, QuerySet

from console.mirror import histories
from console.models import Attachment, Memory, Store, Version
from console.thread_pool import batches
from console.undo import lines

COPIED_LINE = "Someone else wrote a line here that the session wrote first. Edit the memory, if it should go."

# Two writers can come up with a shorter line, or a heading, each on their own.
_FEWEST_WORDS = 4
_MARKUP = " \t-*+>_`.!"
_NUMBERING = re.compile(r"^[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) ", re.MULTILINE)


def holders(session_id: str, since: Mapping[str, datetime], files: Mapping[str, set[str]]) -> list[Memory]:
    """`since` has the session's first write to each store, and `files` the memories of each file it wrote."""
    written = _written(session_id, files)
    if not written:
        return []
    began = min(since.values())
    stores = _within_reach(since.keys(), began)
    later = Memory.objects.filter(store__in=stores, updated_at__gte=began, deleted_at=None)
    heads = dict(later.values_list("id", "head__text_id"))
    in_text = dict(_lines_among(written.keys(), set(heads.values())))
    copied = {
        memory_id: {line for line in in_text[text_id] if memory_id not in written[line]}
        for memory_id, text_id in heads.items()
        if text_id in in_text
    }
    original = _not_written_before(set().union(*copied.values()), stores, began)
    found = sorted(memory_id for memory_id, held in copied.items() if held & original)
    return [memory for batch in batches(found) for memory in Memory.objects.filter(id__in=batch)]


def _plain_lines(text: str) -> set[str]:
    """Without bullets, case and closing stops. Many texts are read, so this is quicker than a gist."""
    return {line.strip(_MARKUP) for line in _NUMBERING.sub("", text).casefold().splitlines()}


def _written(session_id: str, files: Mapping[str, set[str]]) -> dict[str, set[str]]:
    """The telling lines that the session added, each with the ids of the memories that it belongs to."""
    same_file = {memory_id: members for members in files.values() for memory_id in members}
    found: dict[str, set[str]] = defaultdict(set)
    for batch in batches(_own_writes(session_id, same_file.keys()), 200):
        texts = lines.read(text_id for _, *text_ids in batch for text_id in text_ids)
        for memory_id, before, after in batch:
            for line in _plain_lines(texts.get(after, "")) - _plain_lines(texts.get(before, "")):
                if len(line.split()) >= _FEWEST_WORDS and not line.startswith("#"):
                    found[line] |= same_file[memory_id]
    return found


def _own_writes(session_id: str, memory_ids: Collection[str]) -> Iterator[tuple[str, int | None, int | None]]:
    """The memory, and the ids of its last known text before the write and of its text after it."""
    for history in histories.of(memory_ids):
        before = None
        for point in history.points:
            if point.actor_id == session_id:
                yield point.memory_id, before, point.text_id
            before = point.text_id or before


def _within_reach(store_ids: Collection[str], began: datetime) -> QuerySet[Store]:
    """These stores, those that share a session with one, and newer ones, such as a dream's output."""
    readers = Attachment.objects.filter(store_id__in=list(store_ids)).values("session_id")
    shared = Attachment.objects.filter(session_id__in=readers).values("store_id")
    return Store.objects.filter(Q(id__in=list(store_ids)) | Q(id__in=shared) | Q(created_at__gte=began))


def _lines_among(wanted: Collection[str], text_ids: set[int | None]) -> Iterator[tuple[int | None, set[str]]]:
    """Each of these texts that has some of the wanted lines, with those lines."""
    for batch in batches(text_ids, 200):
        for text_id, text in lines.read(batch).items():
            if found := {line for line in _plain_lines(text) if line in wanted}:
                yield text_id, found


def _not_written_before(candidates: set[str], stores: QuerySet[Store], began: datetime) -> set[str]:
    """A line that was in use before the session is a habit of the agents, and not the session's."""
    if not candidates:
        return set()
    left = set(candidates)
    older = Version.objects.filter(store__in=stores, created_at__lt=began)
    for _, found in _lines_among(candidates, set(older.values_list("text_id", flat=True))):
        left -= found
        if not left:
            break
    return left
