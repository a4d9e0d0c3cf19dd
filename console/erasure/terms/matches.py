"""The matches that a preview of text shows, and the choices that each one allows."""

from collections.abc import Iterator, Sequence

from django.utils import timezone

from console.db.transactions import write_transaction
from console.erasure import reach
from console.erasure.subject import Place
from console.mirror.occurrences import Occurrences
from console.models import Erasure, Match, Memory, Store, Version
from console.models.erasure import Flags
from console.text.matching import Matcher
from console.thread_pool import batches

Choice = Match.Choice


def options(match: Match) -> list[Choice]:
    """The first is the recommended one."""
    if match.archived and match.in_head:
        return [Choice.DELETE, Choice.LEAVE, Choice.OTHER]
    plain = [Choice.REPLACE]
    if match.memory_id and match.in_head:
        plain += [Choice.DROP, Choice.EDIT]
    if match.named:
        return [Choice.DELETE, *plain, Choice.OTHER]
    if match.memory_id and not match.deleted:
        return [*plain, Choice.DELETE, Choice.OTHER]
    return [*plain, Choice.OTHER]


def needs_decision(match: Match) -> bool:
    return match.named or (match.archived and match.in_head) or bool(match.others) or match.lost_its_edit


def record(case: Erasure, matcher: Matcher, places: Sequence[Place], found: Occurrences) -> None:
    """Puts these places up for a decision. An earlier decision on the same memory is asked again."""
    store_ids = {place.store_id for place in places if not place.memory_id}
    fresh = [_for_store(matcher, store) for store in found.stores if store.id in store_ids]
    fresh += [_for_session(place.session_id) for place in places if place.session_id]
    for batch in batches(place for place in places if place.memory_id):
        fresh += _for_memories(matcher, batch, found)
    earlier = {match.place: match for match in case.matches.all()}
    for match in fresh:
        if old := earlier.get(match.place):
            match.others = old.others
            match.first_at = min(old.first_at, match.first_at)
            match.writers = sorted({*old.writers, *match.writers})
    if case.follows and case.facts["previews"] == 1:
        fresh = _with_earlier_choices(case, case.follows, fresh)
    for match in fresh:
        match.erasure = case
        match.choice = match.choice or _first_choice(match, case.facts.get("flags"))
    with write_transaction():
        for ids in batches(earlier[match.place].id for match in fresh if match.place in earlier):
            Match.objects.filter(id__in=ids).delete()
        Match.objects.bulk_create(fresh, batch_size=200)


def _first_choice(match: Match, flags: Flags | None) -> str:
    if flags is None:
        return "" if needs_decision(match) else Choice.REPLACE
    if match.others or match.lost_its_edit:
        return Choice.LEAVE
    delete_named = match.named and flags.get("delete_named")
    if match.archived and match.in_head:
        # A whole store is not deleted because its description mentions someone.
        is_allowed = flags.get("delete_archived") and (match.memory_id or delete_named)
        return Choice.DELETE if is_allowed else Choice.LEAVE
    return Choice.DELETE if delete_named else Choice.REPLACE


def _with_earlier_choices(case: Erasure, earlier: Erasure, fresh: list[Match]) -> list[Match]:
    """A follow-up spares who was someone else, and finishes the memories that were to go whole."""
    by_place = {match.place: match for match in fresh}
    for old in earlier.matches.filter(approved=True):
        if case.scope and old.store_id and old.store_id not in case.scope:
            continue
        match = by_place.get(old.place)
        if old.redacts_everything:
            whole = _still_to_redact(old, stopped=earlier.stopped)
            if whole:
                by_place[old.place] = whole
        elif match and (old.others or old.choice == Choice.OTHER):
            match.others = old.others
            if set(match.version_ids) <= set(old.others):
                match.choice = Choice.OTHER
    return list(by_place.values())


def _still_to_redact(old: Match, *, stopped: bool) -> Match | None:
    memory = Memory.objects.filter(id=old.memory_id).select_related("store").first()
    # Whoever stopped the case before the memory was deleted may have meant to save it.
    if memory is None or (stopped and not memory.deleted_at):
        return None
    versions = Version.objects.filter(memory_id=memory.id, redacted_at=None).order_by("created_at")
    version_ids = list(versions.values_list("id", flat=True))
    if not version_ids:
        return None
    match = _for_memory(memory, version_ids)
    match.first_at = old.first_at
    match.others = old.others
    match.named = True
    match.choice = Choice.DELETE
    return match


def _for_store(matcher: Matcher, store: Store) -> Match:
    return Match(
        store_id=store.id,
        first_at=store.created_at,
        in_head=True,
        named=matcher.matches(store.name),
        archived=store.archived_at is not None,
    )


def _for_session(session_id: str) -> Match:
    return Match(session_id=session_id, first_at=timezone.now(), in_head=True)


def _for_memories(matcher: Matcher, places: list[Place], found: Occurrences) -> Iterator[Match]:
    version_ids = {place.memory_id: place.version_ids for place in places}
    for memory in Memory.objects.filter(id__in=version_ids).select_related("store"):
        match = _for_memory(memory, version_ids[memory.id])
        match.first_at = min(row.created_at for row in found.versions[memory.id])
        match.named = matcher.matches(memory.path or "")
        yield match


def _for_memory(memory: Memory, version_ids: list[str]) -> Match:
    deleted = memory.deleted_at is not None
    return Match(
        store_id=memory.store_id,
        memory_id=memory.id,
        head_id=memory.head_id or "",
        version_ids=version_ids,
        writers=reach.writers(version_ids),
        in_head=not deleted and memory.head_id in version_ids,
        archived=memory.store.archived_at is not None,
        deleted=deleted,
    )
