"""Tells whether a "started" row has been answered by a row with the outcome."""

from django.db.models import Max, Q, QuerySet

from console.models import AuditEvent

STARTED = "started"


class Pairing:
    """Use one for a page, as it remembers what it has counted."""

    def __init__(self) -> None:
        self._open_by_count: dict[tuple[str, str], set[int]] = {}

    def without_answered_starts(self, rows: list[AuditEvent]) -> list[AuditEvent]:
        starts = [row for row in rows if row.outcome == STARTED]
        with_step = [row for row in starts if row.step_id]
        # Rows of the first release name their plan, but not their step.
        with_plan = [row for row in starts if row.plan_id and not row.step_id]
        answered = {
            *_answered_by_step(with_step),
            *_answered_by_memory([row for row in with_plan if row.memory_id]),
            *(row.id for row in with_plan if not row.memory_id and self._answered_by_count(row)),
            *(row.id for row in starts if not row.plan_id and not row.step_id and _outcome_comes_next(row)),
        }
        return [row for row in rows if row.id not in answered]

    def _answered_by_count(self, row: AuditEvent) -> bool:
        """What is being created has no id yet. Missing outcomes are taken to be the last ones."""
        key = (row.plan_id, row.action)
        if key not in self._open_by_count:
            self._open_by_count[key] = _open_by_count(*key)
        return row.id not in self._open_by_count[key]


def _outcomes() -> QuerySet[AuditEvent]:
    return AuditEvent.objects.exclude(outcome=STARTED)


def _answered_by_step(starts: list[AuditEvent]) -> list[int]:
    """Only a later outcome counts, as Retry runs the same step again."""
    outcomes = _outcomes().filter(
        plan_id__in={row.plan_id for row in starts}, step_id__in={row.step_id for row in starts}
    )
    latest = outcomes.values_list("plan_id", "step_id").annotate(last=Max("id"))
    last = {(plan_id, step_id): row_id for plan_id, step_id, row_id in latest}
    return [row.id for row in starts if last.get((row.plan_id, row.step_id), 0) > row.id]


def _answered_by_memory(starts: list[AuditEvent]) -> list[int]:
    if not starts:
        return []
    outcomes = _outcomes().filter(
        memory_id__in={row.memory_id for row in starts}, at__gte=min(row.at for row in starts)
    )
    last = {_write(row): row.id for row in outcomes.exclude(plan_id="").order_by("at", "id")}
    return [row.id for row in starts if last.get(_write(row), 0) > row.id]


def _write(row: AuditEvent) -> tuple[str, ...]:
    """What a write's two rows share. Other than a redaction's, they name different versions."""
    if row.action == "redact":
        return (row.plan_id, row.action, row.memory_id, row.version_id)
    return (row.plan_id, row.action, row.memory_id)


def _open_by_count(plan_id: str, action: str) -> set[int]:
    rows = AuditEvent.objects.filter(plan_id=plan_id, action=action)
    starts = rows.filter(outcome=STARTED)
    # A step that was skipped or held back without a call never had a "started" row.
    never_sent = Q(outcome__in=["skipped", "held"], request_id="")
    missing = starts.count() - rows.exclude(outcome=STARTED).exclude(never_sent).count()
    if missing <= 0:
        return set()
    return set(sorted(starts.values_list("id", flat=True))[-missing:])


def _outcome_comes_next(row: AuditEvent) -> bool:
    """For work that is not a plan, such as an export. A later try's outcome is not this one's."""
    same = AuditEvent.objects.filter(
        actor=row.actor, action=row.action, store_id=row.store_id, target=row.target, plan_id=""
    )
    # A list of changes is recorded as an export too, and has no start.
    same = same.exclude(action="export", detail="changes")
    following = same.filter(at__gte=row.at, id__gt=row.id).order_by("at", "id").first()
    return following is not None and following.outcome != STARTED
