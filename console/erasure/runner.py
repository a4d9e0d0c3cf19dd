"""Moves cases forward until each needs a person, has to wait, or has its receipt.

Cases that are due at the same time go through each stage together, and so share its reading and its scrub.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from console.db import leases
from console.erasure import faults, reading, stages, waiting
from console.erasure.progress import Report
from console.models import Erasure, Lease

State = Erasure.State
Stage = Callable[[list[Erasure], Report | None], None]

FAULT = "The console met an internal error. Its log says where."
_LEASE = "erasure:"
_CLAIMING = "claiming erasures"
_PASS = "a pass for erasures"
_NEEDS_NEW_PASS = Q(state__in=[State.VERIFYING, State.CHECKING], scope=[]) & ~Q(facts__has_key="pass_at")


def due() -> QuerySet[Erasure]:
    """The cases that an outage stopped all go on when the first does, so that they stay together."""
    moving = Erasure.objects.filter(state__in=Erasure.MOVING)
    is_due = Q(resume_at=None) | Q(resume_at__lte=timezone.now())
    in_outage = Q(waiting_since__isnull=False)
    if moving.filter(in_outage, resume_at__lte=timezone.now()).exists():
        is_due |= in_outage
    return moving.filter(is_due).order_by("created_at", "id")


@contextmanager
def held_back() -> Iterator[None]:
    """No case is taken up meanwhile, so those that become due in it are taken up together."""
    with ExitStack() as held:
        with suppress(leases.Busy):
            held.enter_context(leases.hold(_CLAIMING, wait=settings.LEASE_SECONDS + 1))
        yield


def advance(cases: QuerySet[Erasure], *, wait: float = 0, report: Report | None = None) -> bool:
    """Works on those of the cases that nobody else has, or has after `wait` seconds. False if none."""
    if not wait and Lease.objects.filter(name=_PASS, until__gt=timezone.now()).exists():
        cases = cases.exclude(_NEEDS_NEW_PASS)
    has_worked = False
    with ExitStack() as held:
        ids = _claim(cases, held, wait)
        moving = Erasure.objects.filter(state__in=Erasure.MOVING).order_by("created_at")
        while todo := list(moving.filter(id__in=ids)):
            stage, group = _earliest_stage(todo)
            rows = Erasure.objects.filter(id__in=[case.id for case in group])
            with ExitStack() as turn:
                if stage in (stages.verify, stages.check) and not group[0].scope:
                    postponed = _take_turn(rows, turn, wait)
                    if postponed:
                        ids -= postponed
                        continue
                    _share_pass(group, todo)
                rows.update(resume_at=None)
                _run(stage, group, report)
            has_worked = True
            ids -= set(rows.exclude(resume_at=None).values_list("id", flat=True))
    return has_worked


def _take_turn(rows: QuerySet[Erasure], turn: ExitStack, wait: float) -> set[str]:
    """While a pass is under way, returns the cases that would begin another. They share the next one."""
    try:
        turn.enter_context(leases.hold(_PASS, wait=wait))
    except leases.Busy:
        return set(rows.filter(_NEEDS_NEW_PASS).values_list("id", flat=True))
    return set()


def _share_pass(group: list[Erasure], todo: list[Erasure]) -> None:
    """The pass that verifies some cases also serves those that wait to be checked again."""
    checks = [case for case in todo if _stage_of(case) is stages.check and not case.scope]
    if checks and _stage_of(group[0]) is stages.verify:
        reading.begin_pass([*group, *checks])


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


def _claim(cases: QuerySet[Erasure], held: ExitStack, wait: float) -> set[str]:
    claimed: set[str] = set()
    if not _worth_claiming(cases, wait):
        return claimed
    deadline = time.monotonic() + wait
    # One claims at a time, or two would each take half of the cases and make a pass each.
    with suppress(leases.Busy), leases.hold(_CLAIMING, wait=wait):
        # More may have become due since, while they were held back.
        for case_id in _worth_claiming(cases, wait):
            with suppress(leases.Busy):
                held.enter_context(leases.hold(_LEASE + case_id, wait=deadline - time.monotonic()))
                claimed.add(case_id)
    return claimed


def _worth_claiming(cases: QuerySet[Erasure], wait: float) -> list[str]:
    ids = list(cases.values_list("id", flat=True))
    if wait or not ids:
        return ids
    taken = Lease.objects.filter(name__startswith=_LEASE, until__gt=timezone.now())
    names = set(taken.values_list("name", flat=True))
    return [case_id for case_id in ids if _LEASE + case_id not in names]


def _earliest_stage(cases: list[Erasure]) -> tuple[Stage, list[Erasure]]:
    """The cases that are furthest behind, as the others can then share the next stage with them."""
    groups: dict[tuple[int, bool, tuple[str, ...]], list[Erasure]] = defaultdict(list)
    for case in cases:
        # A preview from the local copy does not wait for another case's pass.
        is_slow = case.state == State.SEARCHING and reading.needs_fresh_preview(case)
        groups[_STAGES.index(_stage_of(case)), is_slow, tuple(case.scope)].append(case)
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
    failed = faults.isolate(lambda some: stage(some, report), cases, left_of=partial(_still_at, stage))
    for case in failed:
        waiting.pause(case, FAULT)


def _still_at(stage: Stage, cases: list[Erasure]) -> list[Erasure]:
    for case in cases:
        case.refresh_from_db()
    return [case for case in cases if case.state in Erasure.MOVING and _stage_of(case) is stage]
