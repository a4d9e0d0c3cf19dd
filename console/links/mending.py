"""The steps that mend links.

A step holds only ids: which of its memory's links are meant to lead to which memory. The new text is worked
out when the step's turn comes, from where those memories then are. So a link follows only a move
that was made.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from console.api.client import Reader
from console.api.limits import CONTENT_BYTES
from console.links import breaking, index
from console.links.breaking import Break
from console.mirror import live
from console.models import Leftover, Plan, Step, Store, Version
from console.models.fields import to_bytes
from console.models.plans import OPEN_STEPS, SETTLED_STEPS
from console.plans import catching_up, heads, sources
from console.plans.kinds import ReadBack
from console.plans.sources import Resolved
from console.plans.steps import hold
from console.text import links
from console.text.links import Target

TRANSFORM = "mend_links"
# Steps about links have a stage of their own, after the moves and deletions.
STAGE = 1
# A larger group would be slow, and too likely to lose a race.
_MOST_TOGETHER = 100

_NOT_NEEDED = "What its links lead to was not moved or deleted after all, so they stay as they are."
_UNCLEAR = "Its links could not be rewritten safely. Edit the memory instead."
_TOO_LARGE = "With its links mended, the memory would be too large."
_OVERLAP = "A line whose link was mended has been changed again since. Edit the memory instead."
_NOT_MENDED = "It still links to what was moved or deleted. The link may be newer than the preview."
_BROKEN_AGAIN = "It was written again meanwhile, with a link that had been mended."


class Mend(TypedDict):
    number: int
    # The memory that the link is meant to lead to, and then any copy that stays in its place.
    memory_ids: list[str]
    may_unlink: bool


def with_mends(steps: Sequence[Step], *, done: Sequence[Step] = ()) -> list[Step]:
    """The moves or deletions and their mends. A single one goes or stays together with its mends."""
    mends = mends_for(steps, done=done)
    if len(steps) == 1 and not done and 0 < len(mends) < _MOST_TOGETHER:
        _join(steps[0], mends)
    return [*steps, *mends]


def mends_for(steps: Sequence[Step], *, done: Sequence[Step] = ()) -> list[Step]:
    """The steps that mend the links which these moves or deletions, or those `done`, break."""
    keepers = _keepers([*steps, *done])
    archived = set(Store.objects.exclude(archived_at=None).values_list("id", flat=True))
    by_memory = defaultdict(list)
    for link in breaking.breakage(steps, done=done).links:
        if link.store_id not in archived:
            by_memory[link.memory_id].append(link)
    return [_step(broken, keepers) for broken in by_memory.values()]


def _keepers(steps: Sequence[Step]) -> dict[str, str]:
    """For each duplicate, the memory that stays."""
    kept = Version.objects.only("memory_id").in_bulk({step.keeper_id for step in steps})
    return {step.memory_id: kept[step.keeper_id].memory_id for step in steps if step.keeper_id in kept}


def _step(broken: list[Break], keepers: dict[str, str]) -> Step:
    mends = [
        Mend(
            number=link.number,
            memory_ids=[link.meant_id, keepers.get(link.meant_id, link.meant_id)],
            may_unlink=link.meant_is_deleted,
        )
        for link in broken
    ]
    first = broken[0]
    step = _update(first.store_id, first.memory_id, first.version_id)
    step.transform = TRANSFORM
    step.payload = {"links": mends}
    return step


def _update(store_id: str, memory_id: str, head_id: str) -> Step:
    return Step(
        action=Step.Action.UPDATE,
        stage=STAGE,
        store_id=store_id,
        memory_id=memory_id,
        base_id=head_id,
        source_ids=[head_id],
    )


def _join(change: Step, mends: list[Step]) -> None:
    for step in (change, *mends):
        step.group = f"links:{change.memory_id}"
    # A deletion goes last, as putting it back would give the memory a new id.
    if change.action == Step.Action.DELETE:
        change.stage = STAGE + 1


def transform(step: Step, source: Version) -> Resolved:
    if step.pk is None:
        # Without its plan, it cannot know what moves. Guards are asked again before the write.
        return Resolved()
    to_come = step.plan.steps.filter(state__in=OPEN_STEPS, store_id=step.store_id).exclude(stage=STAGE)
    after = index.directory(step.store_id).changed(breaking.changes_of(to_come)[step.store_id])
    path = after.paths.get(step.memory_id) or source.path or ""
    text = source.content or ""
    targets = links.targets(text)
    mends: list[Mend] = step.payload.get("links", [])
    new: dict[Target, Target | None] = {}
    for mend in mends:
        old = targets[mend["number"]]
        meant = next((key for key in mend["memory_ids"] if key in after.paths), None)
        if meant is None and mend["may_unlink"]:
            new[old] = None
        elif meant and after.resolve(path, old) != meant:
            new[old] = after.spell(path, meant, like=old)
            if new[old] is None:
                return Resolved(problem=_UNCLEAR)
    if not new:
        return Resolved(problem=_NOT_NEEDED)
    return _checked(links.mend(text, new, index=links.is_index(path)))


def _checked(text: str | None) -> Resolved:
    if text is None:
        return Resolved(problem=_UNCLEAR)
    if len(to_bytes(text)) > CONTENT_BYTES:
        return Resolved(problem=_TOO_LARGE)
    return Resolved(text)


def reversals(mends: Iterable[Step]) -> Iterator[Step]:
    """The steps that take finished mends out again, and keep what was written since."""
    for mend in mends:
        head = _head(mend.memory_id)
        if head is None:
            continue
        step = _update(head.store_id, head.memory_id, head.id)
        step.source_ids += [mend.result_version_id, mend.base_id]
        versions = {version.id: version for version in sources.versions_of([step])}
        undone = sources.resolve(step, versions)
        if undone.problem:
            hold(step, "source", sources.GONE if undone.problem == sources.GONE else _OVERLAP)
        if undone.problem or undone.content != head.content:
            yield step


def read_back(plan: Plan, api: Reader) -> ReadBack:
    """The memories with a link that the plan was to mend, and that is broken now.

    A cancelled plan has no Retry, so it gets steps that mend the links to what it had moved or deleted.
    A link that the person has not approved a change to is only reported.
    """
    found = ReadBack(list(_broken_again(plan, api)))
    if not plan.facts.get("mends"):
        return found
    changes = plan.steps.filter(action__in=[Step.Action.UPDATE, Step.Action.DELETE], puts_back=None)
    done = list(changes.filter(state=Step.State.DONE).exclude(stage=STAGE))
    found.leftovers += catching_up.catch_up(plan, {step.store_id for step in done})
    named = {leftover.memory_id for leftover in found.leftovers}
    if not plan.cancelled:
        # These are reported by their steps.
        named.update(plan.steps.exclude(state__in=SETTLED_STEPS).values_list("memory_id", flat=True))
    approved = _approved_versions(plan)
    for mend in mends_for([], done=done):
        if mend.memory_id in named:
            continue
        found.leftovers.append(Leftover(store_id=mend.store_id, memory_id=mend.memory_id, reason=_NOT_MENDED))
        if plan.cancelled and mend.base_id in approved:
            mend.payload["after_cancel"] = True
            found.repairs.append(mend)
    return found


def _approved_versions(plan: Plan) -> set[str]:
    """The versions that the plan was to move or mend, and those that it made of them."""
    updates = plan.steps.filter(action=Step.Action.UPDATE)
    updates = updates.exclude(state__in=[Step.State.LEFT_OUT, Step.State.HELD])
    return {key for pair in updates.values_list("base_id", "result_version_id") for key in pair}


def follows_a_cancel(step: Step) -> bool:
    return step.transform == TRANSFORM and "after_cancel" in step.payload


def _broken_again(plan: Plan, api: Reader) -> Iterator[Leftover]:
    by_store: dict[str, dict[str, Step]] = defaultdict(dict)
    for step in plan.steps.filter(transform=TRANSFORM, state=Step.State.DONE):
        by_store[step.store_id][step.memory_id] = step
    for store_id, mends in by_store.items():
        for memory_id, now in heads.read(store_id, mends, api).items():
            if now.head_id != mends[memory_id].result_version_id and _is_undone(mends[memory_id], api):
                yield Leftover(store_id=store_id, memory_id=memory_id, reason=_BROKEN_AGAIN)


def _is_undone(mend: Step, api: Reader) -> bool:
    live.fetch_texts(Version.objects.filter(Version.CURRENT, memory_id=mend.memory_id), api)
    versions = Version.objects.in_bulk([mend.base_id, mend.result_version_id])
    mended = _targets(versions.get(mend.base_id)) - _targets(versions.get(mend.result_version_id))
    return bool(mended & _targets(_head(mend.memory_id)))


def _targets(version: Version | None) -> set[Target]:
    if version is None:
        return set()
    return set(links.targets(version.content or ""))


def _head(memory_id: str) -> Version | None:
    return Version.objects.select_related("text").filter(Version.CURRENT, memory_id=memory_id).first()
