"""A spreadsheet takes an id for a number, and drops its leading zeros and its digits past the 15th.

What is left looks like any other id, and may be another customer's. Only the stores can show the damage.
"""

import re
from collections.abc import Collection, Iterator

from django.db.models import Q

from console.erasure.person.workspace import LocalWorkspace
from console.models import ContentIndex, PathIndex, Store, Text
from console.text import people
from console.thread_pool import batches

PROBLEM = (
    "A spreadsheet may have changed its id, as the stores hold the same id with zeros in front or with other "
    "last digits. Format the column as text and type the id again. If it is right, write # in front of it."
)
_EXACT_DIGITS = 15
_FRAGILE = re.compile(rf"(?<![0-9])(?:0[0-9]+|[0-9]{{{_EXACT_DIGITS + 1},}})")
# Up to this many numbers, the database finds their texts sooner than reading all does.
_FEW = 12


def among(numbers: Collection[str]) -> set[str]:
    """Those of the numbers that a spreadsheet would make of another id in the local copy."""
    if not numbers:
        return set()
    written = {number for text in _texts(numbers) for number in _FRAGILE.findall(text)}
    suspects = [each for each in written if each != _as_number(each) and _as_number(each) in numbers]
    # A postcode or a time can have the same digits, so it has to be written as someone's id.
    requests = [people.Request(people.Person(ids=[each]), {}) for each in suspects]
    reports = people.investigate(requests, LocalWorkspace())
    return {
        _as_number(suspect)
        for suspect, report in zip(suspects, reports, strict=True)
        if any(place.finding.verdict == people.Verdict.SURE for place in report.places())
    }


def _as_number(digits: str) -> str:
    digits = digits.lstrip("0")
    return digits[:_EXACT_DIGITS].ljust(len(digits), "0")


def _texts(numbers: Collection[str]) -> Iterator[str]:
    for store in Store.objects.iterator():
        yield from store.texts
    likely = Q()
    if len(numbers) <= _FEW:
        for number in numbers:
            likely |= Q(form__contains=number[:_EXACT_DIGITS])
    for index in (ContentIndex, PathIndex):
        for ids in batches(list(index.objects.filter(likely).values_list("text_id", flat=True)), 200):
            yield from Text.objects.filter(id__in=ids).values_list("content", flat=True)
