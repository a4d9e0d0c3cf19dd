"""Plans a replacement, for the first time or for what an earlier one left."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NotRequired, TypedDict

from console.models import Plan, Step
from console.plans.draft import Draft, Invalid
from console.replace import steps
from console.replace.replacement import Replacement
from console.replace.scope import Scope
from console.thread_pool import batches

MOST_MEMORIES = 10_000
# By memory id.
Lines = Mapping[str, set[str]]


class Facts(TypedDict):
    # Not every store had been read when it was planned.
    incomplete: bool
    # The store and memory ids of what still had the old text at the end.
    left: NotRequired[list[list[str]]]


def replace(replacement: Replacement, scope: Scope, *, settled: Lines | None = None) -> Draft:
    """Has no steps if nothing holds the old text. Lines that are `settled` are not offered."""
    replacement.validate()
    settled = settled or {}
    planned = []
    for head, lines in scope.holders(replacement):
        numbers = [number for number, line in lines.items() if line not in settled.get(head.memory_id, ())]
        if numbers:
            planned.append(steps.update(head, replacement, numbers))
        if len(planned) > MOST_MEMORIES:
            raise Invalid(
                f"More than {MOST_MEMORIES:,} memories hold this text. Take fewer stores at a time."
            )
    store_ids = {step.store_id for step in planned}
    if planned:
        planned.append(steps.closing_check(replacement.to_data() | {"scope": scope.to_data()}))
    only_store = store_ids.pop() if len(store_ids) == 1 else ""
    return Draft(steps.KIND, planned, only_store, facts=Facts(incomplete=not scope.coverage().complete))


def rest_of(plan: Plan) -> Draft:
    check = steps.check_of(plan)
    if check is None:
        raise Invalid("The console no longer keeps the old and the new text. Start again from a search.")
    replacement = Replacement.from_data(check.payload)
    return replace(replacement, Scope(**check.payload["scope"]), settled=settled_lines(plan, replacement))


def settled_lines(plan: Plan, replacement: Replacement) -> Lines:
    """The lines that hold the old text rightly: the person unticked them, or the new text has it inside."""
    settled: dict[str, set[str]] = defaultdict(set)
    if earlier := Plan.objects.filter(id=plan.subject).first():
        settled.update(settled_lines(earlier, replacement))
    by_memory = defaultdict(list)
    for step in steps.updates(plan):
        by_memory[step.memory_id].append(step)
    for batch in batches(by_memory.values(), 200):
        ends = [key for tries in batch for key in (tries[0].base_id, tries[-1].result_version_id)]
        texts = {key: version.content or "" for key, version in steps.with_texts(ends).items()}
        for tries in batch:
            settled[tries[0].memory_id] |= _settled_in(tries[0], tries[-1], replacement, texts)
    return settled


def _settled_in(first: Step, last: Step, replacement: Replacement, texts: Mapping[str, str]) -> set[str]:
    """`first` is the step that the person saw. After a conflict, `last` is the one that took its place."""
    before = replacement.lines_in(texts.get(first.base_id, ""))
    if last.state == Step.State.DONE:
        after = set(replacement.lines_in(texts.get(last.result_version_id, "")).values())
        seen = set(before.values())
        return {line for old in seen for line in (old, replacement.in_line(old)) if line in after}
    if steps.has_text(first):
        ticked = set(first.payload["lines"])
        return {line for number, line in before.items() if number not in ticked}
    if first.state == Step.State.LEFT_OUT and not first.code:
        return set(before.values())
    return set()
