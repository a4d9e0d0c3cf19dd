"""Which sessions have been undone."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from console.models import Leftover, Plan, Step


def plans_of(session_ids: Collection[str]) -> dict[str, Plan]:
    """By session id, the latest undo that changed something. Its `partly` says whether it left anything."""
    changed = Exists(Step.objects.filter(plan=OuterRef("id"), state=Step.State.DONE))
    ended = Plan.objects.filter(changed, kind="undo_session", state=Plan.State.ENDED)
    plans = ended.annotate(
        session_id=Cast(KT("facts__session_id"), TextField()),
        partly=Exists(Leftover.objects.filter(plan=OuterRef("id"))),
    )
    return {plan.session_id: plan for plan in plans.filter(session_id__in=session_ids).order_by("created_at")}
