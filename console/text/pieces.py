"""What a person took out in an edit, as pieces to look for in older versions."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from console.text import number_runs
from console.text.align import align, common_start
from console.text.matching.folding import letters_of
from console.text.matching.phones import MIN_DIGITS
from console.text.number_runs import Span
from console.text.tokens import LETTER, TAG_RUN, UNSPACED, body, split_lines

_DATE = r"(?:\d{4}-\d\d-\d\d|\d{4}/\d\d/\d\d|\d\d?/\d\d?/\d{4})(?![\w@-])"
_IBAN = r"[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?\b"
_HEX_ADDRESS = r"[\da-fA-F]{1,4}(?:::?[\da-fA-F]{1,4}){3,7}\b"
_NUMBER_RUN = f"(?P<run>{number_runs.RUN})"
# As in `Tel.202 555 0143`, where the dot would otherwise join the first digits to the word.
_ABBREVIATION = rf"[A-Za-z]{{2,5}}(?=\.{number_runs.RUN})"
_BASE64 = (
    r"(?=[a-zA-Z+/]{0,31}\d)(?=[a-z\d+/]{0,31}[A-Z])[a-zA-Z\d][a-zA-Z\d+/]{31,200}+(?![\w@-]|\.\w)={0,2}"
)
# An apostrophe joins O'Brien, but a possessive is no part of the name.
_JOINED_WORD = rf"{LETTER}++(?:(?:[-._@+%]++|['’](?!s\b)){LETTER}++)*+"
_WORD = re.compile(
    "|".join(
        [
            _DATE,
            _IBAN,
            _HEX_ADDRESS,
            _NUMBER_RUN,
            _ABBREVIATION,
            _BASE64,
            _JOINED_WORD,
            f"[{UNSPACED}]",
            TAG_RUN,
        ]
    )
)
_MEANINGFUL = re.compile(rf"[^\W_]|{TAG_RUN}")
_LINE_BREAK = re.compile(r"[\r\n]")

_Word = re.Match[str]


def removed_pieces(old: str, new: str) -> list[str]:
    """The distinct runs of whole words that were removed or replaced, none longer than a line.

    An address, number or key inside a longer run is also a piece by itself, because an older
    version may hold it in another sentence. A line that only moved was not removed.
    """
    old_lines = [body(line) for line in split_lines(old)]
    new_lines = [body(line) for line in split_lines(new)]
    changes = align(old_lines, new_lines, quick=True)
    removed = [old_lines[change.old_start : change.old_end] for change in changes]
    added = [new_lines[change.new_start : change.new_end] for change in changes]
    moved = set().union(*removed) & set().union(*added)
    pieces: list[str] = []
    for before, after in zip(removed, added, strict=True):
        pieces += _pieces(_text_without(before, moved), _text_without(after, moved))
    return [piece for piece in dict.fromkeys(pieces) if _MEANINGFUL.search(piece)]


def with_identifiers(passage: str) -> list[str]:
    """A passage that a person selected, then each address, number or key in it."""
    pieces = [passage]
    for word in _WORD.finditer(passage):
        pieces += _identifiers(word, (0, len(passage)))
    return list(dict.fromkeys(pieces))


def _text_without(lines: Sequence[str], unwanted: set[str]) -> str:
    return "\n".join(line for line in lines if line not in unwanted)


def _pieces(old: str, new: str) -> Iterator[str]:
    old_words = list(_WORD.finditer(old))
    new_words = [word[0] for word in _WORD.finditer(new)]
    for change in align([word[0] for word in old_words], new_words, quick=True):
        removed = old_words[change.old_start : change.old_end]
        added = new_words[change.new_start : change.new_end]
        if not removed or _only_extended(removed, added):
            continue
        for line in _by_line(removed):
            start, end = _removed_span(line, added)
            yield old[start:end]
            for word in line:
                yield from _identifiers(word, (start, end))


def _only_extended(removed: Sequence[_Word], added: Sequence[str]) -> bool:
    return len(removed) == 1 and any(removed[0][0] in word for word in added)


def _by_line(words: Sequence[_Word]) -> Iterator[Sequence[_Word]]:
    first = 0
    for index, (previous, word) in enumerate(pairwise(words), start=1):
        if _LINE_BREAK.search(word.string, previous.end(), word.start()):
            yield words[first:index]
            first = index
    yield words[first:]


def _removed_span(words: Sequence[_Word], added: Sequence[str]) -> Span:
    """Where the words lie, less any number at either end that only stood beside the removed one."""
    text = words[0].string
    parts = [part for word in words for part in _parts(word)]
    before = [letters_of(text[start:end]) for start, end in parts]
    after = [letters_of(part) for word in added for part in re.split(r"[\s/]", word) if letters_of(part)]
    head = common_start(before[:-1], after) if words[0]["run"] else 0
    tail = common_start(before[:0:-1], after[::-1]) if words[-1]["run"] else 0
    # Where repeated groups fit both ends, the longer match is the number that stayed.
    room = min(len(before) - 1, len(after))
    if head > tail:
        tail = min(tail, room - head)
    else:
        head = min(head, room - tail)
    span = (parts[head][0], parts[-1 - tail][1])
    if len(words) == 1 and (head or tail):
        return _with_unmasked_digits(words[0], span)
    return span


def _parts(word: _Word) -> list[Span]:
    if not word["run"]:
        return [word.span()]
    return _in_text(word, number_runs.digit_groups(word[0]))


def _known_numbers(word: _Word) -> list[Span]:
    return _in_text(word, number_runs.known_numbers(word[0]))


def _in_text(word: _Word, spans: Sequence[Span]) -> list[Span]:
    return [(word.start() + start, word.start() + end) for start, end in spans]


def _with_unmasked_digits(run: _Word, removed: Span) -> Span:
    """The whole number, if only a part of it was removed, as in `**** **** **** 1234`."""
    numbers = _known_numbers(run)
    if removed in numbers:
        return removed
    for start, end in numbers:
        if start <= removed[0] and removed[1] <= end:
            return start, end
    if not numbers and len(letters_of(run.string[removed[0] : removed[1]])) < MIN_DIGITS:
        return run.span()
    return removed


def _identifiers(word: _Word, removed: Span) -> Iterator[str]:
    """The addresses, numbers and keys in the part of a word that was removed."""
    text = word.string[max(word.start(), removed[0]) : min(word.end(), removed[1])]
    if _is_identifier(text):
        yield text
    if not word["run"]:
        return
    yield from number_runs.numbers_in(text)
    if text == word[0] or number_runs.known_numbers(text):
        return
    # What stayed may be the unmasked rest of the same number.
    for start, end in _known_numbers(word) or [word.span()]:
        if start < removed[1] and removed[0] < end:
            yield word.string[start:end]


def _is_identifier(word: str) -> bool:
    if len(word) < 6 or re.fullmatch(_DATE, word):
        return False
    digits = sum(map(str.isdigit, word))
    if "@" in word or digits >= MIN_DIGITS:
        return True
    if digits:
        return len(word) >= 12
    has_mixed_case = word[1:] not in (word[1:].lower(), word[1:].upper())
    return len(word) >= 24 and has_mixed_case
