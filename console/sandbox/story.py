"""A short way to write history: who did what, and how many days ago."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from console.sandbox.values import SECOND, Author, Json, api_key_id
from console.sandbox.workspace import Workspace


@dataclass
class Writer:
    """Writes as one author, a little later each time."""

    workspace: Workspace
    author: Author
    time: datetime

    def create(self, store: str, path: str, *lines: str) -> Json:
        return self.workspace.create_memory(store, path, "\n".join([*lines, ""]), self.author, self._tick())

    def replace(self, store: str, path: str, old: str, new: str) -> Json:
        memory = self.workspace.memory_at(store, path)
        content = memory["content"].replace(old, new)
        return self.workspace.update_memory(store, memory["id"], content, by=self.author, at=self._tick())

    def append(self, store: str, path: str, line: str) -> Json:
        memory = self.workspace.memory_at(store, path)
        content = f"{memory['content']}{line}\n"
        return self.workspace.update_memory(store, memory["id"], content, by=self.author, at=self._tick())

    def rename(self, store: str, path: str, new_path: str) -> Json:
        memory_id = self.workspace.memory_at(store, path)["id"]
        return self.workspace.update_memory(store, memory_id, path=new_path, by=self.author, at=self._tick())

    def delete(self, store: str, path: str) -> Json:
        memory_id = self.workspace.memory_at(store, path)["id"]
        return self.workspace.delete_memory(store, memory_id, self.author, self._tick())

    def _tick(self) -> datetime:
        self.time += timedelta(seconds=23)
        return self.time


class Story:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._now = datetime.fromtimestamp(workspace.now() / SECOND, UTC)

    def ago(self, days: float) -> datetime:
        return self._now - timedelta(days=days)

    def store(self, days: float, name: str, description: str, **metadata: str) -> str:
        return str(self.workspace.create_store(name, description, metadata, self.ago(days))["id"])

    def script(self, days: float) -> Writer:
        """Someone on the team, through the API."""
        actor = {"type": "api_actor", "api_key_id": api_key_id("the team's own script")}
        return Writer(self.workspace, actor, self.ago(days))

    def session(
        self,
        days: float,
        agent: str,
        title: str,
        *stores: str,
        status: str = "idle",
        access: str = "read_write",
    ) -> Writer:
        session = self.workspace.create_session(title, stores, agent, status, access, self.ago(days))
        return Writer(self.workspace, session["id"], self.ago(days))
