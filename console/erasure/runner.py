"""Moves cases forward until each needs a person, has to wait, or has its receipt.

Cases that are due at the same time go through each stage together, and so share its reading and its scrub.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from django.conf import settings
from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from console.db import leases
from console.erasure import stages, waiting
from console.erasure.progress import Report
from console.models import Erasure, Lease

State = Erasure.State
Stage = Callable[[list[Erasure], Report | None], None]

FAULT = "The console met an internal error. Its log says where."
_LEASE = "erasure:"

logger = logging.getLogger(__name__)


def due() -> QuerySet[Erasure]:
    moving = Erasure.objects.filter(state__in=Erasure.MOVING)
    return moving.exclude(resume_at__gt=timezone.now()).order_by("created_at", "id")


def advance(cases: QuerySet[Erasure], *, wait: float = 0, report: Report | None = None) -> bool:
    """Works on those of the cases that nobody else has, or has after `wait` seconds. False if none."""
    with ExitStack() as held:
        ids = _claim(list(cases.values_list("id", flat=True)), held, wait)
        claimed = bool(ids)
        moving = Erasure.objects.filter(state__in=Erasure.MOVING).order_by("created_at")
        while todo := list(moving.filter(id__in=ids)):
            stage, group = _earliest_stage(todo)
            Erasure.objects.filter(id__in=[case.id for case in group]).update(resume_at=None)
            _run(stage, group, report)
            now_waiting = Erasure.objects.filter(id__in=[case.id for case in group]).exclude(resume_at=None)
            ids -= set(now_waiting.values_list("id", flat=True))
    return claimed


def finish(
    cases: Sequence[Erasure], *, report: Report | None = None, on_wait: Callable[[str], None] | None = None
) -> None:
    """For a command: works on the cases, or lets a worker, and waits out an outage but nothing else."""
    ids = [case.id for case in cases]
    moving = Erasure.objects.filter(id__in=ids, state__in=Erasure.MOVING)
    told = ""
    while True:
        advance(due().filter(id__in=ids), report=report)
        worth_waiting = moving.filter(resume_at=None) | moving.exclude(waiting_since=None)
        reasons = list(worth_waiting.values_list("waiting_reason", flat=True))
        if not reasons:
            break
        if on_wait and max(reasons) not in ("", told):
            told = max(reasons)
            on_wait(told)
        time.sleep(min(0.5, settings.OUTAGE_PAUSE_SECONDS[0]))
    for case in cases:
        case.refresh_from_db()


def _claim(ids: list[str], held: ExitStack, wait: float) -> set[str]:
    if ids and not wait:
        taken = Lease.objects.filter(name__startswith=_LEASE, until__gt=timezone.now())
        names = set(taken.values_list("name", flat=True))
        ids = [case_id for case_id in ids if _LEASE + case_id not in names]
    claimed: set[str] = set()
    if not ids:
        return claimed
    deadline = time.monotonic() + wait
    # One claims at a time, or two would each take half of the cases and make a pass each.
    with suppress(leases.Busy), leases.hold("claiming erasures", wait=wait):
        for case_id in ids:
            with suppress(leases.Busy):
                held.enter_context(leases.hold(_LEASE + case_id, wait=deadline - time.monotonic()))
                claimed.add(case_id)
    return claimed


def _earliest_stage(cases: list[Erasure]) -> tuple[Stage, list[Erasure]]:
    """The cases that are furthest behind, as the others can then share the next stage with them."""
    groups: dict[tuple[int, tuple[str, ...]], list[Erasure]] = defaultdict(list)
    for case in cases:
        groups[_STAGES.index(_stage_of(case)), tuple(case.scope)].append(case)
    first = min(groups)
    return _STAGES[first[0]], groups[first]


_STAGES: list[Stage] = [stages.search, stages.erase, stages.verify, stages.check, stages.conclude]


def _stage_of(case: Erasure) -> Stage:
    if case.state == State.SEARCHING:
        return stages.search
    if case.state == State.ERASING:
        return stages.erase
    if case.state == State.VERIFYING and not case.receipt:
        return stages.verify
    if case.state == State.CHECKING and (case.terms or case.person or case.facts.get("to_recall")):
        return stages.check
    return stages.conclude


def _run(stage: Stage, cases: list[Erasure], report: Report | None) -> None:
    """After an internal error the cases are tried one by one, so that only the cause has to wait."""
    try:
        stage(cases, report)
    except (leases.Lost, OperationalError):
        raise
    except Exception:
        logger.exception("An erasure failed and will be tried again")
        for case in cases:
            case.refresh_from_db()
            if len(cases) == 1:
                waiting.pause(case, FAULT)
            elif case.state in Erasure.MOVING and _stage_of(case) is stage:
                _run(stage, [case], report)
