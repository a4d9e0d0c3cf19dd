"""Short ways to write history, by path."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from console.sandbox.workspace import Workspace


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


@dataclass
class Writer:
    """`put` and `rename` return the new version's id."""

    workspace: Workspace
    store: str
    by: str | None

    def put(self, path, content, at=None):
        if path not in {memory["path"] for memory in self.workspace.memories(self.store)}:
            return self.workspace.create_memory(self.store, path, content, self.by, at)["memory_version_id"]
        return self._update(path, content=content, at=at)

    def rename(self, path, to, content=None):
        return self._update(path, path=to, content=content)

    def swap(self, one, two):
        for old, new in ((one, "/tmp"), (two, one), ("/tmp", two)):
            self.rename(old, new)

    def delete(self, path, at=None):
        self.workspace.delete_memory(self.store, self.id_at(path), self.by, at)

    def id_at(self, path):
        return self.workspace.memory_at(self.store, path)["id"]

    def _update(self, current, /, **fields):
        memory = self.workspace.update_memory(self.store, self.id_at(current), by=self.by, **fields)
        return memory["memory_version_id"]
