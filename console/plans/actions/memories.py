"""Creating, updating and deleting a memory."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from console.api import records
from console.api.errors import ApiError, Changed, NotFound, Passing, PathTaken, Refused
from console.db.transactions import write_transaction
from console.mirror import ingest, live, purge, texts
from console.models import Memory, Plan, Step, Store, Version
from console.plans import kinds, sharing, sources
from console.plans.actions.base import ARCHIVED, CONFLICT, PATH_TAKEN, Action, Halt, Skip

_CLOCK_MARGIN = timedelta(minutes=10)
# What a store could hold before the API raised the limit.
_EARLIER_CAPACITY = 2000

CHANGED = "The memory changed after this was planned, so nothing was overwritten."
DELETED = "The memory was deleted after this was planned."
KEEPER_GONE = "The copy that was to stay has changed or gone, so this one stays."


class NotListedYet(Passing):
    summary = "The API has not listed this memory's newest versions yet, so they could not be checked"


class _MemoryAction(Action):
    def _resolve(self) -> sources.Resolved:
        wanted = sources.versions_of([self.step])
        # The write happens only if its base is still the head, and a head cannot have been redacted.
        versions = {
            version.id: version for version in wanted if version.id == self.step.base_id and version.text
        }
        old = [version for version in wanted if version.id not in versions]
        if old:
            versions |= live.checked(old, self.api)
        resolved = sources.resolve(self.step, versions)
        if resolved.problem:
            raise Skip("source", resolved.problem)
        return resolved

    def _base_sha(self, *, reread: bool) -> str:
        """The hash that the write must carry. It misses renames, which only a re-read shows."""
        if reread:
            head = live.head(self.step.store_id, self.step.memory_id, self.api)
            if head is None:
                raise Skip(CONFLICT, DELETED)
            if head.head_id != self.step.base_id:
                raise Skip(CONFLICT, CHANGED)
            return head.sha
        sha = Version.objects.filter(id=self.step.base_id).values_list("sha", flat=True).first()
        if not sha:
            live.head(self.step.store_id, self.step.memory_id, self.api)
            raise Skip(CONFLICT, CHANGED)
        return sha

    def _keep_base(self) -> None:
        """Puts the head in the trash, as an old one can expire as soon as it is replaced."""
        with write_transaction():
            Version.objects.filter(id=self.step.base_id).update(kept_until=timezone.now() + purge.TRASH_KEEPS)

    def _written(self, memory: records.Memory) -> None:
        ingest.heads(self.step.store_id, [memory])
        self._claim(memory.id, memory.head_id)

    def _claim(self, memory_id: str, version_id: str) -> None:
        self.step.result_id = memory_id
        self.step.result_version_id = version_id
        if version_id != self.step.base_id:
            with write_transaction():
                Version.objects.filter(id=version_id, written_by="").update(written_by=self.plan.actor)
                # A later step for this memory was planned on the same head, and now follows this write.
                later = self.plan.steps.filter(memory_id=memory_id, state=Step.State.PENDING)
                later.filter(base_id=self.step.base_id).update(base_id=version_id)

    def explain(self, error: ApiError) -> Halt | None:
        if isinstance(error, PathTaken):
            return Halt(PATH_TAKEN, f"{PathTaken.summary}.")
        if isinstance(error, Changed | NotFound) and self.step.memory_id:
            exists = live.head(self.step.store_id, self.step.memory_id, self.api)
            return Skip(CONFLICT, CHANGED if exists else DELETED)
        if isinstance(error, Refused) and (store := live.store(self.step.store_id, self.api)):
            return self._store_refuses(store)
        return None

    def _store_refuses(self, store: Store) -> Halt | None:
        return Halt("archived", ARCHIVED) if store.archived_at else None


class Create(_MemoryAction):
    _resent = False

    def prepare(self) -> bool:
        self.new = self._resolve()
        assert self.new.path is not None
        self._path = self.new.path
        self._content = self.new.content or ""
        return True

    def send(self) -> None:
        try:
            self._written(self.api.create_memory(self.step.store_id, path=self._path, content=self._content))
        except PathTaken as error:
            # A listing may lag, so this can be the first sign of the write whose reply was lost.
            rival = live.head(self.step.store_id, error.memory_id, self.api) if error.memory_id else None
            if not (rival and self._resent and (rival.path, rival.content) == (self._path, self._content)):
                raise
            self._written(rival)

    def happened(self) -> bool:
        assert self.step.sent_at
        self._resent = True
        self.prepare()
        since = self.step.sent_at - _CLOCK_MARGIN
        known = Version.objects.filter(
            store_id=self.step.store_id, path=self._path, seen_at__lt=self.step.sent_at
        )
        earlier = set(known.values_list("id", flat=True))
        ours = (self._path, texts.sha256(self._content), "api_actor")
        for page in self.api.versions(self.step.store_id, since=since, operation="created"):
            for version in page.items:
                if (version.path, version.sha, version.created_by.type) == ours and version.id not in earlier:
                    live.history(self.step.store_id, version.memory_id, self.api)
                    self._claim(version.memory_id, version.id)
                    return True
        return False

    def _store_refuses(self, store: Store) -> Halt | None:
        if archived := super()._store_refuses(store):
            return archived
        if store.memory_count >= settings.CONSOLE_STORE_CAPACITY:
            cause = "This store is full"
        elif store.memory_count >= _EARLIER_CAPACITY:
            cause = "The API refused the new memory, most likely as the store is full"
        else:
            return None
        return Halt("full", f"{cause} ({store.memory_count:,} memories). Delete some to make room.")


class Update(_MemoryAction):
    def prepare(self) -> bool:
        self.new = self._resolve()
        return True

    def rereads(self) -> int:
        return int(self.new.path is not None or not kinds.of(self.plan).follows_renames)

    def confirm(self) -> None:
        self._sha = self._base_sha(reread=bool(self.rereads()))
        if self.step.group or kinds.of(self.plan).keeps_replaced_heads:
            self._keep_base()

    def send(self) -> None:
        step = self.step
        new = self.new
        self._written(
            self.api.update_memory(
                step.store_id, step.memory_id, expected_sha=self._sha, content=new.content, path=new.path
            )
        )

    def happened(self) -> bool:
        sent_bytes = self.step.payload.get(sharing.SENT_BYTES)
        new = self._resolve() if sent_bytes is None else sources.Resolved()
        head = live.head(self.step.store_id, self.step.memory_id, self.api)
        live.history(self.step.store_id, self.step.memory_id, self.api)
        base = Version.objects.filter(id=self.step.base_id).first()
        if base is None:
            return False
        since = Version.objects.filter(memory_id=self.step.memory_id, created_at__gte=base.created_at)
        if sent_bytes is None:
            sha = base.sha if new.content is None else texts.sha256(new.content)
            ours = since.filter(sha=sha, redacted_at=None)
        else:
            ours = since.filter(size=sent_bytes, actor_type="api_actor", redacted_at=None)
        if new.path:
            ours = ours.filter(path=new.path)
        version = ours.exclude(id=base.id).order_by("created_at").first()
        if version:
            self._claim(version.memory_id, version.id)
            return True
        base_is_head = head is not None and head.head_id == base.id
        # Only the version that followed the base shows whether this write came before someone else's.
        if not base_is_head and not since.filter(listed=True).exclude(id=base.id).exists():
            raise NotListedYet
        return False


class Delete(_MemoryAction):
    def rereads(self) -> int:
        return 2 if self.step.keeper_id else 1

    def confirm(self) -> None:
        if self.step.keeper_id:
            keeper = Version.objects.filter(id=self.step.keeper_id).first()
            kept = keeper and live.head(keeper.store_id, keeper.memory_id, self.api)
            if not kept or kept.head_id != self.step.keeper_id:
                raise Skip("keeper", KEEPER_GONE)
        self._sha = self._base_sha(reread=True)
        self._keep_base()

    def _keeper_is_going(self) -> bool:
        """This step is marked as sent, so of two plans that keep each other's copy, one sees the other."""
        running = Plan.objects.filter(state=Plan.State.APPROVED)
        rivals = Step.objects.filter(plan__in=running, action=Step.Action.DELETE, state=Step.State.SENT)
        # In this order: a delete reaches the mirror before its step stops being sent.
        if rivals.filter(base_id=self.step.keeper_id).exists():
            return True
        return not Memory.objects.filter(head_id=self.step.keeper_id, deleted_at=None).exists()

    def send(self) -> None:
        if self.step.keeper_id and self._keeper_is_going():
            raise Skip("keeper", KEEPER_GONE)
        self.api.delete_memory(self.step.store_id, self.step.memory_id, expected_sha=self._sha)
        ingest.deletion(self.step.store_id, self.step.memory_id, by=self.plan.actor)

    def happened(self) -> bool:
        if live.head(self.step.store_id, self.step.memory_id, self.api):
            return False
        ingest.deletion(self.step.store_id, self.step.memory_id, by=self.plan.actor)
        return True

    def _store_refuses(self, store: Store) -> Halt | None:
        return None
