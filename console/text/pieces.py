"""What a person took out in an edit, as pieces to look for in older versions."""

import re
from collections.abc import Iterator, Sequence

from console.text.align import align
from console.text.tokens import LETTER, TAG_RUN, UNSPACED, body, split_lines

_DATE = r"\d{4}-\d\d-\d\d(?![\w@-])"
_IBAN = r"[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?\b"
_HEX_ADDRESS = r"[\da-fA-F]{1,4}(?:::?[\da-fA-F]{1,4}){3,7}\b"
_GROUPED_NUMBER = (
    r"(?=(?:[ ().+-]{0,2}\d){7})(?:\+|\((?=\d{1,5}\)))?\d++"
    r"(?:(?:[ \xa0.-]|\)[ -]?| ?\((?=\d{1,5}\)))\d++){0,7}(?![\w@]|[.-]\w)"
)
_BASE64 = (
    r"(?=[a-zA-Z+/]{0,31}\d)(?=[a-z\d+/]{0,31}[A-Z])[a-zA-Z\d][a-zA-Z\d+/]{31,200}+(?![\w@-]|\.\w)={0,2}"
)
# An apostrophe joins O'Brien, but a possessive is no part of the name.
_JOINED_WORD = rf"{LETTER}++(?:(?:[-._@+%]++|['’](?!s\b)){LETTER}++)*+"
_TOKEN = re.compile(
    "|".join([_DATE, _IBAN, _HEX_ADDRESS, _GROUPED_NUMBER, _BASE64, _JOINED_WORD, f"[{UNSPACED}]", TAG_RUN])
)
_MEANINGFUL = re.compile(rf"[^\W_]|{TAG_RUN}")
_LINE_BREAK = re.compile(r"[\r\n]")


def removed_pieces(old: str, new: str) -> list[str]:
    """The distinct runs of whole words that were removed or replaced, none longer than a line.

    An address, number or key inside a longer run is also a piece by itself, because an older
    version may hold it in another sentence. A line that only moved was not removed.
    """
    old_lines = [body(line) for line in split_lines(old)]
    new_lines = [body(line) for line in split_lines(new)]
    changes = align(old_lines, new_lines, quick=True)
    gone = [old_lines[change.old_start : change.old_end] for change in changes]
    come = [new_lines[change.new_start : change.new_end] for change in changes]
    moved = set().union(*gone) & set().union(*come)
    pieces: list[str] = []
    for before, after in zip(gone, come, strict=True):
        pieces += _pieces(_text_without(before, moved), _text_without(after, moved))
    return [piece for piece in dict.fromkeys(pieces) if _MEANINGFUL.search(piece)]


def _text_without(lines: Sequence[str], unwanted: set[str]) -> str:
    return "\n".join(line for line in lines if line not in unwanted)


def _pieces(old: str, new: str) -> Iterator[str]:
    found = list(_TOKEN.finditer(old))
    old_words, new_words = [word[0] for word in found], _TOKEN.findall(new)
    for change in align(old_words, new_words, quick=True):
        removed = found[change.old_start : change.old_end]
        if not removed or _only_extended(removed, new_words[change.new_start : change.new_end]):
            continue
        for line in _by_line(removed):
            yield old[line[0].start() : line[-1].end()]
            yield from (word[0] for word in line if _is_identifier(word[0]))


def _only_extended(removed: Sequence[re.Match[str]], added: Sequence[str]) -> bool:
    return len(removed) == 1 and any(removed[0][0] in word for word in added)


def _by_line(words: Sequence[re.Match[str]]) -> Iterator[Sequence[re.Match[str]]]:
    first = 0
    for at in range(1, len(words)):
        if _LINE_BREAK.search(words[at].string, words[at - 1].end(), words[at].start()):
            yield words[first:at]
            first = at
    yield words[first:]


def _is_identifier(word: str) -> bool:
    if len(word) < 6 or re.fullmatch(_DATE, word):
        return False
    digits = sum(map(str.isdigit, word))
    mixed_case = word[1:] not in (word[1:].lower(), word[1:].upper())
    return "@" in word or digits >= 7 or (len(word) >= 12 and digits > 0) or (len(word) >= 24 and mixed_case)
