"""What other features may use."""

from collections.abc import Sequence

from django.db.models import TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from console.memories.planners import delete, edit, roll_back
from console.models import Memory, Step, Version

__all__ = ["delete", "edit", "roll_back", "successors"]


def successors(store_id: str, deleted: Sequence[Memory]) -> dict[str, Memory]:
    """For each of these that the console brought back, by its id, the live memory that it became."""
    versions = Version.objects.filter(memory_id__in=[memory.id for memory in deleted])
    created = Step.objects.filter(store_id=store_id, action=Step.Action.CREATE, state=Step.State.DONE)
    steps = created.annotate(source_id=Cast(KT("source_ids__0"), TextField())).filter(
        source_id__in=versions.values("id")
    )
    made = list(steps.order_by("id").values_list("source_id", "result_id"))
    sources = Version.objects.in_bulk([source_id for source_id, _ in made])
    live = Memory.objects.filter(deleted_at=None).in_bulk([result_id for _, result_id in made])
    return {
        sources[source_id].memory_id: live[result_id]
        for source_id, result_id in made
        if source_id in sources and result_id in live
    }
