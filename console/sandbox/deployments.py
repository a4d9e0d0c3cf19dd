"""Deployments: agents that start sessions by themselves. In the sandbox none ever starts one."""

from collections.abc import Sequence
from datetime import datetime

from console.sandbox.paging import Page
from console.sandbox.sessions import Sessions, store_resources
from console.sandbox.values import Json, new_id, stamp

DEPLOYMENT_STATUSES = ("active", "paused")


class Deployments(Sessions):
    def create_deployment(
        self,
        name: str,
        stores: Sequence[str] = (),
        agent_name: str = "Assistant",
        access: str = "read_write",
        at: datetime | None = None,
    ) -> Json:
        """Makes the agent, and an environment, if they do not exist yet."""
        with self.db.write_transaction():
            resources = store_resources(stores, access)
            self._resources(resources)
            agent = self._agent_named(agent_name, at)
            deployment: Json = {
                "type": "deployment",
                "id": new_id("depl"),
                "name": name,
                "description": None,
                "status": "active",
                "paused_reason": None,
                "agent": {"type": "agent", "id": agent["id"], "version": agent["version"]},
                "environment_id": self._any_environment(at)["id"],
                "resources": resources,
                "async_tools": {"type": "disabled"},
                "initial_events": [],
                "metadata": {},
                "schedule": None,
                "vault_ids": [],
                **self._new_times(at),
            }
            links = [(target, deployment["id"]) for target in (agent["id"], *stores)]
            self.db.run_each("INSERT INTO links VALUES (?, ?)", links)
            return self._save(deployment)

    def deployments(self) -> list[Json]:
        return self.documents("deployment")

    def _pause_deployments_of(self, store_id: str) -> None:
        changes = {
            "status": "paused",
            "paused_reason": {"type": "error", "error": {"type": "memory_store_archived_error"}},
            "updated_at": stamp(self.now()),
        }
        active = self.list_documents(
            "deployment", Page(), include_archived=False, statuses=["active"], linked_to=[store_id]
        )
        for deployment in active["data"]:
            self._save(deployment | changes)
