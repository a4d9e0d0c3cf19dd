"""Takes text out of the mirror's rows. `scrub` then takes it out of the files."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from console.api import records
from console.db.files import checkpoint
from console.db.transactions import write_transaction
from console.mirror import texts
from console.models import Attachment, Memory, Store, Tombstone, Version, Window, Workspace
from console.text.matching import search_form
from console.thread_pool import batches

_BLANK = dict.fromkeys(("path", "path_text", "sha", "size", "text", "kept_until"))
TRASH_KEEPS = timedelta(days=30)
# The API itself keeps a younger version for about as long as the trash would.
_OLD_ENOUGH_FOR_TRASH = timedelta(days=1)
_ROUTINE_SCRUB_WITHIN = timedelta(days=1)


class _Held(NamedTuple):
    """What a version refers to, which may be left over once it is blanked or deleted."""

    memory_id: str
    text_id: int | None
    path_text_id: int | None


RedactionHook = Callable[[list[str]], None]
_redaction_hooks: list[RedactionHook] = []
Matches = Callable[[str], bool]
ErasureHook = Callable[[Matches], None]
_erasure_hooks: list[ErasureHook] = []
StoreHook = Callable[[str], None]
_store_hooks: list[StoreHook] = []
Keeper = Callable[[], Q]
_keepers: list[Keeper] = []


def on_redaction(hook: RedactionHook) -> RedactionHook:
    """Registers a function that removes copies of redacted versions. It is given their ids."""
    _redaction_hooks.append(hook)
    return hook


def on_erasure(hook: ErasureHook) -> ErasureHook:
    """Registers a function that removes typed text which names what an erasure was about."""
    _erasure_hooks.append(hook)
    return hook


def erased(matches: Matches) -> None:
    """Tells the features that an erasure is ending. `matches` says whether a text names its subject."""
    for hook in _erasure_hooks:
        hook(matches)


def on_store_deletion(hook: StoreHook) -> StoreHook:
    """Registers a function that is given a deleted store's id before its purge, perhaps more than once."""
    _store_hooks.append(hook)
    return hook


def keeps(keeper: Keeper) -> Keeper:
    """Registers a function that gives a filter for versions which must outlive their expiry."""
    _keepers.append(keeper)
    return keeper


def kept() -> Q:
    """The filter for the versions that any feature keeps."""
    return Q(*(keeper() for keeper in _keepers), Q(id__in=[]), _connector=Q.OR)


def path_columns(path: str | None) -> dict[str, str | None]:
    """The columns of a memory that hold its path."""
    return {"path": path, "folder": path and path.rpartition("/")[0], "form": path and search_form(path)}


def owe_scrub() -> None:
    """For text that someone wanted gone: the files are rewritten at the next chance."""
    Workspace.objects.update(purges=F("purges") + 1)


def owe_routine_scrub() -> None:
    """For text that only went out of date, which happens all day: one rewrite covers a day of it."""
    Workspace.objects.filter(scrub_due_at=None).update(scrub_due_at=timezone.now() + _ROUTINE_SCRUB_WITHIN)


def redacted(found: Sequence[records.Version]) -> None:
    if not found:
        return
    with write_transaction():
        held = _held_by(Version.objects.filter(id__in=[record.id for record in found]))
        for record in found:
            Version.objects.filter(id=record.id).update(
                redacted_at=record.redacted_at,
                redactor_type=record.redacted_by.type,
                redactor_id=record.redacted_by.id,
                **_BLANK,
            )
        for hook in _redaction_hooks:
            hook([record.id for record in found])
        _release(held)
        owe_scrub()


def keep_in_trash(version_ids: Iterable[str]) -> None:
    """For heads that were just replaced or deleted, as an old one can expire at that very moment."""
    now = timezone.now()
    old = Version.objects.filter(id__in=list(version_ids), created_at__lt=now - _OLD_ENOUGH_FOR_TRASH)
    old.filter(text__isnull=False).update(kept_until=now + TRASH_KEEPS)


def expired(version_ids: Iterable[str], *, spare_trash: bool = True) -> None:
    """Forgets versions that the API no longer has. Only a redaction does not spare the trash."""
    for batch in batches(version_ids):
        with write_transaction():
            rows = Version.objects.filter(id__in=batch)
            # A live memory's head does not expire, so it has been replaced and the mirror is behind.
            behind = Memory.objects.filter(head_id__in=batch, deleted_at=None)
            behind.update(unsure=True)
            rows.filter(kept()).update(expired=True)
            rows = rows.exclude(kept())
            if spare_trash:
                keep_in_trash(behind.values_list("head_id", flat=True))
                rows.filter(kept_until__gt=timezone.now()).update(expired=True)
                rows = rows.exclude(kept_until__gt=timezone.now())
            _note_gaps(rows)
            held = _held_by(rows)
            rows.delete()
            _release(held)
            if not spare_trash:
                owe_scrub()
            elif held:
                owe_routine_scrub()


def _note_gaps(expiring: QuerySet[Version]) -> None:
    newest_by_memory = expiring.values_list("memory_id").annotate(Max("created_at")).order_by()
    for memory_id, newest in list(newest_by_memory):
        Memory.objects.filter(id=memory_id).exclude(expired_until__gte=newest).update(expired_until=newest)


def empty_trash() -> None:
    due = Version.objects.filter(kept_until__lte=timezone.now())
    if due.exists():
        expired(list(due.filter(expired=True).values_list("id", flat=True)))
        with write_transaction():
            due.update(kept_until=None)


def store(store_id: str) -> None:
    """Forgets a deleted store. Its row goes last, so that an interrupted purge is taken up again."""
    for hook in _store_hooks:
        hook(store_id)
    Tombstone.objects.get_or_create(store_id=store_id)
    rows = Version.objects.filter(store_id=store_id)
    while True:
        with write_transaction():
            batch = Version.objects.filter(id__in=list(rows.values_list("id", flat=True)[:2000]))
            held = _held_by(batch)
            batch.delete()
            _drop_texts(held)
            if not held:
                for model in (Memory, Window, Attachment):
                    model.objects.filter(store_id=store_id).delete()
                Store.objects.filter(id=store_id).delete()
                owe_scrub()
                break
    checkpoint()


def settle_paths(memory_ids: Iterable[str]) -> None:
    """A deleted memory goes by the last path that one of its versions still holds."""
    for memory in Memory.objects.filter(id__in=list(memory_ids), deleted_at__isnull=False):
        holders = Version.objects.filter(memory_id=memory.id, path__isnull=False)
        last = holders.filter(operation="deleted").first() or holders.order_by("-created_at").first()
        path = last.path if last else None
        if path != memory.path:
            Memory.objects.filter(id=memory.id).update(**path_columns(path))


def _held_by(rows: QuerySet[Version]) -> list[_Held]:
    return [_Held(*row) for row in rows.values_list(*_Held._fields)]


def _drop_texts(held: list[_Held]) -> None:
    texts.drop_unused(text_id for row in held for text_id in (row.text_id, row.path_text_id))


def _release(held: list[_Held]) -> None:
    if not held:
        return
    memories = Memory.objects.filter(id__in={row.memory_id for row in held})
    memories.filter(head__path=None).update(**path_columns(None), sha=None, size=None)
    settle_paths(row.memory_id for row in held)
    emptied = memories.filter(deleted_at__isnull=False, versions=None).values_list("id", flat=True)
    Memory.objects.filter(id__in=list(emptied)).delete()
    _drop_texts(held)
