"""Matchers for what people type into the search box."""

import re
from collections.abc import Iterator
from itertools import groupby

from .addresses import IPV4, address_rules
from .boundaries import SYLLABIC, script
from .folding import fold, letters_of
from .matcher import AnyOf, Matcher, TermError
from .phones import MIN_DIGITS, is_date, number_rules
from .rule import Rule
from .words import UNMISTAKABLE, Symbols, Words, joints_of, shape_of

MAX_QUERY_LENGTH = 8000
MAX_WORDS = 32
_QUOTES = '"“”„＂'
_OPENING = f"'‘¿¡{_QUOTES}"
_CLOSING = f".,;:!?'’。，、{_QUOTES}"
_PHRASE = re.compile(f"(?<![0-9A-Za-z])[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]")
_PHRASE_OR_OR = re.compile(rf"{_PHRASE.pattern}|(?<=\s)(?P<operator>OR)(?=\s)")
_DIGIT_GROUP = re.compile(r"\+|[+(]*[0-9][0-9()./-]*|-")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")


def for_search(query: str, whole_words: bool = False) -> Matcher:
    """Matches texts that hold every word and every quoted phrase of the query, or of one side of `OR`."""
    if len(query) > MAX_QUERY_LENGTH:
        raise TermError(f"This search is too long. Use at most {MAX_QUERY_LENGTH:,} characters.")
    if not query.strip():
        raise TermError("Enter something to search for.")
    sides = [list(dict.fromkeys(_terms(side))) or [side] for side in split_at_or(query)]
    if sum(map(len, sides)) > MAX_WORDS:
        raise TermError(f"This search has more than {MAX_WORDS} words. Use fewer, or put them in quotes.")
    matchers = [Matcher([_rules(term, whole_words) for term in terms], needs_all=True) for terms in sides]
    if len(matchers) == 1:
        return matchers[0]
    return AnyOf(matchers)


def split_at_or(query: str) -> list[str]:
    """The searches that `OR` joins. In quotes, or at either end, it is a word like any other."""
    query = query.strip()
    sides = []
    start = 0
    for found in _PHRASE_OR_OR.finditer(query):
        if found["operator"]:
            sides.append(query[start : found.start()].strip())
            start = found.end()
    sides.append(query[start:].strip())
    return [side for side in sides if side]


def _terms(query: str) -> Iterator[str]:
    for index, piece in enumerate(_PHRASE.split(query)):
        if index % 2:
            # Every second piece stood in quotes.
            terms = [piece.strip()]
        else:
            terms = _join_numbers([_unpunctuated(word) for word in piece.split()])
        yield from (term for term in terms if fold(term).strip())


def _unpunctuated(word: str) -> str:
    """Drops stray quotes, and the punctuation of the sentence that the word was copied from."""
    word = word.strip(_QUOTES)
    if not letters_of(word) or address_rules(word):
        return word
    # The brackets in `(202)` and `main()` belong to the word.
    if _DIGIT_GROUP.fullmatch(word) or "(" in word[1:]:
        return word.lstrip(_OPENING).rstrip(_CLOSING)
    return word.lstrip(f"({_OPENING}").rstrip(f"){_CLOSING}")


def _join_numbers(words: list[str]) -> list[str]:
    joined: list[str] = []
    for is_numeric, group in groupby(words, _is_digit_group):
        run = list(group)
        if is_numeric and _is_one_number(run):
            joined.append(" ".join(run))
        else:
            joined += run
    return joined


def _is_one_number(groups: list[str]) -> bool:
    *earlier, last = (len(letters_of(group)) for group in groups)
    has_prefix = groups[0].startswith(("+", "0", "(", "＋"))
    if any(length >= MIN_DIGITS for length in earlier) or (last > 8 and not has_prefix):
        return False
    return not all(map(_YEAR.fullmatch, groups)) and bool(number_rules(" ".join(groups), whole=False))


def _is_digit_group(word: str) -> bool:
    word = fold(word)
    return bool(_DIGIT_GROUP.fullmatch(word)) and not is_date(word) and not IPV4.fullmatch(word)


def _rules(term: str, whole: bool) -> list[Rule]:
    if not letters_of(term):
        return [Symbols("", term)]
    addresses = address_rules(term)
    if addresses and whole:
        return addresses
    if addresses:
        return [*addresses, _words(term, whole, needs_gaps=True)]
    return number_rules(term, whole) or [_words(term, whole, _needs_punctuation(term))]


def _needs_punctuation(term: str) -> bool:
    """Whether the term without its punctuation is something else, as `a_b` and `10.0.1` are."""
    letters = letters_of(term)
    if script(letters[0]) in SYLLABIC:
        return False
    return len(letters) < 5 or (len(letters) < UNMISTAKABLE and letters.isdecimal() and "." in term)


def _words(term: str, whole: bool, needs_gaps: bool) -> Words:
    shape = shape_of(term)
    needs_gaps = needs_gaps and bool(shape.gaps)
    return Words(shape.letters, shape, joints_of(term), whole, needs_gaps=needs_gaps, needs_edges=True)
