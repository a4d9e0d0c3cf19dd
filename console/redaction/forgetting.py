"""An ended redaction keeps its pieces for Retry, but only those that an unredacted version still holds."""

from typing import cast

from django.db.models import QuerySet
from django.utils import timezone

from console.db.transactions import write_transaction
from console.models import Plan, Step, Version
from console.plans import typed_text
from console.redaction import aims
from console.redaction.aims import Aim
from console.text.matching import for_pieces


def forget_redacted(plans: QuerySet[Plan]) -> None:
    for check in Step.objects.filter(plan__in=plans, action=Step.Action.REPLAN).select_related("plan"):
        if typed_text.is_wiped(check):
            continue
        aim = cast(Aim, check.payload)
        still_held = _still_held(aim)
        if still_held == aim:
            continue
        with write_transaction():
            # Not if it has been wiped meanwhile.
            Step.objects.filter(id=check.id, payload=check.payload).update(payload=still_held)
            _note_what_is_known(check.plan)


def _note_what_is_known(plan: Plan) -> None:
    plan.refresh_from_db(fields=["facts"])
    if "forgot_at" not in plan.facts:
        known = Version.objects.filter(memory_id=plan.facts["memory_id"])
        plan.facts["known_ids"] = list(known.values_list("id", flat=True))
        plan.facts["forgot_at"] = timezone.now().isoformat()
        plan.save(update_fields=["facts"])


def _still_held(aim: Aim) -> Aim:
    kept = aim.copy()
    unredacted = Version.objects.filter(redacted_at=None)
    kept["hashes"] = [sha for sha in aim["hashes"] if unredacted.filter(sha=sha).exists()]
    unseen = {piece: for_pieces([piece]) for piece in aim["pieces"]}
    for version in aims.holders(aim, unredacted) if unseen else ():
        texts = (version.content or "", version.path or "")
        unseen = {piece: matcher for piece, matcher in unseen.items() if not matcher.matches(*texts)}
        if not unseen:
            break
    kept["pieces"] = [piece for piece in aim["pieces"] if piece not in unseen]
    return kept
