"""A typing error matches nothing, and so does a person of whom nothing is held.

The receipt is true either way. But nobody has seen a command's preview, so its case stays in sight.
"""

from console.erasure import leftovers, subjects, watching
from console.models import Erasure
from console.watch import services as watch

REASON = "Nothing matched. Erase again if it was mistyped, or dismiss this if nothing is held."


def needs_confirming(case: Erasure) -> bool:
    """Call it once the case has its receipt, and before its terms are wiped."""
    assert case.receipt
    flags = case.facts.get("flags")
    if flags is None or flags.get("may_be_absent"):
        return False
    if case.receipt["status"] != "complete" or any(case.receipt["hits"]):
        return False
    same = Erasure.objects.filter(type=case.type, reference=case.reference, state=Erasure.State.FINISHED)
    return not any(_explains(earlier, case) for earlier in same)


def _explains(earlier: Erasure, case: Erasure) -> bool:
    """Whether the earlier case erased the same thing, or was confirmed to have had nothing to erase."""
    is_doubtful = leftovers.is_unfinished(earlier) or earlier.follow_ups.exists()
    if earlier.facts.get("needs_confirming") and is_doubtful:
        return False
    # Without a watch, the reference is all there is to go by.
    if not watching.is_active(earlier):
        return True
    return watch.recognises(watching.first_case(earlier), subjects.of(case).terms())
