"""The steps of a replacement.

Each update names the head that it was planned on, and carries the replacement as typed text, with the
numbers of the lines to change. A last step checks the result.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from console.api.limits import CONTENT_BYTES
from console.models import Plan, Step, Version
from console.plans import sources, typed_text
from console.plans.actions.base import ARCHIVED
from console.replace.replacement import Replacement
from console.text.structure import parse_problem
from console.thread_pool import batches

KIND = "replace"
TRANSFORM = "replace"
TOO_LARGE = f"It would grow past the {CONTENT_BYTES:,} bytes that a memory can hold."


def transform(step: Step, source: Version) -> sources.Resolved:
    if not has_text(step):
        return sources.Resolved(problem=typed_text.WITHDRAWN)
    replacement = Replacement.from_data(step.payload)
    return sources.Resolved(replacement.in_lines(source.content or "", step.payload["lines"]))


def has_text(step: Step) -> bool:
    return "old" in step.payload


def update(
    head: Version, replacement: Replacement, offered: Collection[int], *, ticked: Collection[int]
) -> Step:
    """`offered` stays as it is, and `lines` follows the person's ticks."""
    step = update_of(head)
    step.transform = TRANSFORM
    step.payload = replacement.to_data() | {"offered": sorted(offered)}
    choose_lines(step, head, ticked)
    return step


def update_of(head: Version) -> Step:
    return Step(
        action=Step.Action.UPDATE,
        store_id=head.store_id,
        memory_id=head.memory_id,
        base_id=head.id,
        source_ids=[head.id],
    )


def choose_lines(step: Step, head: Version, numbers: Collection[int]) -> None:
    """Sets the lines to change, and with them whether the step can run."""
    step.payload["lines"] = sorted(numbers)
    replacement = Replacement.from_data(step.payload)
    text = head.content or ""
    if not numbers:
        mark(step, Step.State.LEFT_OUT)
    elif replacement.size_after(text, numbers) > CONTENT_BYTES:
        mark(step, Step.State.HELD, "size", TOO_LARGE)
    else:
        mark(step, Step.State.PENDING)
        hold_if_harmful(step, head, replacement.in_lines(text, numbers))


def hold_if_harmful(step: Step, head: Version, new_text: str) -> None:
    path = head.path or ""
    if head.store.archived_at:
        mark(step, Step.State.HELD, "archived", ARCHIVED)
    elif (problem := parse_problem(path, new_text)) and not parse_problem(path, head.content or ""):
        mark(step, Step.State.HELD, "parse", f"Programs could no longer read it. {problem}")


def mark(step: Step, state: Step.State, code: str = "", reason: str = "") -> Step:
    step.state = state
    step.code = code
    step.reason = reason
    return step


def closing_check(payload: dict[str, Any]) -> Step:
    return Step(action=Step.Action.REPLAN, stage=1, payload=payload)


def check_of(plan: Plan) -> Step | None:
    """The plan's last step, as long as it has the typed text."""
    check = plan.steps.filter(memory_id="").first()
    if check and has_text(check):
        return check
    return None


def updates(plan: Plan) -> list[Step]:
    return list(plan.steps.filter(action=Step.Action.UPDATE).order_by("id"))


def ticked_lines(steps: Iterable[Step]) -> set[str]:
    """The lines that these steps are still to change."""
    ticked = set()
    for step, base in with_bases(steps):
        lines = Replacement.from_data(step.payload).lines_in(base.content or "")
        ticked |= {lines[number] for number in step.payload["lines"]}
    return ticked


def with_texts(version_ids: Iterable[str]) -> dict[str, Version]:
    """Those of the versions whose text the mirror has."""
    return Version.objects.select_related("text", "store").exclude(text=None).in_bulk(list(version_ids))


def with_bases(steps: Iterable[Step]) -> Iterator[tuple[Step, Version]]:
    """Each step that can still be worked out, with the version that it was planned on."""
    for batch in batches(filter(has_text, steps), 200):
        bases = with_texts(step.base_id for step in batch)
        yield from ((step, bases[step.base_id]) for step in batch if step.base_id in bases)
