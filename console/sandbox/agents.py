"""Agents and environments: only what it takes to start a session."""

from datetime import datetime

from console.api.limits import AGENT_TOOLSET
from console.sandbox.documents import Documents
from console.sandbox.values import Json, new_id

MODEL = "claude-sonnet-5-5"

_TOOLSET = {
    "type": AGENT_TOOLSET,
    "configs": [],
    "default_config": {"enabled": True, "permission_policy": {"type": "always_allow"}},
}


class Agents(Documents):
    def create_agent(
        self, name: str, description: str | None = None, toolset: bool = True, at: datetime | None = None
    ) -> Json:
        agent: Json = {
            "type": "agent",
            "id": new_id("agent"),
            "version": 1,
            "name": name,
            "description": description,
            "model": {"id": MODEL, "speed": "standard"},
            "system": None,
            "tools": [_TOOLSET] if toolset else [],
            "skills": [],
            "mcp_servers": [],
            "multiagent": None,
            "execution_identity": {"type": "service_account"},
            "metadata": {},
        }
        with self.db.write_transaction():
            return self._save(agent | self._new_times(at))

    def create_environment(self, name: str, at: datetime | None = None) -> Json:
        packages: Json = {manager: [] for manager in ("apt", "cargo", "gem", "go", "npm", "pip")}
        environment: Json = {
            "type": "environment",
            "id": new_id("env"),
            "name": name,
            "description": None,
            "config": {"type": "cloud", "networking": {"type": "unrestricted"}, "packages": packages},
            "metadata": {},
        }
        with self.db.write_transaction():
            return self._save(environment | self._new_times(at))

    def _agent_named(self, name: str, at: datetime | None) -> Json:
        for agent in self.agents():
            if agent["name"] == name:
                return agent
        return self.create_agent(name, at=at)

    def _any_environment(self, at: datetime | None) -> Json:
        environments = self.environments()
        if environments:
            return environments[0]
        return self.create_environment("Default", at)

    def agents(self) -> list[Json]:
        return self.documents("agent")

    def environments(self) -> list[Json]:
        return self.documents("environment")
