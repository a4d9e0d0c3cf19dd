"""The local copy, as the search for people reads it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from django.db.models import QuerySet

from console.api import records
from console.erasure.person import scanning
from console.mirror import prefilter
from console.models import Attachment, ContentIndex, PathIndex, Session, Store, Version
from console.text import people
from console.text.matching import search_form
from console.thread_pool import batches

_COLUMNS = ("id", "store_id", "memory_id", "path", "text_id", "created_at")


def plain_version(version: Version, *, is_head: bool) -> people.Version:
    path = version.path or ""
    content = version.content or ""
    return people.Version(
        version.id, version.store_id, version.memory_id, path, content, version.created_at, is_head
    )


def plain_store(store: Store) -> people.Store:
    return people.Store(store.id, store.name, store.description, store.metadata)


def plain_session(session: records.Session) -> people.Session:
    store_ids = tuple(attached.store_id for attached in session.attachments)
    return people.Session(session.id, session.title, session.metadata, store_ids)


class LocalWorkspace:
    """The copy has no session's metadata, so it is given the sessions that the API has shown.

    Unless those are `all_sessions`, the titles in the copy are searched too. A search `for_preview` builds on
    the last one, which a verification never does.
    """

    def __init__(
        self,
        sessions: Iterable[people.Session] = (),
        *,
        all_sessions: bool = False,
        for_preview: bool = False,
    ) -> None:
        self._sessions = {session.id: session for session in sessions}
        self._all_sessions = all_sessions
        self._for_preview = for_preview

    def search(self, sieve: people.Sieve, store_id: str | None = None) -> Iterator[people.Version]:
        versions = Version.objects.all()
        if store_id:
            versions = versions.filter(store_id=store_id)
        for column, index in (("text_id", ContentIndex), ("path_text_id", PathIndex)):
            found: Iterable[int]
            if store_id:
                found = scanning.wanted(sieve, index.objects.filter(text_id__in=versions.values(column)))
            elif self._for_preview:
                found = scanning.wanted_again(sieve, index)
            else:
                found = scanning.wanted(sieve, index.objects.all())
            for batch in batches(found, 200):
                yield from _load(versions.filter(**{f"{column}__in": batch}))

    def search_stores(self, sieve: people.Sieve) -> Iterator[people.Store]:
        forms = Store.objects.values_list("id", "form").iterator()
        return self.stores([store_id for store_id, form in forms if sieve.wants(form)])

    def search_sessions(self, sieve: people.Sieve) -> Iterator[people.Session]:
        return self.sessions_among([key for key, form in self._session_forms.items() if sieve.wants(form)])

    def sessions_among(self, ids: Collection[str]) -> Iterator[people.Session]:
        found = [key for key in ids if key in self._session_forms]
        yield from (self._sessions[key] for key in found if key in self._sessions)
        for batch in batches(key for key in found if key not in self._sessions):
            store_ids = defaultdict(list)
            for attached in Attachment.objects.filter(session_id__in=batch):
                store_ids[attached.session_id].append(attached.store_id)
            yield from (people.Session(key, self.other_titles[key], {}, store_ids[key]) for key in batch)

    def stores(self, ids: Collection[str]) -> Iterator[people.Store]:
        for batch in batches(sorted(ids)):
            yield from map(plain_store, Store.objects.filter(id__in=batch).order_by("id"))

    def histories(self, memory_ids: Collection[str]) -> Iterator[people.Version]:
        for batch in batches(sorted(memory_ids), 200):
            yield from _load(Version.objects.filter(memory_id__in=batch))

    def contents(self, store_id: str) -> Iterator[people.Version]:
        return _load(Version.objects.filter(store_id=store_id))

    def companions(self, store_id: str) -> int:
        its_sessions = Attachment.objects.filter(store_id=store_id).values("session_id")
        beside = Attachment.objects.filter(session_id__in=its_sessions).exclude(store_id=store_id)
        return beside.values("store_id").distinct().count()

    def has_listed(self, session_ids: Iterable[str]) -> bool:
        """Whether it was given all the sessions that the API has, with these among them."""
        return self._all_sessions and all(session_id in self._sessions for session_id in session_ids)

    @cached_property
    def other_titles(self) -> dict[str, str]:
        """The titles in the copy of the sessions that were not given, by id."""
        titles = Session.objects.values_list("id", "title").iterator()
        return {key: title for key, title in titles if title and key not in self._sessions}

    @cached_property
    def _session_forms(self) -> dict[str, str]:
        forms = {}
        for session in self._sessions.values():
            texts = [session.title, *session.metadata, *session.metadata.values()]
            forms[session.id] = " ".join(map(search_form, texts))
        if not self._all_sessions:
            deleted = set(Session.objects.filter(gone=True).values_list("id", flat=True))
            forms |= {
                key: search_form(title) for key, title in self.other_titles.items() if key not in deleted
            }
        return forms


def _load(versions: QuerySet[Version]) -> Iterator[people.Version]:
    """Oldest first."""
    unredacted = versions.filter(redacted_at=None).order_by("created_at", "id")
    current = set(unredacted.filter(Version.CURRENT).values_list("id", flat=True))
    for batch in batches(list(unredacted.values_list(*_COLUMNS)), 200):
        contents = prefilter.contents(row[4] for row in batch)
        for key, store_id, memory_id, path, text_id, written_at in batch:
            content = contents.get(text_id, "")
            yield people.Version(key, store_id, memory_id, path or "", content, written_at, key in current)
