"""The calls that change something. Only the executor's actions and the API check may import this."""

from collections.abc import Mapping, Sequence

from console.api.client import STORES, Reader, route
from console.api.records import Dream, Json, Memory, Session, Store, Version

_FULL = {"view": "full"}


class Writer(Reader):
    def create_store(self, *, name: str, description: str, metadata: Mapping[str, str]) -> Store:
        body = {"name": name, "description": description, "metadata": metadata}
        return self.transport.call("POST", STORES, Store.parse, body=body)

    def update_store(self, store_id: str, changes: Json) -> Store:
        """`changes` holds any of name, description and metadata, where None removes a key."""
        return self.transport.call("POST", route(STORES, store_id), Store.parse, body=changes)

    def archive_store(self, store_id: str) -> Store:
        return self.transport.call("POST", route(STORES, store_id, "archive"), Store.parse)

    def delete_store(self, store_id: str) -> None:
        self.transport.call("DELETE", route(STORES, store_id), lambda reply: reply["id"])

    def create_memory(self, store_id: str, *, path: str, content: str) -> Memory:
        url = route(STORES, store_id, "memories")
        return self.transport.call("POST", url, Memory.parse, _FULL, {"path": path, "content": content})

    def update_memory(
        self, store_id: str, memory_id: str, *, expected_sha: str, content: str | None, path: str | None
    ) -> Memory:
        body: Json = {"precondition": {"type": "content_sha256", "content_sha256": expected_sha}}
        if content is not None:
            body["content"] = content
        if path is not None:
            body["path"] = path
        url = route(STORES, store_id, "memories", memory_id)
        return self.transport.call("POST", url, Memory.parse, _FULL, body)

    def delete_memory(self, store_id: str, memory_id: str, *, expected_sha: str) -> None:
        url = route(STORES, store_id, "memories", memory_id)
        query = {"expected_content_sha256": expected_sha}
        self.transport.call("DELETE", url, lambda reply: reply["id"], query)

    def redact_version(self, store_id: str, version_id: str) -> Version:
        url = route(STORES, store_id, "memory_versions", version_id, "redact")
        return self.transport.call("POST", url, Version.parse)

    def create_session(self, request: Json) -> Session:
        """`request` holds agent, environment_id, resources and optionally title."""
        return self.transport.call("POST", "sessions", Session.parse, body=request)

    def update_session(self, session_id: str, changes: Json) -> Session:
        """`changes` holds any of title and metadata, where None removes a key."""
        return self.transport.call("POST", route("sessions", session_id), Session.parse, body=changes)

    def delete_session(self, session_id: str) -> None:
        """Removes the session and its transcript for good. The API refuses while it is running."""
        self.transport.call("DELETE", route("sessions", session_id), lambda reply: reply["id"])

    def create_dream(
        self, *, store_id: str, session_ids: Sequence[str], model: str, instructions: str = ""
    ) -> Dream:
        body: Json = {
            "inputs": [
                {"type": "memory_store", "memory_store_id": store_id},
                {"type": "sessions", "session_ids": list(session_ids)},
            ],
            "model": model,
            "output_behavior": {"type": "create_new"},
        }
        if instructions:
            body["instructions"] = instructions
        return self.transport.call("POST", "dreams", Dream.parse, body=body)

    def cancel_dream(self, dream_id: str) -> Dream:
        return self.transport.call("POST", route("dreams", dream_id, "cancel"), Dream.parse)
