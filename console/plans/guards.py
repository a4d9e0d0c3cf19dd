"""The registry by which a feature stops steps, whatever plan they are in.

A guard is asked when a plan is previewed, so that the person sees what is held back. It is asked again right
before each write, as things may have changed since.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from console.models import Step, Version
from console.plans import sources
from console.plans.actions.base import Skip
from console.plans.kinds import PlanKind


@dataclass(frozen=True)
class Objection:
    """The reason is stored and shown, so it never quotes a path or text."""

    code: str
    reason: str


class Change:
    """What one step would do."""

    def __init__(self, kind: PlanKind[Any], step: Step, new: sources.Resolved | None = None) -> None:
        self.kind = kind
        self.step = step
        self._new = new

    @cached_property
    def new(self) -> sources.Resolved:
        """The text and path that a create or an update would write."""
        if self._new is not None:
            return self._new
        versions = {version.id: version for version in sources.versions_of([self.step])}
        return sources.resolve(self.step, versions)

    @cached_property
    def base(self) -> Version | None:
        """The head that an update would replace."""
        return Version.objects.select_related("text").filter(id=self.step.base_id).first()


Check = Callable[[Change], Objection | None]
# Reads what it needs once for any number of steps. It returns None if it has nothing to protect.
Guard = Callable[[], Check | None]
_guards: list[Guard] = []


def register(guard: Guard) -> Guard:
    _guards.append(guard)
    return guard


def hold_back(kind: PlanKind[Any], steps: Sequence[Step]) -> None:
    """Marks the unsaved steps that a guard objects to. One that was unticked can no longer be ticked."""
    # There is no preview, and a refusal at the write is audited.
    if kind.interactive:
        return
    checks = _checks()
    for step in steps:
        may_run = step.state in (Step.State.PENDING, Step.State.LEFT_OUT) and not step.code
        objection = _first_objection(checks, Change(kind, step)) if may_run else None
        if objection is None:
            continue
        if step.state == Step.State.PENDING:
            step.state = Step.State.HELD
        step.code = objection.code
        step.reason = objection.reason
        step.content = None


def enforce(change: Change) -> None:
    """Raises `Skip` if a guard objects. Retry can run such a step once the objection is gone."""
    if objection := _first_objection(_checks(), change):
        raise Skip(objection.code, objection.reason)


def _checks() -> list[Check]:
    return list(filter(None, (guard() for guard in _guards)))


def _first_objection(checks: list[Check], change: Change) -> Objection | None:
    return next(filter(None, (check(change) for check in checks)), None)
