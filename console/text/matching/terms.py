"""Matchers for erasure terms, and for pieces of a text."""

import re
from collections.abc import Iterable

from .addresses import address_rules
from .boundaries import SYLLABIC, script, splits_syllable
from .escapes import layers
from .folding import fold, letters_of
from .matcher import Matcher, TermError
from .pasting import terms_in, trim
from .phones import number_rules
from .rewriting import REPLACEMENTS
from .rule import Rule
from .words import Symbols, Words, joints_of, shape_of

MAX_TERMS = 200
MAX_TERM_LENGTH = 8000
_NAME_PUNCTUATION = re.compile(r"[\s.,'_/()-]*")
_ENCODED = re.compile(r"%[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}")


def for_erasure(terms: Iterable[str]) -> Matcher:
    """Matches any of the terms as whole words. Errors count lines from 1, blank ones included."""
    parts: list[list[Rule]] = []
    for number, line in enumerate(terms, start=1):
        rules = _rules_for_line(line, number)
        if rules and rules not in parts:
            parts.append(rules)
        if len(parts) > MAX_TERMS:
            raise TermError(f"Line {number} is one term too many. An erasure takes at most {MAX_TERMS}.")
    if not parts:
        raise TermError("Enter at least one term.")
    return Matcher(parts)


def for_pieces(pieces: Iterable[str]) -> Matcher:
    """Matches any of the pieces, however short or long. Blank ones match nothing."""
    return Matcher([_rules(piece) for piece in dict.fromkeys(map(str.strip, pieces)) if piece])


def _rules_for_line(line: str, number: int) -> list[Rule]:
    if len(line.strip()) > MAX_TERM_LENGTH:
        raise TermError(f"Line {number} is too long. A term has at most {MAX_TERM_LENGTH:,} characters.")
    line = trim(line) or trim(layers(line)[-1].text)  # Hidden text stands for what it spells.
    if not line:
        return []
    terms = terms_in(line)
    terms += [layers(term)[-1].text for term in terms if _ENCODED.search(term)]
    rules = [rule for term in terms if _is_long_enough(term) for rule in _rules(term)]
    if not rules:
        raise TermError(
            f"Line {number} is too short to erase safely. "
            "Use at least 3 letters, 4 digits, or 2 Chinese, Japanese or Korean characters."
        )
    if Matcher([rules]).matches(*(f"{replacement} {replacement}" for replacement in REPLACEMENTS)):
        raise TermError(f"Line {number} would match the marker that is left in place of a removed term.")
    return rules


def _is_long_enough(term: str) -> bool:
    letters, characters = letters_of(term), "".join(fold(term).split())
    if len(characters) >= 6 and len(set(characters) - set(".,'\"_/()-")) >= 5:
        return True
    if letters.isdecimal():
        return len(letters) >= 4
    syllables = [char for index, char in enumerate(letters) if not splits_syllable(letters, index)]
    return len(syllables) >= (2 if all(script(char) in SYLLABIC for char in syllables) else 3)


def _rules(term: str) -> list[Rule]:
    if not letters_of(term):
        return [Symbols("", term)]
    return address_rules(term) or number_rules(term, whole=True) or [_words(term)]


def _words(term: str) -> Words:
    shape = shape_of(term)
    letters = shape.letters
    # Without its punctuation, `p@ss` or `@ann` would be an everyday word.
    has_symbols = not all(map(_NAME_PUNCTUATION.fullmatch, shape.gaps.values()))
    needs_gaps = len(letters) < 3 and script(letters[0]) not in SYLLABIC or len(letters) < 6 and has_symbols
    is_one_word = not shape.gaps and len(letters) < 20 and (letters.isalpha() or letters.isdecimal())
    return Words(
        letters,
        shape,
        joints_of(term),
        whole=True,
        needs_gaps=needs_gaps,
        needs_edges=needs_gaps or is_one_word,
    )
