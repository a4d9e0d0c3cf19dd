"""Finds where two sequences of lines or words differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

# Indel's time grows with the product of the two lengths. This product takes some 20 ms.
_QUICK_CELLS = 100_000_000
_ANCHOR_LENGTH = 24


class Change(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`. Either may be empty."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def align(old: Sequence[str], new: Sequence[str], *, quick: bool = False) -> list[Change]:
    """The fewest changes that turn `old` into `new`, in order, no two touching.

    With `quick`, very long sequences may get more changes than they need.
    """
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    old_end = len(old) - tail
    new_end = len(new) - tail
    changes = []
    old_next = new_next = head
    for old_at, new_at in _matches(old[head:old_end], new[head:new_end], head, quick):
        if old_at > old_next or new_at > new_next:
            changes.append(Change(old_next, old_at, new_next, new_at))
        old_next = old_at + 1
        new_next = new_at + 1
    if old_end > old_next or new_end > new_next:
        changes.append(Change(old_next, old_end, new_next, new_end))
    return changes


def coarsen(changes: Sequence[Change], limit: int) -> list[Change]:
    """Joins the closest neighbours until at most `limit` changes cover all the original ones."""
    if len(changes) <= limit:
        return list(changes)
    count = len(changes)
    gaps = [0, *(changes[at].old_start - changes[at - 1].old_end for at in range(1, count))]
    # Among equal gaps, cut at regular intervals so that no one change swallows the rest.
    stride = count // limit + 1
    widest = sorted(range(1, count), key=lambda at: 2 * gaps[at] + (at % stride == 0), reverse=True)
    cuts = sorted(widest[: limit - 1])
    return [join(changes[first], changes[stop - 1]) for first, stop in pairwise([0, *cuts, count])]


def join(first: Change, last: Change) -> Change:
    return Change(first.old_start, last.old_end, first.new_start, last.new_end)


def common_start(old: Sequence[str], new: Sequence[str]) -> int:
    """How many items the two sequences begin with in common."""
    for at, (before, after) in enumerate(zip(old, new, strict=False)):
        if before != after:
            return at
    return min(len(old), len(new))


def _matches(old: Sequence[str], new: Sequence[str], offset: int, quick: bool) -> Iterator[tuple[int, int]]:
    """The positions in `old` and `new` of each token that both keep, counted from `offset`."""
    # A token on one side only can match nothing, and most changed lines are such.
    shared = set(old).intersection(new)
    if not shared:
        return
    old_places = [at for at, token in enumerate(old, offset) if token in shared]
    new_places = [at for at, token in enumerate(new, offset) if token in shared]
    # rapidfuzz is several times faster on codes below 256, so the commonest tokens get those.
    ranked = (token for token, _ in Counter(old).most_common() if token in shared)
    codes = {token: chr(code) for code, token in enumerate(ranked)}
    old_codes = "".join([codes.get(token, "") for token in old])
    new_codes = "".join([codes.get(token, "") for token in new])
    whole = Change(0, len(old_codes), 0, len(new_codes))
    parts = [whole]
    if quick:
        parts = _parts(old_codes, new_codes, whole)
    for part in parts:
        edits = Indel.editops(
            old_codes[part.old_start : part.old_end], new_codes[part.new_start : part.new_end]
        )
        for block in edits.as_matching_blocks():
            old_first = part.old_start + block.a
            new_first = part.new_start + block.b
            yield from zip(
                old_places[old_first : old_first + block.size],
                new_places[new_first : new_first + block.size],
                strict=True,
            )


def _parts(old: str, new: str, part: Change) -> list[Change]:
    """Halves the work, where possible at a passage both sides have, until each part is quick."""
    old_start, old_end, new_start, new_end = part
    if (old_end - old_start) * (new_end - new_start) <= _QUICK_CELLS:
        return [part]
    old_cut = (old_start + old_end) // 2
    middle = (new_start + new_end) // 2
    anchor = old[old_cut : old_cut + _ANCHOR_LENGTH]
    found = (new.find(anchor, middle, new_end), new.rfind(anchor, new_start, middle + len(anchor)))
    new_cut = min((at for at in found if at >= 0), key=lambda at: abs(at - middle), default=middle)
    new_cut = min(new_cut, new_end)
    return [
        *_parts(old, new, Change(old_start, old_cut, new_start, new_cut)),
        *_parts(old, new, Change(old_cut, old_end, new_cut, new_end)),
    ]
