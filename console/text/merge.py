"""A line-based three-way merge that gives up rather than guess."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from console.text.align import Change, align, join
from console.text.tokens import body, ending, split_lines


class _Edit(NamedTuple):
    """`lines` take the place of `base[start:end]`."""

    start: int
    end: int
    lines: tuple[str, ...]


def merge(base: str, ours: str, theirs: str) -> str | None:
    """`base` with both sides' changes, or None if they conflict. Changes to adjacent lines merge.

    `merge(after, before, current)` takes the change from `before` to `after` out of `current`.
    """
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    texts = [split_lines(text) for text in (base, ours, theirs)]
    open_ended = _is_open_ended(*texts)
    _close_last_lines(texts)
    lines = _merge_lines(*texts)
    if lines is None:
        return None
    if lines and open_ended:
        lines[-1] = body(lines[-1])
    merged = "".join(lines)
    # Joining can lose a line: a blank last one, or an LF that lands after a CR.
    if split_lines(merged) != lines:
        return None
    return merged


def _is_open_ended(base: list[str], ours: list[str], theirs: list[str]) -> bool:
    """Whether the result lacks a final newline, which merges apart from the last line's text."""
    was = bool(base) and not ending(base[-1])
    changed = any(lines and was == bool(ending(lines[-1])) for lines in (ours, theirs))
    return was != changed


def _close_last_lines(texts: Sequence[list[str]]) -> None:
    """Gives each last line an ending, so that appending to a text does not count as editing that line."""
    for lines in texts:
        if lines and not ending(lines[-1]):
            last = lines[-1]
            same = (line for other in texts for line in reversed(other) if body(line) == last)
            near = (line for other in (lines, *texts) for line in reversed(other[-2:]))
            lines[-1] += next(filter(None, map(ending, (*same, *near))), "\n")


def _merge_lines(base: list[str], ours: list[str], theirs: list[str]) -> list[str] | None:
    # Among repeated lines a change could sit in several places. So merge twice, with every change as
    # late and as early as it can be, and accept the result only if both agree.
    sides = [(lines, align(base, lines)) for lines in (ours, theirs)]
    latest = _apply(base, {edit for lines, changes in sides for edit in _latest(base, lines, changes)})
    earliest = _apply(base, {edit for lines, changes in sides for edit in _earliest(base, lines, changes)})
    if latest is None or latest != earliest or not _counts_agree(base, ours, theirs, latest):
        return None
    return latest


def _latest(base: list[str], side: list[str], changes: Sequence[Change]) -> list[_Edit]:
    """Slides each insertion and deletion as far down as gives the same text."""
    slid: list[Change] = []
    for at, change in enumerate(changes):
        if slid and slid[-1].old_end == change.old_start:
            change = join(slid.pop(), change)
        limit = changes[at + 1].old_start if at + 1 < len(changes) else len(base)
        slid.append(_slide(base, side, change, limit))
    return [_Edit(c.old_start, c.old_end, tuple(side[c.new_start : c.new_end])) for c in slid]


def _slide(base: list[str], side: list[str], change: Change, limit: int) -> Change:
    old_start, old_end, new_start, new_end = change
    if old_start < old_end and new_start < new_end:
        return change
    steps = 0
    while old_end + steps < limit and base[old_start + steps] == side[new_start + steps]:
        steps += 1
    return Change(*(place + steps for place in change))


def _earliest(base: list[str], side: list[str], changes: Sequence[Change]) -> list[_Edit]:
    old = len(base)
    new = len(side)
    mirrored = [
        Change(old - c.old_end, old - c.old_start, new - c.new_end, new - c.new_start) for c in changes
    ]
    edits = _latest(base[::-1], side[::-1], mirrored[::-1])
    return [_Edit(old - edit.end, old - edit.start, edit.lines[::-1]) for edit in edits]


def _apply(base: list[str], edits: set[_Edit]) -> list[str] | None:
    ordered = sorted(edits)
    if any(_clash(first, second) for first, second in pairwise(ordered)):
        return None
    merged: list[str] = []
    done = 0
    for edit in ordered:
        merged += [*base[done : edit.start], *edit.lines]
        done = edit.end
    return merged + base[done:]


def _clash(first: _Edit, second: _Edit) -> bool:
    if first.end != second.start:
        return first.end > second.start
    both_insert_here = first.start == second.end
    both_add_a_line = any(line.strip() for line in set(first.lines) & set(second.lines))
    return both_insert_here or both_add_a_line


def _counts_agree(*texts: list[str]) -> bool:
    """Whether each line occurs as often as it should. It does not if both sides moved or removed it."""
    base, ours, theirs, merged = map(Counter, texts)
    return all(
        merged[line] == ours[line] + theirs[line] - count
        for line, count in base.items()
        if line.strip() and count in (ours[line], theirs[line])
    )
