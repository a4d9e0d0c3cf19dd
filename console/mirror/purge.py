"""Takes text out of the mirror's rows. `scrub` then takes it out of the files."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from django.db.models import F, Max, QuerySet
from django.utils import timezone

from console.api import records
from console.db.files import checkpoint
from console.db.transactions import write_transaction
from console.mirror import texts
from console.models import Attachment, Memory, Store, Tombstone, Version, Window, Workspace
from console.text.matching import search_form
from console.thread_pool import batches

_BLANK = dict.fromkeys(("path", "path_text", "sha", "size", "text", "kept_until"))
_ROUTINE_SCRUB_WITHIN = timedelta(days=1)


RedactionHook = Callable[[list[str]], None]
_redaction_hooks: list[RedactionHook] = []


def on_redaction(hook: RedactionHook) -> RedactionHook:
    """Registers a function that removes copies of redacted versions. It is given their ids."""
    _redaction_hooks.append(hook)
    return hook


def placed(path: str | None) -> dict[str, str | None]:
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


def expired(version_ids: Iterable[str], *, spare_trash: bool = True) -> None:
    """Forgets versions that the API no longer has. Only a redaction does not spare the trash."""
    for batch in batches(version_ids):
        with write_transaction():
            rows = Version.objects.filter(id__in=batch)
            if spare_trash:
                rows.filter(kept_until__gt=timezone.now()).update(expired=True)
                rows = rows.exclude(kept_until__gt=timezone.now())
            for memory_id, newest in list(
                rows.values_list("memory_id").annotate(Max("created_at")).order_by()
            ):
                Memory.objects.filter(id=memory_id).exclude(expired_until__gte=newest).update(
                    expired_until=newest
                )
            held = _held_by(rows)
            rows.delete()
            # A live memory's head does not expire, so the mirror is behind.
            Memory.objects.filter(head_id__in=batch, deleted_at=None).update(unsure=True)
            _release(held)
            if not spare_trash:
                owe_scrub()
            elif held:
                owe_routine_scrub()


def empty_trash() -> None:
    due = Version.objects.filter(kept_until__lte=timezone.now())
    if due.exists():
        expired(list(due.filter(expired=True).values_list("id", flat=True)))
        with write_transaction():
            due.update(kept_until=None)


def store(store_id: str) -> None:
    """Forgets a deleted store. Its row goes last, so that an interrupted purge is taken up again."""
    Tombstone.objects.get_or_create(store_id=store_id)
    rows = Version.objects.filter(store_id=store_id)
    while True:
        with write_transaction():
            batch = Version.objects.filter(id__in=list(rows.values_list("id", flat=True)[:2000]))
            held = _held_by(batch)
            batch.delete()
            texts.drop_unused(text_id for row in held for text_id in row[1:])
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
            Memory.objects.filter(id=memory.id).update(**placed(path))


def _held_by(rows: QuerySet[Version]) -> list[tuple[str, int | None, int | None]]:
    return list(rows.values_list("memory_id", "text_id", "path_text_id"))


def _release(held: list[tuple[str, int | None, int | None]]) -> None:
    if not held:
        return
    memories = Memory.objects.filter(id__in={row[0] for row in held})
    memories.filter(head__path=None).update(**placed(None), sha=None, size=None)
    settle_paths(row[0] for row in held)
    emptied = memories.filter(deleted_at__isnull=False, versions=None).values_list("id", flat=True)
    Memory.objects.filter(id__in=list(emptied)).delete()
    texts.drop_unused(text_id for row in held for text_id in row[1:])
