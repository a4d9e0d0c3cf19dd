"""What one memory's card shows."""

from typing import Any

from console.findings import services as findings
from console.models import Memory, Version
from console.review import marks
from console.review.item import Item
from console.web import diffs, memory_frame
from console.web.memory_frame import Frame


def load(memory: Memory) -> tuple[Item, Frame]:
    """The memory's item, after the live check of both ends of its diff."""
    while True:
        ends = [marks.position(memory).version_id, memory.head_id or ""]
        frame = memory_frame.load(memory.store_id, memory.id, *ends)
        memory = frame.memory
        item = Item(memory)
        # The check can bring to light another version to compare with, which needs its own.
        if frame.stale or item.review.version_id in ends:
            return item, frame


def comparison(item: Item, frame: Frame) -> dict[str, Any]:
    """The diff and its warnings. Empty while the current text has not been copied."""
    head = frame.head
    if head and head.content is None:
        return {}
    base = _with_text(item.base)
    last = _with_text(frame.memory.head)
    old = base
    found = None
    if head:
        found = findings.highlights_of(head, frame.order)
    else:
        # With nothing reviewed to compare, a deleted memory shows the last text that sessions could read.
        old = base or last
    target = head if item.is_new else base
    return {
        "base": base,
        "found": found,
        "last_path": last and last.path,
        "text_is_gone": not (head or old),
        "diff": diffs.diff(_text(old), _text(head), marks=found.marks if found else None),
        "can_roll_back": bool(target) and not frame.memory.store.archived_at,
    }


def _with_text(version: Version | None) -> Version | None:
    if version and version.text:
        return version
    return None


def _text(version: Version | None) -> str:
    if version is None:
        return ""
    return version.content or ""
