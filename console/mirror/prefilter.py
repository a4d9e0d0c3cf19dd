"""Turns a matcher's keys into conditions on search forms. The matcher then confirms each hit."""

import operator
from collections.abc import Iterable
from functools import reduce

from django.db.models import Q

from console.models import Text
from console.text.matching import Matcher, search_form
from console.thread_pool import batches

# Any part of a key is a key too, and databases limit a pattern's length.
_KEY_CHARS = 60
_SHORTEST_ENDING = 3
# Letters of English text, from rare to common.
_BY_FREQUENCY = "zqxjkvbpygfwmucldrhsnioate"


def may_match(matcher: Matcher, *columns: str) -> Q:
    """True where one of the columns holds the keys. Empty, and so always true, if there are none."""
    if not all(matcher.keys):
        return Q()
    options = [
        Q(*((f"{column}__contains", key) for key in _cheapest_first(keys)))
        for column in columns
        for keys in matcher.keys
    ]
    return reduce(operator.or_, options, Q(pk__in=[]))


def _cost(key: str) -> int:
    """`LIKE` stops at every occurrence of a pattern's first letter, so a common one is six times slower."""
    return _BY_FREQUENCY.find(key[0])


def _cheapest_ending(key: str) -> str:
    return min((key[start:] for start in range(max(1, len(key) - _SHORTEST_ENDING + 1))), key=_cost)


def _cheapest_first(keys: Iterable[str]) -> list[str]:
    """The keys, after the ending of one that is quickest to rule out."""
    cut = [key[:_KEY_CHARS] for key in keys]
    return list(dict.fromkeys([min(map(_cheapest_ending, cut), key=_cost), *cut]))


def every_part(parts: Iterable[Matcher], *columns: str) -> Q:
    def cost(part: Matcher) -> int:
        return sum(_cost(_cheapest_first(keys)[0]) + 1 for keys in part.keys if keys)

    return reduce(operator.and_, (may_match(part, *columns) for part in sorted(parts, key=cost)))


def typed_words(typed: str, column: str) -> Q:
    """For a list's filter: the row's `form` holds every word, or its `column` one that is only symbols."""
    words = {word: search_form(word).partition(" ")[0] for word in typed.replace("\0", " ").split()[:20]}
    return Q(
        *(("form__contains", form) if form else (f"{column}__contains", word) for word, form in words.items())
    )


def contents(text_ids: Iterable[int | None]) -> dict[int, str]:
    found: dict[int, str] = {}
    for batch in batches({text_id for text_id in text_ids if text_id}):
        found.update(Text.objects.filter(id__in=batch).values_list("id", "content"))
    return found
