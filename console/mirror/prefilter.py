"""Turns a matcher's keys into conditions on search forms. The matcher then confirms each hit."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from os.path import commonprefix
from typing import Any, NamedTuple

from django.db.models import Lookup, Max, Q

from console.models import ContentIndex, Text
from console.models.fields import ExactText, to_bytes
from console.text.matching import Matcher, search_form
from console.thread_pool import batches

# Any part of a key is a key too, and databases limit a pattern's length.
_KEY_CHARS = 60
_SHORTEST_ENDING = 3
_WORTH_JOINING = 6
_WORTH_HALVING = 40_000
# Letters of English text, from rare to common.
_BY_FREQUENCY = "zqxjkvbpygfwmucldrhsnioate"


class Columns(NamedTuple):
    """Where a table has a search form, and the symbols that go with it."""

    form: str
    symbols: str = ""


STORE = Columns("form")
INDEX = Columns("form", "symbols")
VERSION = (
    Columns("content_index__form", "content_index__symbols"),
    Columns("path_index__form", "path_index__symbols"),
)


@ExactText.register_lookup
class HoldsBytes(Lookup):
    lookup_name = "holds_bytes"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, params = self.process_lhs(compiler, connection)
        if connection.vendor == "postgresql":
            return f"POSITION(%s IN {column}) > 0", [self.rhs, *params]
        return f"INSTR({column}, %s) > 0", [*params, self.rhs]


def any_of(conditions: Iterable[Q]) -> Q:
    """Unlike `|`, this takes an empty condition to be always true."""
    options = list(conditions)
    if not all(options):
        return Q()
    return reduce(operator.or_, options, Q(pk__in=[]))


def may_hold(alternatives: Sequence[Sequence[str]], *columns: str) -> Q:
    """True where one of the columns holds the keys. Empty, and so always true, if there are none."""
    if not all(alternatives):
        return Q()
    return any_of(_holds(column, _cheapest_first(keys)) for column in columns for keys in alternatives)


def by_common_endings(alternatives: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    """Fewer keys that let at least as much pass: those that end alike, as a name does after each title."""
    groups: dict[str, list[Sequence[str]]] = defaultdict(list)
    for keys in alternatives:
        groups[keys[-1][-_SHORTEST_ENDING:]].append(keys)
    fewer: list[Sequence[str]] = []
    for group in groups.values():
        if len(group) < _WORTH_JOINING:
            fewer += group
        else:
            fewer.append([commonprefix([keys[-1][::-1] for keys in group])[::-1]])
    return fewer


def _holds(column: str, keys: Iterable[str]) -> Q:
    return Q(*((f"{column}__contains", key) for key in keys))


def _cost(key: str) -> int:
    """`LIKE` stops at every occurrence of a pattern's first letter, so a common one is six times slower."""
    return _BY_FREQUENCY.find(key[0])


def _cheapest_ending(key: str) -> str:
    starts = range(max(1, len(key) - _SHORTEST_ENDING + 1))
    return min((key[start:] for start in starts), key=_cost)


def _cheapest_first(keys: Iterable[str]) -> list[str]:
    """The keys, after the ending of one that is quickest to rule out."""
    cut = [key[:_KEY_CHARS] for key in keys]
    quickest = min(map(_cheapest_ending, cut), key=_cost)
    return list(dict.fromkeys([quickest, *cut]))


def for_search(matcher: Matcher, *places: Columns) -> Q:
    """True where the places between them may hold every word on one side of an `OR`."""
    return any_of(every_part(side.parts, *places) for side in matcher.alternatives)


def every_part(parts: Iterable[Matcher], *places: Columns) -> Q:
    """Words are enough to narrow a search, so symbols count only without any."""
    parts = list(parts)
    words = sorted((part for part in parts if all(part.keys)), key=_part_cost)
    if words:
        return Q(*(may_hold(part.keys, *(place.form for place in places)) for part in words))
    return any_of(_may_hold_symbols(parts[0], place) for place in places)


def _part_cost(part: Matcher) -> int:
    return sum(_cost(_cheapest_first(keys)[0]) + 1 for keys in part.keys)


def _may_hold_symbols(part: Matcher, place: Columns) -> Q:
    if not place.symbols:
        return Q()
    symbols = part.rules[0].symbols[:_KEY_CHARS]
    return Q(*((f"{place.symbols}__holds_bytes", to_bytes(symbol)) for symbol in symbols))


def exactly(text: str, column: str) -> Q:
    """True where the search form in that column may come from something that holds this very text."""
    letters = search_form(text).partition(" ")[0]
    if not letters:
        return Q()
    return _holds(column, _cheapest_first([letters]))


def typed_words(typed: str, column: str) -> Q:
    """For a list's filter: the row's `form` holds every word, or its `column` one that is only symbols."""
    found = Q()
    for word in typed.replace("\0", " ").split()[:20]:
        if letters := search_form(word).partition(" ")[0]:
            found &= _holds("form", [letters])
        else:
            found &= _holds(column, [word])
    return found


def last_text_id() -> int:
    """It also tells about how many texts there are."""
    last: int = ContentIndex.objects.aggregate(last=Max("text_id", default=0))["last"]
    return last


def halves(first_id: int, last_id: int) -> list[Q]:
    """Splits a long scan for two threads. Between them the conditions pass every text, the earlier first."""
    if last_id - first_id <= _WORTH_HALVING:
        return [Q()]
    middle = (first_id + last_id) // 2
    return [Q(text_id__lt=middle), Q(text_id__gte=middle)]


def contents(text_ids: Iterable[int | None]) -> dict[int, str]:
    found: dict[int, str] = {}
    for batch in batches({text_id for text_id in text_ids if text_id}):
        found.update(Text.objects.filter(id__in=batch).values_list("id", "content"))
    return found
