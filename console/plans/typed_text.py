"""Text that a person typed or uploaded stays in a step only as long as the step may need it."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from console.db.transactions import write_transaction
from console.models import Step
from console.models.plans import OPEN_STEPS
from console.thread_pool import batches

FIELDS = ("content", "path", "payload")
WITHDRAWN = "Its text has been redacted or erased since, so this step was withdrawn."
_WIPED = {"wiped": True}


def wipe(step: Step) -> None:
    """Drops what was typed, and notes that there was some, as such a step cannot be tried again."""
    if step.content is None and step.path is None and (not step.payload or is_wiped(step)):
        return
    step.payload = _WIPED | {"renamed": step.path is not None}
    step.content = None
    step.path = None


def is_wiped(step: Step) -> bool:
    return bool(step.payload.get("wiped"))


def wipe_all(steps: QuerySet[Step]) -> int:
    """Returns how many held any text."""
    return _holding(steps).update(content=None, path=None, payload=_WIPED)


def withdraw(steps: QuerySet[Step]) -> None:
    """Wipes the steps' text, and skips those that had yet to run."""
    with write_transaction():
        waiting = _holding(steps).filter(state__in=[*OPEN_STEPS, Step.State.HELD])
        waiting.update(state=Step.State.SKIPPED, code="erased", reason=WITHDRAWN)
        wipe_all(steps)


def withdraw_matching(matches: Callable[..., bool]) -> None:
    """Withdraws every step for whose texts, given as arguments, `matches` is true."""
    ids = list(_holding(Step.objects.all()).values_list("id", flat=True))
    for batch in batches(ids, 100):
        steps = Step.objects.filter(id__in=batch)
        found = [s.id for s in steps if matches(s.content or "", s.path or "", *_strings(s.payload))]
        withdraw(Step.objects.filter(id__in=found))


def _holding(steps: QuerySet[Step]) -> QuerySet[Step]:
    textless = [{}, _WIPED, _WIPED | {"renamed": False}, _WIPED | {"renamed": True}]
    return steps.exclude(content=None, path=None, payload__in=textless)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
