"""Which version introduced each line."""

from collections.abc import Iterable

from console.text.align import align
from console.text.tokens import body, split_lines


def blame(texts: Iterable[str | None], start_known: bool) -> list[int | None]:
    """For each line of the last text, the index of the text that introduced it, or None if unknown.

    `texts` go oldest first, with None for one that is redacted or unavailable. `start_known` says
    that the first is the memory's creation. A change of line ending alone does not claim a line.
    """
    lines: list[str] = []
    origins: list[int | None] = []
    after_gap = not start_known
    for index, text in enumerate(texts):
        if text is None:
            after_gap = True
            continue
        previous = lines
        lines = [body(line) for line in split_lines(text)]
        author = None if after_gap else index
        origins = _carried_over(origins, previous, lines, author)
        after_gap = False
    if after_gap:
        return []
    return origins


def _carried_over(
    origins: list[int | None], old: list[str], new: list[str], author: int | None
) -> list[int | None]:
    carried: list[int | None] = []
    done = 0
    for change in align(old, new, quick=True):
        carried += origins[done : change.old_start]
        carried += [author] * (change.new_end - change.new_start)
        done = change.old_end
    return carried + origins[done:]
