"""Loads all that is needed to assess the unreviewed writes of many memories, in a few queries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from console.findings import services as findings
from console.foreground import giving_way
from console.mirror import prefilter
from console.models import Change, DreamOutput, Finding, Memory, Review, Session, Step, Version
from console.plans import kinds
from console.review import marks
from console.thread_pool import batches

PLAN = "plan:"
DREAM = "dream:"
_TEXTS_AT_ONCE = 100


@dataclass
class History:
    memory: Memory
    # Every known version, oldest first.
    versions: list[Version]
    # The last review, as in `Review`.
    base_id: str
    since: datetime
    # The versions after it.
    writes: list[Version]
    # What they are compared with: the reviewed version, or for a dream's copy the original.
    original: Version | None
    # The plan or dream that made the latest change, if one did, as a `Change.bundle`.
    batch: str = ""


@dataclass
class Histories:
    each: list[History]
    # By the id of a version, or of a memory for its deletion: the plan that a person approved here.
    plans: dict[str, str]
    # Open findings by version id.
    findings: dict[str, list[Finding]]
    # By session id.
    agents: dict[str, str]
    # The shared stores in which most versions are not by agents.
    curated_store_ids: set[str]


def load(memory_ids: Sequence[str], *, shared_store_ids: Iterable[str]) -> Histories:
    memories = list(Memory.objects.filter(id__in=memory_ids).select_related("store"))
    reviews = Review.objects.in_bulk(memory_ids)
    versions = list(Version.objects.filter(memory_id__in=memory_ids))
    by_memory = defaultdict(list)
    for version in giving_way(versions):
        by_memory[version.memory_id].append(version)
    started = marks.started_at()
    each = [_history(memory, by_memory[memory.id], reviews.get(memory.id), started) for memory in memories]

    plans = _plans(memories, versions)
    dreams = DreamOutput.objects.in_bulk({memory.store_id for memory in memories})
    for history in giving_way(each):
        _note_batch(history, plans, dreams.get(history.memory.store_id))

    writes = [version for history in each for version in history.writes]
    originals = [history.original for history in each if history.original]
    found: dict[str, list[Finding]] = {}
    for batch in batches([*originals, *writes]):
        found |= findings.open_in(batch)
    shared = {memory.store_id for memory in memories}.intersection(shared_store_ids)
    return Histories(each, plans, found, _agents(writes), _curated(shared))


def _history(memory: Memory, versions: list[Version], review: Review | None, started: datetime) -> History:
    versions.sort(key=lambda v: (v.operation == "deleted", v.id == memory.head_id, v.created_at, v.id))
    review = review or marks.as_of(memory, started, [(v.id, v.created_at) for v in versions])
    writes = [
        version
        for version in versions
        if version.id != review.version_id
        and (version.created_at >= review.through or version.id == memory.head_id)
    ]
    base = next((version for version in versions if version.id == review.version_id), None)
    return History(memory, versions, review.version_id, review.through, writes, base)


def section_of(bundle: str) -> Change.Section:
    """Where a change that is not flagged belongs."""
    if bundle.startswith((PLAN, DREAM)):
        return Change.Section.BATCH
    return Change.Section.CLEAR


def _plans(memories: list[Memory], versions: list[Version]) -> dict[str, str]:
    previewed = [kind.name for kind in kinds.registered() if not kind.interactive]
    steps = Step.objects.filter(plan__kind__in=previewed)
    plans: dict[str, str] = {}
    # A write that found its text already there names a version that an agent made.
    written = [v.id for v in versions if v.written_by and v.actor_type != "session_actor"]
    for batch in batches(written):
        plans.update(steps.filter(result_version_id__in=batch).values_list("result_version_id", "plan_id"))
    deleted = [memory.id for memory in memories if memory.deleted_by]
    deletions = steps.filter(action=Step.Action.DELETE, state__in=[Step.State.SENT, Step.State.DONE])
    plans.update(deletions.filter(memory_id__in=deleted).values_list("memory_id", "plan_id"))
    return plans


def _note_batch(history: History, plans: dict[str, str], dream: DreamOutput | None) -> None:
    memory = history.memory
    latest = memory.id if memory.deleted_at else memory.head_id
    if latest in plans:
        history.batch = PLAN + plans[latest]
    elif dream and not memory.deleted_at and memory.updated_at <= (dream.ended_at or memory.updated_at):
        history.batch = DREAM + dream.dream_id
        if not history.base_id:
            same_path = Memory.objects.filter(
                store_id=dream.input_store_id, path=memory.path, deleted_at=None
            )
            history.original = Version.objects.filter(id__in=same_path.values("head_id")).first()


def _agents(versions: list[Version]) -> dict[str, str]:
    agents: dict[str, str] = {}
    for batch in batches({version.actor_id for version in versions}):
        agents.update(Session.objects.filter(id__in=batch).exclude(agent_id="").values_list("id", "agent_id"))
    return agents


def _curated(store_ids: set[str]) -> set[str]:
    by_store = Version.objects.filter(store_id__in=store_ids).values("store_id").order_by()
    counted = by_store.annotate(
        total=Count("*"), by_agents=Count("store_id", filter=Q(actor_type="session_actor"))
    )
    return {row["store_id"] for row in counted if row["by_agents"] * 2 <= row["total"]}


def with_texts(versions: Iterable[Version]) -> Iterator[tuple[Version, str | None]]:
    """Each version with its text, if it has one. A long history is not held in memory at once."""
    for batch in batches(versions, _TEXTS_AT_ONCE):
        texts = prefilter.contents(version.text_id for version in batch)
        for version in giving_way(batch):
            yield version, texts.get(version.text_id or 0)
