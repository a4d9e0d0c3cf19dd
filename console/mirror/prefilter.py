"""Turns a matcher's keys into conditions on search forms. The matcher then confirms each hit."""

import operator
from collections.abc import Iterable
from functools import reduce

from django.db.models import Q

from console.crew import batches
from console.models import Text
from console.text.matching import Matcher

# Any part of a key is a key too, and databases limit a pattern's length.
_KEY_CHARS = 60


def may_match(matcher: Matcher, *columns: str) -> Q:
    """True where one of the columns holds the keys. Empty, and so always true, if there are none."""
    if not all(matcher.keys):
        return Q()
    options = [
        Q(*((f"{column}__contains", key[:_KEY_CHARS]) for key in keys))
        for column in columns
        for keys in matcher.keys
    ]
    return reduce(operator.or_, options)


def every_part(matcher: Matcher, *columns: str) -> Q:
    return reduce(operator.and_, (may_match(part, *columns) for part in matcher.parts))


def any_part(matcher: Matcher, column: str) -> Q:
    parts = [may_match(part, column) for part in matcher.parts]
    return reduce(operator.or_, parts) if all(parts) else Q()


def contents(text_ids: Iterable[int | None]) -> dict[int, str]:
    found: dict[int, str] = {}
    for batch in batches({text_id for text_id in text_ids if text_id}):
        found.update(Text.objects.filter(id__in=batch).values_list("id", "content"))
    return found
