"""Plans a replacement, for the first time or for what an earlier one left."""

from collections import defaultdict
from collections.abc import Callable, Mapping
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


def replace(
    replacement: Replacement,
    scope: Scope,
    *,
    settled: Lines | None = None,
    wants_part: Callable[[str], bool] = lambda line: False,
    just_read: bool = False,
) -> Draft:
    """Has no steps if nothing holds the old text. Lines that are `settled` are not offered.

    A line where it is part of a longer number starts unticked, unless `wants_part` says otherwise.
    `just_read` says that the stores have just been caught up, and that the plan will run at once.
    """

    def starts_ticked(line: str) -> bool:
        return wants_part(line) or not replacement.changes_a_part(line)

    replacement.validate()
    settled = settled or {}
    planned = []
    for head, lines in scope.holders(replacement):
        offered = [number for number, line in lines.items() if line not in settled.get(head.memory_id, ())]
        ticked = [number for number in offered if starts_ticked(lines[number])]
        if offered:
            planned.append(steps.update(head, replacement, offered, ticked=ticked))
        if len(planned) > MOST_MEMORIES:
            raise Invalid(
                f"More than {MOST_MEMORIES:,} memories hold this text. Take fewer stores at a time."
            )
    store_ids = {step.store_id for step in planned}
    if planned:
        where = {"scope": scope.to_data(), "just_read": just_read}
        planned.append(steps.closing_check(replacement.to_data() | where))
    only_store = store_ids.pop() if len(store_ids) == 1 else ""
    return Draft(steps.KIND, planned, only_store, facts=Facts(incomplete=not scope.coverage().complete))


def rest_of(plan: Plan) -> Draft:
    check = steps.check_of(plan)
    if check is None:
        raise Invalid("The console no longer keeps the old and the new text. Start again from a search.")
    replacement = Replacement.from_data(check.payload)
    approved = steps.ticked_lines(steps.updates(plan))
    return replace(
        replacement,
        Scope(**check.payload["scope"]),
        settled=settled_lines(plan, replacement),
        wants_part=lambda line: line in approved,
    )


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
