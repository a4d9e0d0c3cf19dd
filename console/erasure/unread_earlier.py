"""Where the unfinished case before this one could not search, so that other terms cannot make it look done.

Its terms are wiped, so only its watch can tell whether one of them is still there.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from console.erasure import leftovers, subjects, watching
from console.erasure.reading import SESSIONS_UNREAD, Reading
from console.erasure.receipts import PURGE_UNFINISHED
from console.erasure.results import Result
from console.models import Erasure, Version

OVERLOOKED = (
    "The earlier erasure could not search everywhere. Something that it looked for is still there, "
    "and what was given now does not match it."
)
UNCONFIRMED = (
    "The earlier erasure could not search everywhere, and without its watch the console cannot tell "
    "whether the same was given now. So that one stays unfinished until it is dismissed."
)


@dataclass(frozen=True)
class Outcome:
    problem: str = ""
    caveat: str = ""


def check(case: Erasure, read: Reading) -> Outcome:
    """Call it before the case's watch is renewed."""
    if not (case.follows and leftovers.is_unfinished(case.follows) and leftovers.covers(case, case.follows)):
        return Outcome()
    by_watch: dict[Erasure, list[Result]] = {}
    for earlier, results in _with_gaps(case.follows):
        if leftovers.outlived_its_watch(earlier):
            return Outcome(caveat=UNCONFIRMED)
        by_watch.setdefault(watching.first_case(earlier), []).extend(results)
    if case.facts.get("recalled"):
        by_watch.pop(watching.first_case(case), None)
    found = [watching.still_there(first, _unsearched(results), read) for first, results in by_watch.items()]
    subject = subjects.of(case)
    others = {term for terms in found for term in terms or ()} - set(subject.terms())
    if not all(subject.matcher().matches(term) for term in others):
        return Outcome(problem=OVERLOOKED)
    return Outcome(caveat=UNCONFIRMED if None in found else "")


def _with_gaps(case: Erasure | None) -> Iterator[tuple[Erasure, list[Result]]]:
    """The case and those before it, back to one that searched everywhere, with the results that did not."""
    while case and case.receipt:
        results = [each for each in [case.receipt, *case.receipt["checks"]] if _has_gap(each)]
        if not results:
            return
        yield case, results
        case = case.follows


def _has_gap(result: Result) -> bool:
    return bool(result["unread_stores"] or set(result["problems"]) - {PURGE_UNFINISHED})


def _unsearched(results: list[Result]) -> QuerySet[Version]:
    of_no_store = (PURGE_UNFINISHED, OVERLOOKED, SESSIONS_UNREAD)
    if any(not problem.startswith(of_no_store) for result in results for problem in result["problems"]):
        return Version.objects.all()
    store_ids = {item["store_id"] for result in results for item in result["unread_stores"]}
    return Version.objects.filter(store_id__in=store_ids)
