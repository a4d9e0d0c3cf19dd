"""Works out the next steps for one place from how things stand, until nothing is left to do."""

from pathlib import PurePosixPath

from django.db.models import QuerySet

from console.api.client import Reader
from console.api.errors import NotFound
from console.erasure import neighbours
from console.erasure.neighbours import Share
from console.erasure.subject import Subject
from console.mirror import live, tree
from console.models import Match, Memory, Step, Store, Version
from console.plans import sharing, sources
from console.plans.actions.base import ARCHIVED, PATH_TAKEN, REFUSED, Halt
from console.plans.actions.redact import UNLISTED

Choice = Match.Choice

# The names of the transforms.
CLEAN = "erase"
CLEAN_AND_RENAME = "erase_and_rename"
# A write for many takes longer to work out, so a busy agent could get in first every time.
_TRIES_TOGETHER = 3
EDIT_LOST = "edit_lost"
_EDIT_LOST_REASON = (
    "The memory changed after the preview, so the edit by hand could not be saved. "
    "What it took out may still be there: edit it again."
)


class Replanner:
    def __init__(self, marker: Step, api: Reader) -> None:
        self._marker = marker
        self._api = api
        self._share = Share.of(marker.plan, marker.store_id, marker.memory_id, marker.result_id)
        self._subject = self._share.subject
        self._match = self._share.match
        self._updates = 0
        # None until the memory's versions have been listed since the last write.
        self._settled: bool | None = None

    def next_steps(self) -> list[Step]:
        try:
            if self._match.memory_id:
                return self._for_memory()
            if self._match.session_id:
                return self._for_session()
            return self._for_store()
        except NotFound:
            # It has been deleted, a store with all its versions. Verification confirms that.
            return []

    def _for_store(self) -> list[Step]:
        if self._match.choice == Choice.DELETE:
            return self._delete_store()
        store = live.store(self._match.store_id, self._api)
        if store is None:
            return []
        if changes := self._subject.store_changes(store):
            return [self._step(Step.Action.UPDATE_STORE, payload=changes)]
        return []

    def _delete_store(self) -> list[Step]:
        """It needs no read. A deleted store leaves the local copy, and verification lists all stores."""
        if Store.objects.filter(id=self._match.store_id).exists():
            return [self._step(Step.Action.DELETE_STORE)]
        return []

    def _for_session(self) -> list[Step]:
        session = self._api.session(self._match.session_id)
        if self._match.choice == Choice.DELETE:
            return [self._step(Step.Action.DELETE_SESSION, result_id=session.id)]
        if changes := self._subject.session_changes(session):
            return [self._step(Step.Action.UPDATE_SESSION, result_id=session.id, payload=changes)]
        return []

    def _for_memory(self) -> list[Step]:
        memory = Memory.objects.select_related("store", "head__text").filter(id=self._match.memory_id).first()
        if memory is None:
            return []
        if write := self._clean_head(memory):
            self._settled = None
            return [write]
        if self._settled is None:
            self._settled = self._list_versions(memory)
            return self._for_memory()
        steps = self._redactions(memory)
        if not steps and not self._settled:
            raise Halt("unlisted", UNLISTED)
        return steps

    def _clean_head(self, memory: Memory) -> Step | None:
        head = memory.head
        if memory.deleted_at or head is None or head.content is None or self._match.choice == Choice.LEAVE:
            return None
        if self._subject.deletes(self._match, head):
            return self._step(Step.Action.DELETE, base_id=head.id)
        if self._subject.loses_edit(self._match, head):
            raise Halt(EDIT_LOST, _EDIT_LOST_REASON)
        clean = self._subject.clean_head(self._match, head)
        if clean.content is None and clean.path is None:
            return None
        if memory.store.archived_at:
            raise Halt("archived", ARCHIVED)
        transform = CLEAN if clean.path is None else CLEAN_AND_RENAME
        step = self._step(Step.Action.UPDATE, base_id=head.id, source_ids=[head.id], transform=transform)
        self._updates += 1
        if clean.content is not None and clean.path is None and self._updates <= _TRIES_TOGETHER:
            sharing.save(step, neighbours.to_clean_for(self._marker, head, clean.content))
        return step

    def _list_versions(self, memory: Memory) -> bool:
        """One listing serves all the cases that wait for the memory, until it is changed again."""
        listed_for_it = self._marker.plan.shared_steps.filter(action=Step.Action.REPLAN, memory_id=memory.id)
        if listed_for_it.exists() and not awaits_listing(memory):
            return True
        waiting = neighbours.plans(self._marker)
        is_settled = live.settled_history(memory.store_id, memory.id, self._api)
        if is_settled:
            sharing.save(self._marker, waiting)
        return is_settled

    def _redactions(self, memory: Memory) -> list[Step]:
        refused = set(_steps_beside(self._marker).filter(code=REFUSED).values_list("version_id", flat=True))
        ids = [version_id for version_id in self._share.to_redact(memory) if version_id not in refused]
        also_for = neighbours.to_redact_for(self._marker, memory, ids)
        steps = [self._step(Step.Action.REDACT, version_id=version_id) for version_id in ids]
        for step in steps:
            sharing.save(step, also_for[step.version_id])
        return steps

    def _step(self, action: Step.Action, **fields: object) -> Step:
        marker = self._marker
        return Step(
            plan=marker.plan,
            stage=marker.stage,
            action=action,
            store_id=marker.store_id,
            memory_id=marker.memory_id,
            **fields,
        )


def _steps_beside(step: Step) -> QuerySet[Step]:
    return step.plan.steps.filter(store_id=step.store_id, memory_id=step.memory_id)


def awaits_listing(memory: Memory) -> bool:
    """Whether no listing has shown the memory's last change yet."""
    if memory.deleted_at:
        return live.awaits_deletion(memory)
    return not (memory.head and memory.head.listed)


def clean_version(step: Step, head: Version) -> sources.Resolved:
    """The transform: the head as the case's choice leaves it, and then those of the cases it is also for."""
    share = Share.of(step.plan, step.store_id, step.memory_id)
    clean = share.subject.clean_head(share.match, head)
    if clean.path is None:
        return sources.Resolved(clean.content and neighbours.cleaned_for(step, head, clean.content))
    refused = _steps_beside(step).filter(code=PATH_TAKEN).count()
    return sources.Resolved(clean.content, free_path(share.subject, head, clean.path, refused=refused))


def free_path(subject: Subject, head: Version, wanted: str, *, refused: int = 0) -> str:
    """A free, valid path like the wanted one. `refused` is how many suggestions the API turned down."""
    plain = PurePosixPath(wanted)
    distinct = plain.parent / f"{plain.stem}-{head.memory_id[-6:]}{plain.suffix}"
    options = [path for path in [str(plain), str(distinct)][refused:] if not subject.matcher().matches(path)]
    return tree.Occupied.of(head.store_id).claim(head.memory_id, options) or f"/{head.memory_id}"
