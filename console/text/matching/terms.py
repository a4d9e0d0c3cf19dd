"""Matchers for erasure terms, and for pieces of a text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from console.text.visible import decode_tags, hidden_runs

from .addresses import address_rules
from .boundaries import SYLLABIC, script, splits_syllable
from .escapes import layers
from .folding import fold, letters_of
from .hidden import exact_rule, exact_term, read_exact_term
from .matcher import Matcher, TermError
from .pasting import Line, read_lines
from .phones import number_rules
from .rewriting import REPLACEMENTS
from .rule import Rule
from .trimming import trim
from .values import Found
from .words import Symbols, Words, joints_of, shape_of

MAX_TERMS = 200
MAX_TERM_LENGTH = 8000
MAX_LINES = 2000
_MAX_VALUES = 4000
_SPELLED_OUT_LENGTH = len("⟨U+E0041⟩")
_NAME_PUNCTUATION = re.compile(r"[\s.,'_/()-]*")
_ENCODED = re.compile(r"%[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}")


@dataclass(frozen=True)
class Term:
    """Text read from a pasted line. Hidden characters are spelled out, so that it can be shown."""

    line: int
    text: str = field(repr=False)


@dataclass(frozen=True)
class TermList:
    """`terms[i]` is what `matcher.parts[i]` finds."""

    terms: list[Term]
    # Values such as a city or a job title, which are not looked for because other people have them too.
    left_out: list[Term]
    matcher: Matcher


def read_terms(lines: Iterable[str]) -> TermList:
    """Reads pasted lines as erasure terms. Lines count from 1, blank ones included."""
    terms: list[Term] = []
    left_out: list[Term] = []
    parts: list[list[Rule]] = []
    for term, rules in _read(lines):
        if not rules:
            left_out.append(term)
        elif rules not in parts:
            terms.append(term)
            parts.append(rules)
        if len(parts) > MAX_TERMS:
            raise TermError(f"Line {term.line} is one term too many. An erasure takes at most {MAX_TERMS}.")
    if left_out and not parts:
        raise TermError(
            f"Line {left_out[0].line} has no full name, e-mail address, phone number or id. "
            "To erase it as it is written, put it in quotes."
        )
    if not parts:
        raise TermError("Enter at least one term.")
    return TermList(terms, left_out, Matcher(parts))


def for_erasure(terms: Iterable[str]) -> Matcher:
    """Matches any term in the pasted lines, as whole words."""
    return read_terms(terms).matcher


def for_pieces(pieces: Iterable[str]) -> Matcher:
    """Matches any of the pieces, however short or long. Blank ones match nothing."""
    distinct = dict.fromkeys(piece.strip() for piece in pieces)
    return Matcher([_rules(piece) for piece in distinct if piece])


def _read(lines: Iterable[str]) -> list[tuple[Term, list[Rule]]]:
    """Each term with its rules, in the order of the lines. A value that is left out has no rules."""
    read: list[tuple[Term, list[Rule]]] = []
    visible: list[Line] = []
    for line in _numbered(lines):
        if exact := read_exact_term(line.text.strip()):
            _check_length(exact, line.number, MAX_TERM_LENGTH)
            read.append((Term(line.number, exact_term(exact)), [exact_rule(exact)]))
            continue
        _check_length(line.text.strip(), line.number, MAX_TERM_LENGTH)
        if trim(line.text):
            visible.append(line)
        elif rules := _rules_for_hidden(line.text.strip()):
            read.append((Term(line.number, exact_term(line.text.strip())), rules))
    values = list(islice(read_lines(visible), _MAX_VALUES + 1))
    if len(values) > _MAX_VALUES:
        raise TermError("This is too much to read. Paste only the columns that are needed.")
    for number, found in values:
        read.append((Term(number, found.text), _rules_for_found(found, number)))
    return sorted(read, key=lambda each: each[0].line)


def _numbered(lines: Iterable[str]) -> Iterator[Line]:
    count = 0
    for number, text in enumerate(lines, start=1):
        if not text.strip():
            continue
        count += 1
        if count > MAX_LINES:
            raise TermError(f"Line {number} is one line too many. Paste at most {MAX_LINES:,}.")
        _check_length(text, number, MAX_TERM_LENGTH * _SPELLED_OUT_LENGTH)
        yield Line(number, text.rstrip("\r\n"))


def _check_length(text: str, number: int, limit: int) -> None:
    if len(text) > limit:
        raise TermError(f"Line {number} is too long. A term has at most {MAX_TERM_LENGTH:,} characters.")


def _rules_for_hidden(text: str) -> list[Rule]:
    """A line with nothing visible stands for itself, and for what its tag characters spell."""
    message = trim(decode_tags(text))
    hidden_count = sum(end - start for start, end in hidden_runs(text))
    # One alone, such as a BOM, comes with copying and is no term.
    if hidden_count < 2 and not message:
        return []
    rules: list[Rule] = [exact_rule(text)]
    if _is_long_enough(message) and not _matches_marker(_rules(message)):
        rules += _rules(message)
    return rules


def _rules_for_found(found: Found, number: int) -> list[Rule]:
    if not found.is_term:
        return []
    spellings = list(dict.fromkeys([found.text, *found.also]))
    spellings += [layers(spelling)[-1].text for spelling in spellings if _ENCODED.search(spelling)]
    rules = [rule for spelling in spellings if _is_long_enough(spelling) for rule in _rules(spelling)]
    if not rules:
        raise TermError(
            f"Line {number} is too short to erase safely. "
            "Use at least 3 letters, 4 digits, or 2 Chinese, Japanese or Korean characters."
        )
    if _matches_marker(rules):
        raise TermError(f"Line {number} would match the marker that is left in place of a removed term.")
    return rules


def _matches_marker(rules: list[Rule]) -> bool:
    return Matcher([rules]).matches(*(f"{marker} {marker}" for marker in REPLACEMENTS))


def _is_long_enough(term: str) -> bool:
    letters = letters_of(term)
    characters = "".join(fold(term).split())
    if len(characters) >= 6 and len(set(characters) - set(".,'\"_/()-")) >= 5:
        return True
    if letters.isdecimal():
        return len(letters) >= 4
    syllables = [char for index, char in enumerate(letters) if not splits_syllable(letters, index)]
    if all(script(char) in SYLLABIC for char in syllables):
        return len(syllables) >= 2
    return len(syllables) >= 3


def _rules(term: str) -> list[Rule]:
    if not letters_of(term):
        return [Symbols("", term)]
    return address_rules(term) or number_rules(term, whole=True) or [_words(term)]


def _words(term: str) -> Words:
    shape = shape_of(term)
    letters = shape.letters
    # Without its punctuation, `p@ss` or `@ann` would be an everyday word.
    has_symbols = not all(map(_NAME_PUNCTUATION.fullmatch, shape.gaps.values()))
    is_tiny = len(letters) < 3 and script(letters[0]) not in SYLLABIC
    needs_gaps = is_tiny or (len(letters) < 6 and has_symbols)
    is_one_word = not shape.gaps and len(letters) < 20 and (letters.isalpha() or letters.isdecimal())
    return Words(
        letters,
        shape,
        joints_of(term),
        whole=True,
        needs_gaps=needs_gaps,
        needs_edges=needs_gaps or is_one_word,
    )
