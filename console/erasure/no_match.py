"""A typing error matches nothing, and so does something that was never held.

The receipt is true either way. But nobody has seen a command's preview, so its case stays in sight.
"""

from console.erasure import leftovers, watching
from console.erasure.subject import Scan
from console.models import Erasure
from console.watch import services as watch

REASON = "Something matched nothing. Erase again if it was mistyped, or dismiss this if it is not held."


def needs_confirming(scan: Scan) -> bool:
    """Call it once the case has its receipt, and before its terms are wiped."""
    case = scan.case
    assert case.receipt
    flags = case.facts.get("flags")
    if flags is None or flags.get("may_be_absent") or case.receipt["status"] != "complete":
        return False
    same = Erasure.objects.filter(type=case.type, reference=case.reference, state=Erasure.State.FINISHED)
    unexplained = scan.may_be_mistyped(case.receipt["hits"])
    for earlier in same:
        for position in _explained_by(earlier, case, unexplained):
            del unexplained[position]
    return bool(unexplained)


def label(case: Erasure) -> str:
    """What there is to confirm."""
    assert case.receipt
    if not any(case.receipt["hits"]):
        return "Nothing matched"
    if case.is_about_person:
        return "The name matched nothing"
    return "A term matched nothing"


def _explained_by(earlier: Erasure, case: Erasure, unmatched: dict[int, list[str]]) -> list[int]:
    """The positions of what the earlier case erased, or was confirmed to have had no need to."""
    positions = list(unmatched)
    if _is_in_doubt(earlier):
        positions = [position for position in positions if _had_a_hit(earlier, case, position)]
    # Without a watch, the reference is all there is to go by.
    if not watching.is_active(earlier):
        return positions
    watched = watching.first_case(earlier)
    return [position for position in positions if watch.recognises(watched, unmatched[position])]


def _is_in_doubt(earlier: Erasure) -> bool:
    if not earlier.facts.get("needs_confirming"):
        return False
    return leftovers.is_unfinished(earlier) or earlier.follow_ups.exists()


def _had_a_hit(earlier: Erasure, case: Erasure, position: int) -> bool:
    """Its watch knows a mistyped term too, so only a term's position in the list tells them apart."""
    assert earlier.receipt and case.receipt
    hits = earlier.receipt["hits"]
    return len(hits) == len(case.receipt["hits"]) and hits[position] > 0
