"""The matches that a preview shows, and the choices that each one allows."""

from collections.abc import Iterable

from django.utils import timezone

from console.db.transactions import write_transaction
from console.mirror.candidates import Row
from console.mirror.occurrences import Occurrences
from console.models import Erasure, Match, Memory, Store, Version
from console.text.matching import Matcher
from console.thread_pool import batches

Choice = Match.Choice


def options(match: Match) -> list[Choice]:
    """The first is the recommended one."""
    on_store = not match.memory_id
    if match.archived and match.in_head:
        return [Choice.DELETE, Choice.LEAVE, Choice.OTHER]
    plain = [Choice.REPLACE] if on_store or not match.in_head else [Choice.REPLACE, Choice.DROP, Choice.EDIT]
    if match.named:
        return [Choice.DELETE, *plain, Choice.OTHER]
    return [*plain, *([] if on_store or match.deleted else [Choice.DELETE]), Choice.OTHER]


def needs_decision(match: Match) -> bool:
    return match.named or (match.archived and match.in_head) or bool(match.others)


def unattended_choice(match: Match, *, delete_named: bool, delete_archived: bool) -> Choice:
    """What the command chooses."""
    if match.archived and match.in_head:
        # A whole store is not deleted because its description mentions someone.
        allowed = delete_archived and (bool(match.memory_id) or (match.named and delete_named))
        return Choice.DELETE if allowed else Choice.LEAVE
    return Choice.DELETE if match.named and delete_named else Choice.REPLACE


def record(erasure: Erasure, matcher: Matcher, found: Occurrences) -> None:
    """Puts these occurrences up for a decision. An earlier decision on the same memory is asked again."""
    fresh = [_for_store(matcher, store) for store in found.stores]
    for memory_ids in batches(found.versions):
        fresh += _for_memories(matcher, {memory_id: found.versions[memory_id] for memory_id in memory_ids})
    earlier = {(match.store_id, match.memory_id): match for match in erasure.matches.all()}
    for match in fresh:
        match.erasure = erasure
        if old := earlier.get((match.store_id, match.memory_id)):
            match.others, match.first_at = old.others, min(old.first_at, match.first_at)
            match.writers = sorted({*old.writers, *match.writers})
        match.choice = "" if needs_decision(match) else Choice.REPLACE
    replaced = [earlier[key].id for match in fresh if (key := (match.store_id, match.memory_id)) in earlier]
    with write_transaction():
        for batch in batches(replaced):
            Match.objects.filter(id__in=batch).delete()
        Match.objects.bulk_create(fresh, batch_size=200)


def _for_store(matcher: Matcher, store: Store) -> Match:
    return Match(
        store_id=store.id,
        first_at=store.created_at,
        in_head=True,
        named=matcher.matches(store.name),
        archived=store.archived_at is not None,
    )


def _for_memories(matcher: Matcher, rows: dict[str, list[Row]]) -> Iterable[Match]:
    for memory in Memory.objects.filter(id__in=list(rows)).select_related("store"):
        version_ids = [row.id for row in rows[memory.id]]
        deleted = memory.deleted_at is not None
        yield Match(
            store_id=memory.store_id,
            memory_id=memory.id,
            head_id=memory.head_id or "",
            version_ids=version_ids,
            writers=writers(version_ids),
            first_at=min((row.created_at for row in rows[memory.id]), default=timezone.now()),
            in_head=not deleted and memory.head_id in version_ids,
            named=matcher.matches(memory.path or ""),
            archived=memory.store.archived_at is not None,
            deleted=deleted,
        )


def writers(version_ids: Iterable[str]) -> list[str]:
    """The sessions that wrote these versions."""
    found: set[str] = set()
    for batch in batches(version_ids):
        by_agents = Version.objects.filter(id__in=batch, actor_type="session_actor")
        found.update(by_agents.values_list("actor_id", flat=True))
    return sorted(found)
