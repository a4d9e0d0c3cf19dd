"""Works out the next steps for one place from how things stand, until nothing is left to do."""

from pathlib import PurePosixPath

from django.db.models import QuerySet

from console.api.client import Reader
from console.api.errors import NotFound
from console.erasure import subjects
from console.erasure.subject import Subject
from console.mirror import live, tree
from console.models import Match, Memory, Step, Store, Version
from console.plans import sources
from console.plans.actions.base import ARCHIVED, PATH_TAKEN, REFUSED, Halt
from console.plans.actions.redact import UNLISTED

Choice = Match.Choice

# The names of the transforms.
CLEAN = "erase"
CLEAN_AND_RENAME = "erase_and_rename"


class Replanner:
    def __init__(self, marker: Step, api: Reader) -> None:
        self._marker = marker
        self._api = api
        case = marker.plan.erasures.get()
        self._subject = subjects.of(case)
        self._match = case.matches.get(
            store_id=marker.store_id, memory_id=marker.memory_id, session_id=marker.result_id
        )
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
            self._settled = live.settled_history(memory.store_id, memory.id, self._api)
            return self._for_memory()
        steps = [self._step(Step.Action.REDACT, version_id=key) for key in self._to_redact(memory)]
        if not steps and not self._settled:
            raise Halt("unlisted", UNLISTED)
        return steps

    def _clean_head(self, memory: Memory) -> Step | None:
        head = memory.head
        if memory.deleted_at or head is None or head.content is None or self._match.choice == Choice.LEAVE:
            return None
        if self._subject.deletes(self._match, head):
            return self._step(Step.Action.DELETE, base_id=head.id)
        clean = self._subject.clean_head(self._match, head)
        if clean.content is None and clean.path is None:
            return None
        if memory.store.archived_at:
            raise Halt("archived", ARCHIVED)
        transform = CLEAN if clean.path is None else CLEAN_AND_RENAME
        return self._step(Step.Action.UPDATE, base_id=head.id, source_ids=[head.id], transform=transform)

    def _to_redact(self, memory: Memory) -> list[str]:
        versions = Version.objects.filter(memory_id=memory.id, redacted_at=None).order_by("-created_at")
        ids = list(versions.values_list("id", flat=True))
        if not self._match.redacts_everything:
            wanted = self._subject.versions_to_redact(self._match, memory)
            ids = [version_id for version_id in ids if version_id in wanted]
        refused = _steps_beside(self._marker).filter(code=REFUSED)
        spared = {*refused.values_list("version_id", flat=True), *self._match.others}
        if not memory.deleted_at:
            spared.add(memory.head_id)
        return [version_id for version_id in ids if version_id not in spared]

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


def clean_version(step: Step, head: Version) -> sources.Resolved:
    """The transform: the head as the case's choice leaves it."""
    case = step.plan.erasures.get()
    subject = subjects.of(case)
    clean = subject.clean_head(case.matches.get(memory_id=step.memory_id), head)
    if clean.path is None:
        return sources.Resolved(clean.content)
    refused = _steps_beside(step).filter(code=PATH_TAKEN).count()
    return sources.Resolved(clean.content, free_path(subject, head, clean.path, refused=refused))


def free_path(subject: Subject, head: Version, wanted: str, *, refused: int = 0) -> str:
    """A free, valid path like the wanted one. `refused` is how many suggestions the API turned down."""
    plain = PurePosixPath(wanted)
    distinct = plain.parent / f"{plain.stem}-{head.memory_id[-6:]}{plain.suffix}"
    options = [path for path in [str(plain), str(distinct)][refused:] if not subject.matcher().matches(path)]
    return tree.Occupied.of(head.store_id).claim(head.memory_id, options) or f"/{head.memory_id}"
