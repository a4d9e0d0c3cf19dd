"""Where the unfinished case before this one could not search, so that other terms cannot make it look done.

Its terms are wiped, so only its watch can tell whether one of them is still there.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from console.erasure import gaps, leftovers, subjects, watching
from console.erasure.reading import Reading
from console.erasure.results import Result
from console.models import Erasure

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
    found = [
        watching.still_there(first, gaps.unsearched(results), read) for first, results in by_watch.items()
    ]
    subject = subjects.of(case)
    others = {term for terms in found for term in terms or ()} - set(subject.terms())
    if not all(subject.matcher().matches(term) for term in others):
        return Outcome(problem=gaps.OVERLOOKED)
    return Outcome(caveat=UNCONFIRMED if None in found else "")


def _with_gaps(case: Erasure | None) -> Iterator[tuple[Erasure, list[Result]]]:
    """The case and those before it, back to one that searched everywhere, with the results that did not."""
    while case and case.receipt:
        results = [each for each in [case.receipt, *case.receipt["checks"]] if gaps.has_gap(each)]
        if not results:
            return
        yield case, results
        case = case.follows
