"""The running watches, made ready for checking text against them."""

import threading
from datetime import datetime

from console.models import Store, Version, Watch
from console.text import people
from console.text.fingerprints import Details, Index, Key, Subject
from console.thread_pool import batches
from console.watch import keys, lifetime


class Lookout:
    def __init__(self, key: Key, editions: dict[str, str], earlier: "Lookout | None") -> None:
        """`editions` are by case id. What `earlier` has read is not read again."""
        self.editions = editions
        self.subjects: dict[str, Subject] = {}
        for case_id, edition in editions.items():
            if earlier and earlier.editions.get(case_id) == edition and case_id in earlier.subjects:
                self.subjects[case_id] = earlier.subjects[case_id]
        for batch in batches(editions.keys() - self.subjects.keys()):
            for watch in Watch.objects.filter(pk__in=batch):
                if subject := lifetime.subject_of(watch, key):
                    self.subjects[watch.pk] = subject
        self._index = Index(key, self.subjects)

    def brought_back(self, store_id: str, new: Details, old: Details | None, at: datetime) -> list[Watch]:
        """The watches that `new` would set off, if it took the place of `old` at that time."""
        case_ids = self._index.brought_back(new, old)
        if not case_ids:
            return []
        watches = Watch.objects.filter(pk__in=case_ids, since__lte=at).select_related("erasure")
        return [
            watch
            for watch in watches.defer("sealed", "erasure__receipt")
            if not watch.erasure.scope or store_id in watch.erasure.scope
        ]


_lock = threading.Lock()
_latest: Lookout | None = None


def current() -> Lookout | None:
    """None if no watch can be kept now. A process builds it again only when a watch has changed."""
    global _latest
    watches = list(lifetime.running().values_list("pk", "edition", "key_id"))
    key = keys.current() if watches else None
    editions = {case_id: edition for case_id, edition, key_id in watches if key and key.id == key_id}
    with _lock:
        if key is None or not editions:
            _latest = None
        elif _latest is None or _latest.editions != editions:
            _latest = Lookout(key, editions, _latest)
        return _latest


def version_details(version: Version) -> people.Version:
    path = version.path or ""
    return people.Version(version.id, version.store_id, version.memory_id, path, version.content or "")


def store_details(store: Store) -> people.Store:
    return people.Store(store.id, store.name, store.description, store.metadata)
