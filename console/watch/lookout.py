"""The running watches, made ready for checking text against them."""

import threading
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import Sum

from console.api import records
from console.models import Store, Version, Watch
from console.text import people
from console.text.fingerprints import Details, Index, Key, Subject, texts_of
from console.thread_pool import batches
from console.watch import keys, lifetime


class Lookout:
    def __init__(self, key: Key, editions: dict[str, int], earlier: "Lookout | None") -> None:
        """`editions` are by case id. What `earlier` has read is not read again."""
        self.editions = editions
        self.checksum = sum(editions.values())
        self.subjects: dict[str, Subject] = {}
        for case_id, edition in editions.items():
            if earlier and earlier.editions.get(case_id) == edition and case_id in earlier.subjects:
                self.subjects[case_id] = earlier.subjects[case_id]
        for batch in batches(editions.keys() - self.subjects.keys()):
            for watch in Watch.objects.filter(pk__in=batch):
                if subject := lifetime.subject_of(watch, key):
                    self.subjects[watch.pk] = subject
        self._index = Index(key, self.subjects)

    def is_of_interest(self, *places: Details) -> bool:
        """False for nearly every text, which spares reading what it replaced."""
        return bool(self.cases_with(text for details in places for text in texts_of(details)))

    def cases_with(self, texts: Iterable[str]) -> set[str]:
        """The ids of the cases that have a fingerprint of something in the texts."""
        return set(self._index.open(texts))

    def brought_back(
        self, store_ids: Collection[str], new: Details, old: Details | None, at: datetime
    ) -> list[Watch]:
        """The watches that `new` would set off, if it took the place of `old` at that time."""
        case_ids = self._index.brought_back(new, old)
        if not case_ids:
            return []
        watches = Watch.objects.filter(pk__in=case_ids, since__lte=at).select_related("erasure")
        return [
            watch
            for watch in watches.defer("sealed", "erasure__receipt")
            if not watch.erasure.scope or not set(store_ids).isdisjoint(watch.erasure.scope)
        ]


_lock = threading.Lock()
_latest: Lookout | None = None


def current() -> Lookout | None:
    """None if no watch can be kept now. A process builds it again only when a watch has changed."""
    global _latest
    key = keys.current()
    watches = lifetime.running().filter(key_id=key.id) if key else Watch.objects.none()
    checksum = watches.aggregate(sum=Sum("edition"))["sum"]
    with _lock:
        if key is None or checksum is None:
            _latest = None
        elif _latest is None or _latest.checksum != checksum:
            _latest = Lookout(key, dict(watches.values_list("pk", "edition")), _latest)
        return _latest


def version_details(version: Version) -> people.Version:
    path = version.path or ""
    return people.Version(version.id, version.store_id, version.memory_id, path, version.content or "")


def store_details(store: Store) -> people.Store:
    return people.Store(store.id, store.name, store.description, store.metadata)


def session_details(session: records.Session) -> people.Session:
    store_ids = [attached.store_id for attached in session.attachments]
    return people.Session(session.id, session.title, session.metadata, store_ids)
