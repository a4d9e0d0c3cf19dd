"""A diff as rows, with the changed words picked out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from console.text.align import Change, align, coarsen, join
from console.text.diff import Diff
from console.text.markup.inline import Mark, Painter, Span, layer, painter
from console.text.markup.rows import GROUP_SIZE, MAX_ROWS, UNUSUAL_ENDINGS, Rows
from console.text.tokens import ending, offsets, split_words

# Beyond these, neighbouring changes are shown as one. None is ever left out.
MAX_BLOCKS = 1_000
MAX_WORD_CHANGES = 3_000

_COARSE_NOTE = '<p class="diff-note">There are so many changes that nearby ones are shown together.</p>'
_NO_LINE = '<div class="line absent"></div>'


def diff_html(
    diff: Diff, side_by_side: bool = False, marks: Iterable[Mark] = (), context: int = 3, folds: bool = True
) -> str:
    """`marks` are offsets in the new text. Without `folds`, lines beyond `context` are left out."""
    blocks = coarsen(diff.changes, MAX_BLOCKS)
    layout = _Layout(diff, blocks, marks, paired=side_by_side, folds=folds)
    parts = []
    if len(blocks) < len(diff.changes):
        parts.append(_COARSE_NOTE)
    old_at = new_at = 0
    lead = 0
    for block in blocks:
        parts += layout.between(old_at, new_at, block.old_start - old_at, lead, context)
        parts += layout.changed(block)
        old_at = block.old_end
        new_at = block.new_end
        lead = context
    parts += layout.between(old_at, new_at, len(diff.old_lines) - old_at, lead, 0)
    classes = "diff side-by-side" if side_by_side else "diff"
    return f'<div class="{classes}">{"".join(parts)}</div>'


class _Layout:
    def __init__(
        self, diff: Diff, blocks: Sequence[Change], marks: Iterable[Mark], *, paired: bool, folds: bool
    ) -> None:
        self._folds = folds
        self._diff = diff
        self._paired = paired
        self._rows_used: Counter[str] = Counter()
        old = "".join(diff.old_lines)
        new = "".join(diff.new_lines)
        old_starts = offsets(diff.old_lines)
        new_starts = offsets(diff.new_lines)
        if len(diff.changes) > MAX_WORD_CHANGES:
            # Whole lines already use up the highlights, so comparing words would add only time.
            words = [
                _in_characters(c, old_starts, new_starts) for c in coarsen(diff.changes, MAX_WORD_CHANGES)
            ]
        else:
            words = _word_changes(old, new, [_in_characters(c, old_starts, new_starts) for c in blocks])
        deleted = _wrapping("del", [(word.old_start, word.old_end) for word in words], painter(old))
        inserted = _wrapping("ins", [(word.new_start, word.new_end) for word in words], painter(new, marks))
        self._old = Rows(diff.old_lines, old_starts, deleted)
        self._new = Rows(diff.new_lines, new_starts, inserted)

    def changed(self, block: Change) -> list[str]:
        old_start, old_end, new_start, new_end = block
        step = self._lines_per_row("changed", old_end - old_start + new_end - new_start)
        named = _endings_to_name(self._diff, block)
        old = [self._old.html(*row, 'class="line removed"', named) for row in _cut(old_start, old_end, step)]
        new = [self._new.html(*row, 'class="line added"', named) for row in _cut(new_start, new_end, step)]
        if self._paired:
            return [_pair(left, right) for left, right in zip_longest(old, new, fillvalue=_NO_LINE)]
        return old + new

    def between(self, old_start: int, new_start: int, count: int, lead: int, trail: int) -> Iterator[str]:
        """The unchanged lines between two blocks: `lead` and `trail` lines shown, and the rest folded."""
        lead = min(lead, count)
        trail = min(trail, count - lead)
        yield from self._unchanged(old_start, new_start, lead)
        yield from self._folded(old_start + lead, new_start + lead, count - lead - trail)
        yield from self._unchanged(old_start + count - trail, new_start + count - trail, trail)

    def _unchanged(self, old_start: int, new_start: int, count: int) -> Iterator[str]:
        step = self._lines_per_row("unchanged", count * (2 if self._paired else 1))
        for first, stop in _cut(0, count, step):
            row = self._new.html(new_start + first, new_start + stop, 'class="line"')
            if self._paired:
                row = _pair(self._old.html(old_start + first, old_start + stop, 'class="line"'), row)
            yield row

    def _folded(self, old_start: int, new_start: int, count: int) -> list[str]:
        if not count:
            return []
        if not self._folds:
            return ['<div class="diff-gap"></div>']
        noun = "line" if count == 1 else "lines"
        summary = f"<summary>{count:,} unchanged {noun}</summary>"
        return [
            '<details class="fold">',
            summary,
            *self._unchanged(old_start, new_start, count),
            "</details>",
        ]

    def _lines_per_row(self, kind: str, count: int) -> int:
        if self._rows_used[kind] + count > MAX_ROWS:
            return GROUP_SIZE
        self._rows_used[kind] += count
        return 1


def _cut(start: int, stop: int, step: int) -> Iterator[Span]:
    return ((first, min(first + step, stop)) for first in range(start, stop, step))


def _pair(left: str, right: str) -> str:
    return f'<div class="pair">{left}{right}</div>'


def _endings_to_name(diff: Diff, block: Change) -> frozenset[str]:
    """LF and a missing final newline get a label only where they may be what changed."""
    old = diff.old_lines[block.old_start : block.old_end]
    new = diff.new_lines[block.new_start : block.new_end]
    named = UNUSUAL_ENDINGS
    if old and new and any("\r" in line for line in old + new):
        named |= {"\n"}
    if old and new and bool(ending(old[-1])) != bool(ending(new[-1])):
        named |= {""}
    return named


def _wrapping(tag: str, spans: Sequence[Span], inner: Painter) -> Painter:
    return layer(
        [(start, end) for start, end in spans if start < end],
        inside=lambda _, start, end: f"<{tag}>{inner(start, end)}</{tag}>",
        outside=inner,
    )


def _in_characters(change: Change, old_starts: Sequence[int], new_starts: Sequence[int]) -> Change:
    old_start, old_end, new_start, new_end = change
    return Change(old_starts[old_start], old_starts[old_end], new_starts[new_start], new_starts[new_end])


def _word_changes(old: str, new: str, blocks: Sequence[Change]) -> list[Change]:
    """The changed words within each block. Blocks and results are in character offsets."""
    total = sum(block.old_end - block.old_start for block in blocks) or 1
    words: list[Change] = []
    for block in blocks:
        old_words = split_words(old[block.old_start : block.old_end])
        new_words = split_words(new[block.new_start : block.new_end])
        share = 1 + MAX_WORD_CHANGES * (block.old_end - block.old_start) // total
        changes = _as_phrases(coarsen(align(old_words, new_words, quick=True), share), old_words)
        old_starts = offsets(old_words, block.old_start)
        new_starts = offsets(new_words, block.new_start)
        words += [_in_characters(change, old_starts, new_starts) for change in changes]
    return words


def _as_phrases(changes: Sequence[Change], old_words: Sequence[str]) -> list[Change]:
    """Joins changes with only a space between them, which read better as one."""
    phrases: list[Change] = []
    for change in changes:
        if phrases and old_words[phrases[-1].old_end : change.old_start] == [" "]:
            change = join(phrases.pop(), change)
        phrases.append(change)
    return phrases
