"""The audit log: who did what. Rows hold ids and fixed words, never text, paths or names."""

from collections.abc import Iterable

from django.utils import timezone

from console.models import AuditEvent

# The actor of a failed sign-in.
ANONYMOUS = "anonymous:"
# The action of a row for a memory that was shown in a list.
SHOWN = "shown"


def record(
    actor: str,
    action: str,
    *,
    outcome: str = "done",
    store_id: str = "",
    memory_id: str = "",
    version_id: str = "",
    target: str = "",
    plan_id: str = "",
    reference: str = "",
    request_id: str = "",
    step_id: int | None = None,
    detail: str = "",
) -> None:
    """`target` is any other id: a session, dream, erasure or user. `detail` is a fixed word."""
    AuditEvent.objects.create(
        actor=actor,
        action=action,
        outcome=outcome,
        store_id=store_id,
        memory_id=memory_id,
        version_id=version_id,
        target=target,
        plan_id=plan_id,
        reference=reference,
        request_id=request_id,
        step_id=step_id,
        detail=detail,
    )


def record_shown(
    actor: str, memories: Iterable[tuple[str, str]], *, where: str, plan_id: str = "", target: str = ""
) -> None:
    """Records each (store id, memory id) whose text a list showed. `where` is a fixed word or two."""
    shared = {"at": timezone.now(), "actor": actor, "plan_id": plan_id, "target": target, "detail": where}
    rows = [
        AuditEvent(action=SHOWN, outcome="done", store_id=store_id, memory_id=memory_id, **shared)
        for store_id, memory_id in dict.fromkeys(memories)
        if memory_id
    ]
    AuditEvent.objects.bulk_create(rows, batch_size=500)
