"""Sessions, and the memory stores attached to them. No agent ever runs."""

import re
from collections.abc import Sequence
from datetime import datetime

from console.api.limits import INSTRUCTIONS_CHARS, SESSION_STORES
from console.sandbox import checks
from console.sandbox.agents import Agents
from console.sandbox.errors import invalid, not_found
from console.sandbox.stores import Stores
from console.sandbox.values import Json, new_id, stamp

SESSION_STATUSES = ("running", "idle", "rescheduling", "terminated")

_NOT_IN_SNAPSHOT = ("created_at", "updated_at", "archived_at", "metadata")
_TITLE_CHARS = 500


class Sessions(Agents, Stores):
    def create_session(
        self,
        title: str | None = None,
        stores: Sequence[str] = (),
        agent_name: str = "Assistant",
        status: str = "idle",
        access: str = "read_write",
        at: datetime | None = None,
    ) -> Json:
        """Makes the agent, and an environment, if they do not exist yet."""
        resources = [{"type": "memory_store", "memory_store_id": store, "access": access} for store in stores]
        with self.db.writing():
            named = [agent for agent in self.agents() if agent["name"] == agent_name]
            agent = named[0] if named else self.create_agent(agent_name, at=at)
            environment = (self.environments() or [self.create_environment("Default", at)])[0]
            request = {"agent": agent["id"], "environment_id": environment["id"], "resources": resources}
            return self.start_session(request | {"title": title}, status=status, at=at)

    def start_session(self, request: Json, *, status: str = "idle", at: datetime | None = None) -> Json:
        """Takes the body of `POST /v1/sessions`."""
        with self.db.writing():
            environment_id = checks.identifier(request.get("environment_id"), "environment_id")
            session = {
                "type": "session",
                "id": new_id("sesn"),
                "title": checks.optional_text(request.get("title"), "title", most=_TITLE_CHARS),
                "status": checks.choice(status, "status", SESSION_STATUSES),
                "agent": self._agent_snapshot(request.get("agent")),
                "environment_id": self.document("environment", environment_id)["id"],
                "resources": self._resources(request.get("resources", [])),
                "metadata": checks.metadata(request.get("metadata")),
                **_nothing_ran(),
                **self._new_times(at),
            }
            self.db.run_each("INSERT INTO links VALUES (?, ?)", _links(session))
            return self._save(session)

    def session(self, session_id: str) -> Json:
        return self.document("session", session_id)

    def sessions(self) -> list[Json]:
        return self.documents("session")

    def set_session_status(self, session_id: str, status: str) -> Json:
        changes = {"status": checks.choice(status, "status", SESSION_STATUSES)}
        with self.db.writing():
            return self._save(self.session(session_id) | changes | {"updated_at": stamp(self.now())})

    def archive_session(self, session_id: str) -> Json:
        with self.db.writing():
            session, now = self.session(session_id), stamp(self.now())
            if session["archived_at"]:
                return session
            return self._save(session | {"archived_at": now, "updated_at": now})

    def delete_session(self, session_id: str) -> Json:
        with self.db.writing():
            links = _links(self.session(session_id))
            self.db.run_each("DELETE FROM links WHERE target = ? AND document = ?", links)
            self.db.run("DELETE FROM documents WHERE id = ?", session_id)
        return {"id": session_id, "type": "session_deleted"}

    def _agent_snapshot(self, wanted: object) -> Json:
        reference = wanted if isinstance(wanted, dict) else {"id": wanted}
        agent = self.document("agent", checks.identifier(reference.get("id"), "agent"))
        if reference.get("version") not in (None, agent["version"]):
            raise not_found("agent version")
        return {name: value for name, value in agent.items() if name not in _NOT_IN_SNAPSHOT}

    def _resources(self, wanted: object) -> list[Json]:
        resources: list[Json] = []
        for item in checks.items(wanted, "resources", most=SESSION_STORES):
            resource = self._resource(item, taken=[other["mount_path"] for other in resources])
            if any(other["memory_store_id"] == resource["memory_store_id"] for other in resources):
                raise invalid("resources: a memory store can be attached only once.")
            resources.append(resource)
        return resources

    def _resource(self, item: object, taken: list[str]) -> Json:
        wanted = checks.fields(item, "resource", ("type", "memory_store_id", "access", "instructions"))
        checks.choice(wanted.get("type"), "resource type", ("memory_store",))
        store = self.store(checks.identifier(wanted.get("memory_store_id"), "memory_store_id"))
        if store["archived_at"]:
            raise invalid("An archived memory store cannot be attached to a session.")
        access, instructions = wanted.get("access") or "read_write", wanted.get("instructions")
        return {
            "type": "memory_store",
            "memory_store_id": store["id"],
            "access": checks.choice(access, "access", ("read_write", "read_only")),
            "instructions": checks.optional_text(instructions, "instructions", most=INSTRUCTIONS_CHARS),
            "name": store["name"],
            "description": store["description"],
            "mount_path": _mount_path(store["name"], taken),
        }


def _mount_path(name: str, taken: list[str]) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "store"
    suffixes = ["", *(f"-{number}" for number in range(2, SESSION_STORES + 1))]
    return next(path for suffix in suffixes if (path := f"/mnt/memory/{slug}{suffix}") not in taken)


def _links(session: Json) -> list[tuple[str, str]]:
    """What the list of sessions can be filtered by."""
    agent, stores = session["agent"], [resource["memory_store_id"] for resource in session["resources"]]
    return [(target, session["id"]) for target in (agent["id"], f"{agent['id']}@{agent['version']}", *stores)]


def _nothing_ran() -> Json:
    return {
        "async_tools": {"type": "disabled"},
        "budget": None,
        "deployment_id": None,
        "outcome_evaluations": [],
        "stats": {"active_seconds": 0.0, "duration_seconds": 0.0},
        "usage": {"input_tokens": 0, "output_tokens": 0, "cache_read_input_tokens": 0},
        "vault_ids": [],
    }
