"""A memory that was edited by hand in a preview, and may have been written to since."""

from django.db.models import Q

from console.api import limits
from console.erasure.replanning import EDIT_LOST
from console.models import Erasure, Match, Memory, Step, Version
from console.text.merge import merge


def merged(match: Match, text: str) -> str | None:
    """The text with the edit. None if a later write clashes with it, or a redaction has wiped it."""
    base = Version.objects.filter(id=match.head_id).first()
    if match.content is None or base is None or base.content is None:
        return None
    result = merge(base.content, match.content, text)
    if result is None or len(result.encode(errors="replace")) > limits.CONTENT_BYTES:
        return None
    return result


def lost_before(case: Erasure) -> list[str]:
    """The memories whose edit was lost by the earlier case, or by this one since its first preview."""
    earlier = case.follows if case.facts["previews"] == 1 else case
    if earlier is None:
        return []
    its_own = earlier.steps.filter(code=EDIT_LOST).values_list("memory_id", flat=True)
    lost = Memory.objects.filter(id__in=[*its_own, *earlier.edits_left_to_a_person])
    if case.scope:
        lost = lost.filter(store_id__in=case.scope)
    return list(lost.filter(deleted_at=None).values_list("id", flat=True))


def is_unsaved(match: Match) -> bool:
    """Whether there is an edit that has yet to reach the memory."""
    if match.choice != Match.Choice.EDIT:
        return False
    edited_at = Version.objects.filter(id=match.head_id).values("created_at")
    since = Version.objects.filter(memory_id=match.memory_id, created_at__gte=edited_at).values("id")
    written = Q(action=Step.Action.UPDATE, state=Step.State.DONE, base_id__in=since)
    # A case redacts only once the head is as it wants it, which may have needed no write.
    passed = Q(action=Step.Action.REDACT, version_id=match.head_id, plan__erasures=match.erasure)
    return not match.erasure.steps.filter(written | passed, memory_id=match.memory_id).exists()
