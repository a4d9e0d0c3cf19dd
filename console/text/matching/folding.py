"""Reduces text to what matching compares: no case, accents, width or invisible characters.

Search forms are stored, so a change to the folding means that they must be rebuilt.
"""

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from itertools import accumulate, filterfalse

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_ASCII = bytes(range(128))
_FEW = 16
_ASCII_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_ASCII_LETTERS = bytes(code for code in range(128) if chr(code).isalnum())
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_MASK = bytes(ord("x" if chr(code).isalnum() else " ") for code in range(256))
_STROKED = re.compile(r"LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH .*| BAR)?")

# Marks that writers add or leave out at will. The others, such as Indic vowel signs, make another word.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f\u0483-\u0489"  # accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4"  # Arabic vowels
    "\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # variation selectors
)
_FILLERS = re.compile("[\u0640\u115f\u1160\u17b4\u17b5\u3164\uffa0\U000e0000-\U000e007f]")
_SAME = {
    "æ": "ae",
    "œ": "oe",
    "ð": "d",
    "þ": "th",
    **dict.fromkeys("йЙ", "й"),  # a letter of its own, not an accented one
    **dict.fromkeys("\u06cc\u0649", "\u064a"),  # yeh
    "\u06a9": "\u0643",  # kaf
    "\u0671": "\u0627",  # alef
    **dict.fromkeys("‘’‚‛′´ʹʻʼʽʾʿ", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    "\u2212": "-",
    **dict.fromkeys("\x85\u2028", "\n"),
    "\u2029": "\n\n",
    # Decomposed, these signs would lengthen the word that they follow.
    **{sign: sign for sign in "™℠№"},
}


class _Table(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        if len(self) > 50_000:
            self.clear()
        self[code] = converted = self._convert(chr(code))
        return converted


def is_letter(char: str) -> bool:
    """Whether a folded character belongs to a word: a letter, a digit or a mark."""
    category = unicodedata.category(char)
    return category[0] in "LM" or category in ("Nd", "Nl")


def is_optional_mark(char: str) -> bool:
    return _OPTIONAL_MARKS.match(char) is not None


def _fold_char(char: str) -> str:
    if char in _SAME:
        return _SAME[char]
    if unicodedata.category(char) == "No":  # A footnote's ² is no digit of the number before it.
        return char
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", char))
    return "".join(map(_simplify, unicodedata.normalize("NFKD", bare.casefold())))


def _simplify(char: str) -> str:
    if char.isascii() or char in _SAME:
        return _SAME.get(char, char)
    category = unicodedata.category(char)
    if category == "Cf" or _FILLERS.match(char) or is_optional_mark(char):
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(char))
    if stroked := _STROKED.fullmatch(unicodedata.name(char, "")):
        return stroked[1].lower()
    return {"Pd": "-", "Zs": " "}.get(category, char)


def _symbols_in(char: str) -> str:
    folded = _fold_char(char)
    if not folded:
        return char
    return "".join(filterfalse(is_letter, folded))


_FOLDED = _Table(_fold_char)
_SYMBOLS = _Table(_symbols_in)
_LETTERS = _Table(lambda char: "".join(filter(is_letter, _fold_char(char))))
_MASKED = _Table(lambda char: "x" if is_letter(char) else " ")


def without_ascii(text: str) -> str:
    """The text's other characters. Searching these is many times faster than searching the whole text."""
    if text.isascii():
        return ""
    return text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")


def _translate_non_ascii(text: str, table: _Table) -> str:
    if text.isascii():
        return text
    chars = set(without_ascii(text))
    if len(chars) > _FEW:
        return _NON_ASCII.sub(lambda run: run[0].translate(table), text)
    # Far quicker for a few dashes and accents. The order is free, as no table changes its own output.
    for char in chars:
        text = text.replace(char, table[ord(char)])
    return text


def _lower_ascii(text: str, delete: bytes = b"") -> str:
    if "\u0306" in text:
        text = text.replace("и\u0306", "й\u0306").replace("И\u0306", "й\u0306")
    return text.encode("utf-8", "surrogatepass").translate(_LOWER, delete).decode("utf-8", "surrogatepass")


def fold(text: str) -> str:
    return _translate_non_ascii(_lower_ascii(text), _FOLDED)


def letters_of(text: str) -> str:
    """The letters of `fold(text)`, by a quicker way."""
    return _translate_non_ascii(_lower_ascii(text, _ASCII_SEPARATORS), _LETTERS)


def symbols_of(text: str) -> set[str]:
    """The characters of `fold(text)` that are not letters, and those that folding drops."""
    found: set[str] = set()
    for char in set(_lower_ascii(text, _ASCII_LETTERS)):
        found.update(_SYMBOLS[ord(char)])
    return found


def letter_mask(folded: str) -> bytes:
    """An `x` for each letter and a space for each separator."""
    return _translate_non_ascii(folded, _MASKED).encode().translate(_MASK)


def folded_ends(text: str) -> Sequence[int]:
    """For each character, the length of the folded text up to and including it."""
    if all(len(_FOLDED[ord(char)]) == 1 for char in set(without_ascii(text))):
        return range(1, len(text) + 1)
    return list(accumulate(map(len, map(_FOLDED.__getitem__, map(ord, text)))))
