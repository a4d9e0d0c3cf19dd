"""Numbered rows, for source and diffs alike."""

from collections.abc import Sequence

from console.text.markup.inline import Painter, with_visible_cr
from console.text.tokens import ending

# A browser takes seconds over many more rows than this, so further lines share a row.
MAX_ROWS = 5_000
GROUP_SIZE = 100

_ENDING_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR", "": "no final newline"}
UNUSUAL_ENDINGS = frozenset({"\r\n", "\r"})


class Rows:
    def __init__(self, lines: Sequence[str], starts: Sequence[int], paint: Painter) -> None:
        self._lines = lines
        self._starts = starts
        self._paint = paint

    def html(self, first: int, stop: int, attributes: str, named: frozenset[str] = UNUSUAL_ENDINGS) -> str:
        """One row for `lines[first:stop]`, with a label after it if its ending is one of `named`."""
        last_ending = ending(self._lines[stop - 1])
        content = with_visible_cr(self._paint(self._starts[first], self._starts[stop] - len(last_ending)))
        if last_ending in named:
            content += f'<span class="eol" data-label="{_ENDING_NAMES[last_ending]}"></span>'
        if stop - first > 1:
            attributes += " data-grouped"
        # The newline makes a blank line part of a selection.
        return f'<div {attributes} data-n="{first + 1}">{content}\n</div>'
