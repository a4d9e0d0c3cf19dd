"""Terms that hold characters which cannot be seen, and which folding would drop."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from console.text.visible import code_point, decode_tags, hidden_runs

from .escapes import Span
from .folding import fold, letters_of
from .reading import Reading
from .rule import Rule
from .words import occurrences

_SPELLED_OUT = re.compile(r"⟨U\+([0-9A-F]{4,6})⟩")


def exact_term(text: str) -> str:
    """Text with hidden characters as one visible line, such as `pass⟨U+200B⟩word`.

    As an erasure term, that line matches those very characters and never the plain word.
    """
    return "".join(_spelled_out(char) for char in text)


def _spelled_out(char: str) -> str:
    if char.isprintable() and fold(char) and char != "⟨":
        return char
    return f"⟨{code_point(char)}⟩"


def read_exact_term(line: str) -> str | None:
    """The text that `exact_term` wrote as this line, or None for any other line."""
    text = _SPELLED_OUT.sub(_character, line)
    if text == line or not any(hidden_runs(text)):
        return None
    return text


def _character(found: re.Match[str]) -> str:
    code = int(found[1], 16)
    if code > sys.maxunicode:
        return found[0]
    return chr(code)


@dataclass(frozen=True, repr=False)
class Exact(Rule):
    """Matches character for character, except where an emoji or a script needs the hidden ones."""

    text: str

    @property
    def keys(self) -> list[str]:
        # Without a key, as for zero-width characters alone, every text is read.
        return [key[:100] for key in _key_candidates(self.text) if key][:1]

    def spans(self, reading: Reading) -> Iterator[Span]:
        if self.text not in reading.source:
            return
        if decode_tags(self.text) and not reading.is_decoded_further:
            return
        runs = list(hidden_runs(reading.source))
        ends = [end for _, end in runs]
        for start, end in occurrences(self.text, reading.source):
            index = bisect_right(ends, start)
            if index < len(runs) and runs[index][0] < end:
                yield reading.layer.original_span(start, end)


def _key_candidates(text: str) -> Iterator[str]:
    """A search form has a text's visible letters and, once decoded, what its tag characters spell."""
    for start, end in hidden_runs(text):
        for tags in re.findall("[\U000e0020-\U000e007e]+", text[start:end]):
            yield letters_of(decode_tags(tags))
    # A breve after the text would turn a last и into й.
    yield letters_of(text).rstrip("и")


def exact_rule(text: str) -> Exact:
    return Exact("", text)
