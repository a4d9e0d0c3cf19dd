"""What a report asks the console to change, as the matches that a plan is made from."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from console.db.transactions import write_transaction
from console.erasure import reach
from console.erasure.retention import Retention
from console.erasure.subject import Place
from console.models import Attachment, Erasure, Match, Session, Store
from console.text.people import MemoryResult, Report, StoreResult, Verdict
from console.thread_pool import batches

Choice = Match.Choice


def deletion_key(place_id: str) -> str:
    """Among the answers, whether to delete a session, or what cannot be cleaned as its store is archived."""
    return f"delete:{place_id}"


@dataclass(frozen=True)
class Totals:
    stores_deleted: int
    stores_cleaned: int
    memories_deleted: int
    memories_cleaned: int
    versions_redacted: int
    sessions_cleaned: int
    sessions_deleted: int
    left_in_archive: int
    retained: int


def redactions(match: Match) -> int:
    """A head that stays is not redacted, and deleting a memory makes one more version, with its path."""
    if match.choice == Choice.LEAVE:
        return len(match.version_ids) - 1
    return len(match.version_ids) + (match.choice == Choice.DELETE and not match.archived)


def totals(found: list[Match]) -> Totals:
    matches = Retention().unheld(found)
    stores = [match.choice for match in matches if match.is_store]
    memories = [match for match in matches if match.memory_id]
    heads = [match.choice for match in memories if match.in_head]
    sessions = [match.choice for match in matches if match.session_id]
    return Totals(
        stores_deleted=stores.count(Choice.DELETE),
        stores_cleaned=stores.count(Choice.REPLACE),
        memories_deleted=heads.count(Choice.DELETE),
        memories_cleaned=heads.count(Choice.REPLACE),
        versions_redacted=sum(map(redactions, memories)),
        sessions_cleaned=sessions.count(Choice.REPLACE),
        sessions_deleted=sessions.count(Choice.DELETE),
        left_in_archive=[*stores, *heads].count(Choice.LEAVE),
        retained=len(found) - len(matches),
    )


def _is_to_change(result: StoreResult) -> bool:
    """Until it is said whether to delete a store of theirs, it keeps the details by which it can be found."""
    whole = result.whole
    if whole and whole.is_open and whole.verdict == Verdict.SURE:
        return False
    return result.delete or result.changed


class Work:
    def __init__(self, case: Erasure, report: Report) -> None:
        self._case = case
        self._report = report
        retention = Retention()
        # In a store that a hold keeps from being deleted, the memories go one by one.
        self.doomed_stores = {
            result.store.id
            for result in report.stores
            if result.delete and not retention.on(result.store.id, deletes=True)
        }
        self.stores = [result for result in report.stores if _is_to_change(result)]
        self.memories = [
            result
            for result in report.memories
            if result.redact and result.store_id not in self.doomed_stores
        ]
        self.sessions = [result for result in report.sessions if result.changed]

    def places(self) -> list[Place]:
        found = [Place(result.store.id, is_whole=result.delete) for result in self.stores]
        found += [
            Place(result.store_id, result.memory_id, version_ids=result.redact, is_whole=result.delete)
            for result in self.memories
        ]
        return found + [Place(session_id=result.session.id) for result in self.sessions]

    def lasting_questions(self) -> int:
        """How many unanswered questions are about a place that does not go with its memory or session."""
        deleted = [match for match in self.matches if match.memory_id and match.choice == Choice.DELETE]
        gone = {version_id for match in deleted for version_id in match.version_ids}
        gone |= {match.session_id for match in self.matches if match.choice == Choice.DELETE} - {""}
        return sum(
            any(
                place.finding.is_open and gone.isdisjoint((place.version_id, place.session_id))
                for place in question.places
            )
            for question in self._report.open_questions
        )

    def digest(self) -> str:
        """Stands for what the page shows, so that approving covers only that."""
        erased = sorted(place.finding.key for place in self._report.places() if place.finding.erase)
        choices = sorted((match.place, match.choice) for match in self.matches)
        return hashlib.sha256(repr((self._case.facts["previews"], erased, choices)).encode()).hexdigest()

    @cached_property
    def store_rows(self) -> dict[str, Store]:
        ids = {result.store.id for result in self._report.stores}
        return Store.objects.in_bulk(ids | {result.store_id for result in self._report.memories})

    def is_archived(self, store_id: str) -> bool:
        return store_id in self.store_rows and self.store_rows[store_id].archived_at is not None

    @cached_property
    def own_stores(self) -> list[str]:
        return [
            result.store.id
            for result in self._report.stores
            if result.delete or (result.whole and result.whole.verdict == Verdict.SURE)
        ]

    @cached_property
    def own_sessions(self) -> list[Session]:
        """The sessions that had a store of theirs attached, which can be deleted."""
        attached = Attachment.objects.filter(store_id__in=self.own_stores).values("session_id")
        return list(Session.objects.filter(id__in=attached, gone=False).order_by("-created_at", "id"))

    @cached_property
    def matches(self) -> list[Match]:
        return [
            *map(self._for_store, self.stores),
            *map(self._for_memory, self.memories),
            *self._for_sessions(),
        ]

    def record(self) -> None:
        """Saves the matches, to be approved."""
        earlier = {match.place: match for match in self._case.matches.filter(approved=True)}
        replaced = []
        for match in self.matches:
            match.erasure = self._case
            match.writers = reach.writers(self._versions_of(match))
            if old := earlier.get(match.place):
                match.first_at = min(match.first_at, old.first_at)
                match.writers = sorted({*match.writers, *old.writers})
                replaced.append(old.id)
        with write_transaction():
            self._case.matches.filter(approved=False).delete()
            for batch in batches(replaced):
                Match.objects.filter(id__in=batch).delete()
            Match.objects.bulk_create(self.matches, batch_size=200)

    def _versions_of(self, match: Match) -> list[str]:
        if not match.deletes_store:
            return list(match.version_ids)
        inside = (result for result in self._report.memories if result.store_id == match.store_id)
        return [version.id for result in inside for version in result.versions]

    def _choice(self, place_id: str, *, delete: bool, is_locked: bool) -> Choice:
        if delete or (is_locked and self._case.answers.get(deletion_key(place_id))):
            return Choice.DELETE
        return Choice.LEAVE if is_locked else Choice.REPLACE

    def _for_store(self, result: StoreResult) -> Match:
        store_id = result.store.id
        row = self.store_rows.get(store_id)
        archived = self.is_archived(store_id)
        choice = Choice.DELETE
        if not result.delete:
            # A store that is not theirs is never deleted over a mention in its details.
            choice = Choice.LEAVE if archived else Choice.REPLACE
        return Match(
            store_id=store_id,
            first_at=row.created_at if row else timezone.now(),
            in_head=True,
            named=result.name != result.store.name,
            archived=archived,
            choice=choice,
        )

    def _for_memory(self, result: MemoryResult) -> Match:
        head = result.head
        in_head = head is not None and head.id in result.redact
        archived = self.is_archived(result.store_id)
        times = [version.at for version in result.versions if version.at and version.id in result.redact]
        return Match(
            store_id=result.store_id,
            memory_id=result.memory_id,
            head_id=head.id if head else "",
            version_ids=result.redact,
            first_at=min(times, default=timezone.now()),
            in_head=in_head,
            archived=archived,
            choice=self._choice(result.memory_id, delete=result.delete, is_locked=archived and in_head),
        )

    def _for_sessions(self) -> Iterator[Match]:
        choices = {result.session.id: Choice.REPLACE for result in self.sessions}
        for session in self.own_sessions:
            if self._case.answers.get(deletion_key(session.id)):
                choices[session.id] = Choice.DELETE
        for session_id, choice in choices.items():
            yield Match(session_id=session_id, first_at=timezone.now(), choice=choice)
