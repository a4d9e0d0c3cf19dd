"""Works out the next steps for one match from how things stand, until nothing is left to do."""

from functools import lru_cache

from console.api.client import Reader
from console.api.errors import NotFound
from console.erasure import cleaning
from console.mirror import live, occurrences
from console.models import Erasure, Match, Memory, Step, Version
from console.plans.actions.base import ARCHIVED, PATH_TAKEN, REFUSED, Halt
from console.plans.actions.redact import UNLISTED
from console.text.matching import Matcher, for_erasure


@lru_cache(maxsize=2)
def _matcher(terms: tuple[str, ...]) -> Matcher:
    return for_erasure(terms)


def matcher_for(erasure: Erasure) -> Matcher:
    return _matcher(tuple(erasure.terms))


class Replanner:
    def __init__(self, marker: Step, api: Reader) -> None:
        self._marker, self._api = marker, api
        erasure = marker.plan.erasures.get()
        self._match = erasure.matches.get(store_id=marker.store_id, memory_id=marker.memory_id)
        self._matcher = matcher_for(erasure)
        self._earlier = marker.plan.steps.filter(store_id=marker.store_id, memory_id=marker.memory_id)
        # None until the memory's versions have been listed since the last write.
        self._settled: bool | None = None

    def next_steps(self) -> list[Step]:
        try:
            return self._for_memory() if self._marker.memory_id else self._for_store()
        except NotFound:
            # The store was deleted, and its versions with it. Verification confirms that.
            return []

    def _for_store(self) -> list[Step]:
        store = live.store(self._marker.store_id, self._api)
        if store is None:
            return []
        if self._match.choice == Match.Choice.DELETE:
            return [self._step(Step.Action.DELETE_STORE)]
        changes = cleaning.store_changes(self._matcher, store)
        return [self._step(Step.Action.UPDATE_STORE, payload=changes)] if changes else []

    def _for_memory(self) -> list[Step]:
        memory = (
            Memory.objects.select_related("store", "head__text").filter(id=self._marker.memory_id).first()
        )
        if memory is None:
            return []
        if write := self._clean_head(memory):
            self._settled = None
            return [write]
        if self._settled is None:
            self._settled = live.settled_history(memory.store_id, memory.id, self._api)
            return self._for_memory()
        steps = [self._step(Step.Action.REDACT, version_id=key) for key in self._to_redact(memory)]
        if not steps and not self._settled:
            raise Halt("unlisted", UNLISTED)
        return steps

    def _clean_head(self, memory: Memory) -> Step | None:
        head, choice = memory.head, self._match.choice
        if memory.deleted_at or head is None or head.content is None or choice == Match.Choice.LEAVE:
            return None
        if choice == Match.Choice.DELETE:
            return self._step(Step.Action.DELETE, base_id=head.id)
        in_content, in_path = self._matcher.matches(head.content), self._matcher.matches(head.path or "")
        if not in_content and not in_path:
            return None
        if memory.store.archived_at:
            raise Halt("archived", ARCHIVED)
        refused = self._earlier.filter(code=PATH_TAKEN).count()
        content = cleaning.content(self._matcher, self._match, head)
        return self._step(
            Step.Action.UPDATE,
            base_id=head.id,
            content=content if content != head.content else None,
            path=cleaning.path(self._matcher, memory, refused=refused) if in_path else None,
        )

    def _to_redact(self, memory: Memory) -> list[str]:
        versions = Version.objects.filter(memory_id=memory.id, redacted_at=None).order_by("-created_at")
        ids = list(versions.values_list("id", flat=True))
        if not (self._match.named and self._match.choice == Match.Choice.DELETE):
            matching = occurrences.in_memory(self._matcher, memory.id)
            ids = [version_id for version_id in ids if version_id in matching]
        spared = set(self._earlier.filter(code=REFUSED).values_list("version_id", flat=True))
        spared |= {*self._match.others, "" if memory.deleted_at else memory.head_id or ""}
        return [version_id for version_id in ids if version_id not in spared]

    def _step(self, action: Step.Action, **fields: object) -> Step:
        marker = self._marker
        ids = {"store_id": marker.store_id, "memory_id": marker.memory_id}
        return Step(plan=marker.plan, stage=marker.stage, action=action, **ids, **fields)
