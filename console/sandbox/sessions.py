"""Sessions, and the memory stores attached to them. No agent ever runs."""

import re
from collections.abc import Sequence
from datetime import datetime

from console.api.limits import INSTRUCTIONS_CHARS, SESSION_STORES, SESSION_TITLE_CHARS
from console.sandbox import checks
from console.sandbox.agents import Agents
from console.sandbox.errors import invalid, not_found
from console.sandbox.stores import Stores
from console.sandbox.values import Json, new_id, stamp

SESSION_STATUSES = ("running", "idle", "rescheduling", "terminated")

_NOT_IN_SNAPSHOT = ("created_at", "updated_at", "archived_at", "metadata")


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
        with self.db.write_transaction():
            request = {
                "agent": self._agent_named(agent_name, at)["id"],
                "environment_id": self._any_environment(at)["id"],
                "title": title,
                "resources": store_resources(stores, access),
            }
            return self.start_session(request, status=status, at=at)

    def start_session(self, request: Json, *, status: str = "idle", at: datetime | None = None) -> Json:
        """Takes the body of `POST /v1/sessions`."""
        with self.db.write_transaction():
            environment_id = checks.identifier(request.get("environment_id"), "environment_id")
            session = {
                "type": "session",
                "id": new_id("sesn"),
                "title": checks.optional_text(request.get("title"), "title", most=SESSION_TITLE_CHARS),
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
        with self.db.write_transaction():
            return self._save(self.session(session_id) | changes | {"updated_at": stamp(self.now())})

    def update_session(self, session_id: str, request: Json) -> Json:
        """Takes the body of `POST /v1/sessions/{id}`."""
        with self.db.write_transaction():
            session = self.session(session_id)
            if self.quirks.strict_session_updates and (
                session["archived_at"] or session["status"] == "running"
            ):
                raise self._refusal("A running or archived session cannot be updated.")
            if "title" in request:
                session["title"] = checks.optional_text(request["title"], "title", most=SESSION_TITLE_CHARS)
            session["metadata"] = checks.merged_metadata(session["metadata"], request.get("metadata"))
            session["updated_at"] = stamp(self.now())
            return self._save(session)

    def archive_session(self, session_id: str) -> Json:
        with self.db.write_transaction():
            session = self._stopped_session(session_id)
            if session["archived_at"]:
                return session
            now = stamp(self.now())
            return self._save(session | {"archived_at": now, "updated_at": now})

    def delete_session(self, session_id: str) -> Json:
        with self.db.write_transaction():
            links = _links(self._stopped_session(session_id))
            self.db.run_each("DELETE FROM links WHERE target = ? AND document = ?", links)
            self.db.run("DELETE FROM documents WHERE id = ?", session_id)
        return {"id": session_id, "type": "session_deleted"}

    def _stopped_session(self, session_id: str) -> Json:
        session = self.session(session_id)
        if session["status"] == "running":
            raise self._refusal("A running session can be neither archived nor deleted.")
        return session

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
        access = wanted.get("access") or "read_write"
        instructions = wanted.get("instructions")
        return {
            "type": "memory_store",
            "memory_store_id": store["id"],
            "access": checks.choice(access, "access", ("read_write", "read_only")),
            "instructions": checks.optional_text(instructions, "instructions", most=INSTRUCTIONS_CHARS),
            "name": store["name"],
            "description": store["description"],
            "mount_path": _mount_path(self.quirks.mount_root, store["name"], taken),
        }


def store_resources(store_ids: Sequence[str], access: str) -> list[Json]:
    return [{"type": "memory_store", "memory_store_id": store_id, "access": access} for store_id in store_ids]


def _mount_path(root: str, name: str, taken: list[str]) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "store"
    path = f"{root}/{slug}"
    number = 1
    while path in taken:
        number += 1
        path = f"{root}/{slug}-{number}"
    return path


def _links(session: Json) -> list[tuple[str, str]]:
    """What the list of sessions can be filtered by."""
    agent = session["agent"]
    targets = [agent["id"], f"{agent['id']}@{agent['version']}"]
    targets += [resource["memory_store_id"] for resource in session["resources"]]
    return [(target, session["id"]) for target in targets]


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
