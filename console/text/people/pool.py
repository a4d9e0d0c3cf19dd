"""What has been loaded from the workspace for one request."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from .places import Session, Store, Version, Workspace


class Pool:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.stores: dict[str, Store] = {}
        self.sessions: dict[str, Session] = {}
        self.memories: dict[str, dict[str, Version]] = defaultdict(dict)
        self.by_store: dict[str, set[str]] = defaultdict(set)
        self._whole: set[str] = set()
        self._companions: dict[str, int] = {}

    def add(self, versions: Iterable[Version]) -> None:
        for version in versions:
            # The order of the latest listing counts, as it is the fullest.
            self.memories[version.memory_id].pop(version.id, None)
            self.memories[version.memory_id][version.id] = version
            self.by_store[version.store_id].add(version.memory_id)

    def add_found(self, version: Version) -> None:
        if version.id not in self.memories.get(version.memory_id, ()):
            self.add([version])

    def versions(self, memory_id: str) -> list[Version]:
        found = self.memories[memory_id].values()
        return sorted(found, key=lambda each: (each.is_head, each.at.timestamp() if each.at else 0))

    def known(self, store_id: str) -> list[Version]:
        return [
            version for memory_id in sorted(self.by_store[store_id]) for version in self.versions(memory_id)
        ]

    def load_stores(self, ids: Collection[str]) -> None:
        missing = set(ids) - self.stores.keys() - self._whole
        if missing:
            self.stores.update((store.id, store) for store in self.workspace.stores(missing))

    def load_sessions(self, ids: Collection[str]) -> None:
        if ids:
            self.sessions.update((session.id, session) for session in self.workspace.sessions_among(ids))

    def load_histories(self, memory_ids: Collection[str]) -> None:
        missing = set(memory_ids) - self._whole
        if missing:
            self._whole |= missing
            self.add(self.workspace.histories(missing))

    def contents(self, store_id: str) -> list[Version]:
        if store_id not in self._whole:
            self.add(self.workspace.contents(store_id))
            self._whole |= {store_id, *self.by_store[store_id]}
        return self.known(store_id)

    def has_whole(self, store_id: str) -> bool:
        return store_id in self._whole

    def companions(self, store_id: str) -> int:
        if store_id not in self._companions:
            self._companions[store_id] = self.workspace.companions(store_id)
        return self._companions[store_id]
