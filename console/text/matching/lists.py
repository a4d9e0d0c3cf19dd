"""Tells two items of a list from one line that wraps."""

import re

from .labels import NAME_PARTS, Label, label_of

# An indented star is also the margin of a comment.
_NEXT_ITEM = re.compile(r"\n((?:[ \t>]*[-+•]|\*) )")
_DIFF = re.compile(r"^(?:@@ |```diff)", re.MULTILINE)
_REACH = 4000


def crosses_items(text: str, start: int, end: int) -> bool:
    """Whether the span begins in one item and ends in the next. In doubt it does not, so no trace is lost."""
    following = _NEXT_ITEM.search(text, start, end)
    if not following:
        return False
    earlier, _, line = text[max(0, start - _REACH) : start].rpartition("\n")
    if not line.startswith(following[1]):
        return False
    # A diff marks each line of a wrapped sentence, and a list under `name:` holds the parts of one.
    heading = earlier.rpartition("\n")[2].strip(" \t\r-")
    return not _DIFF.search(earlier) and label_of(heading) not in (Label.NAME, *NAME_PARTS)
