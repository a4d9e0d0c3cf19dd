"""The preview's lines. Identical ones are one group, which is ticked or unticked as a whole."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from console.db.transactions import write_transaction
from console.models import Plan, Step, Version
from console.plans import guards, kinds
from console.replace import steps
from console.replace.replacement import Replacement
from console.text.tokens import body, split_lines
from console.thread_pool import batches

_CONTEXT_CHARS = 80
_OCCURRENCES_SHOWN = 5
_CHOICE = ("payload", "state", "code", "reason")


class Piece(NamedTuple):
    """Text that stays, and the occurrence that follows it, if one does."""

    same: str
    old: str = ""
    new: str = ""


@dataclass(repr=False)
class Group:
    line: str
    # The group is named by its first place, as its text must not be in a form.
    step: Step
    number: int
    ticked: bool
    # The old text is part of a longer number here.
    is_part: bool
    times: int = 0
    memory_ids: set[str] = field(default_factory=set)

    @property
    def key(self) -> str:
        return f"{self.step.id}-{self.number}"

    @property
    def pieces(self) -> list[Piece]:
        """The line, cut short around its first few occurrences."""
        pieces = []
        done = 0
        occurrences = list(Replacement.from_data(self.step.payload).occurrences(self.line))
        for found in occurrences[:_OCCURRENCES_SHOWN]:
            same = _shortened(self.line[done : found.start])
            pieces.append(Piece(same, self.line[found.start : found.end], found.new))
            done = found.end
        if unshown := len(occurrences[_OCCURRENCES_SHOWN:]):
            return [*pieces, Piece(f" … and {unshown:,} more in this line")]
        return [*pieces, Piece(_shortened(self.line[done:]))]


def _shortened(text: str) -> str:
    if len(text) <= 3 * _CONTEXT_CHARS:
        return text
    return f"{text[:_CONTEXT_CHARS]} … {text[-_CONTEXT_CHARS:]}"


def groups(updates: Iterable[Step]) -> list[Group]:
    """The commonest first, and last those where the old text is only a part."""
    found: dict[str, Group] = {}
    for step, text in _with_base_texts(updates):
        ticked = set(step.payload["lines"])
        for number, line in _offered(step, text).items():
            if line not in found:
                is_part = Replacement.from_data(step.payload).changes_a_part(line)
                found[line] = Group(line, step, number, number in ticked, is_part)
            found[line].times += 1
            found[line].memory_ids.add(step.memory_id)
    return sorted(found.values(), key=lambda group: (group.is_part, -group.times))


def _with_base_texts(updates: Iterable[Step]) -> Iterator[tuple[Step, str]]:
    """Reads the texts alone, as whole versions would take most of the preview's time."""
    for batch in batches(filter(steps.has_text, updates), 200):
        bases = Version.objects.filter(id__in=[step.base_id for step in batch]).exclude(text=None)
        texts = dict(bases.values_list("id", "text__content"))
        yield from ((step, texts[step.base_id]) for step in batch if step.base_id in texts)


def _offered(step: Step, text: str) -> dict[int, str]:
    lines = split_lines(text)
    return {number: body(lines[number - 1]) for number in step.payload["offered"]}


def choose(plan: Plan, ticks: Mapping[str, bool]) -> None:
    """`ticks` is by group key. Other groups stay as they are."""
    _choose(plan, lambda group: ticks.get(group.key, group.ticked))


def tick_all(plan: Plan, *, parts: bool) -> None:
    """Ticks the groups where the old text is a part, or else the others."""
    _choose(plan, lambda group: group.ticked or group.is_part == parts)


def untick_all(plan: Plan) -> None:
    _choose(plan, lambda group: False)


def _choose(plan: Plan, is_wanted: Callable[[Group], bool]) -> None:
    with write_transaction():
        plan.refresh_from_db()
        if plan.state != Plan.State.DRAFT:
            return
        updates = steps.updates(plan)
        toggled = [group for group in groups(updates) if is_wanted(group) != group.ticked]
        memory_ids = {memory_id for group in toggled for memory_id in group.memory_ids}
        changed = [step for step in updates if step.memory_id in memory_ids]
        _set_lines(changed, {group.line: not group.ticked for group in toggled})
        guards.hold_back(kinds.of(plan), [step for step in changed if step.state == Step.State.PENDING])
        for step in changed:
            step.save(update_fields=_CHOICE)


def _set_lines(updates: list[Step], wanted: dict[str, bool]) -> None:
    for step, base in steps.with_bases(updates):
        ticked = set(step.payload["lines"])
        offered = _offered(step, base.content or "")
        numbers = [number for number, line in offered.items() if wanted.get(line, number in ticked)]
        steps.choose_lines(step, base, numbers)
