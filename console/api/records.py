"""What the API returns, as plain objects. Unknown fields are ignored and unknown values kept."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Generic, Self, TypeVar

from console.api.limits import AGENT_TOOLSET

Json = dict[str, Any]
T = TypeVar("T")
H = TypeVar("H", bound=Hashable)


def in_utc(time: datetime) -> datetime:
    """The API's times are UTC, whether they say so or not."""
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _time(value: str) -> datetime:
    return in_utc(datetime.fromisoformat(value))


def _id(value: object) -> str:
    if not value or not isinstance(value, str):
        raise ValueError("An id is empty, or is not text.")
    return value


@lru_cache(maxsize=1024)
def _shared(value: H) -> H:
    """One copy of a value that many records repeat, as an erasure holds every session at once."""
    return value


def _maybe_time(value: str | None) -> datetime | None:
    return _time(value) if value else None


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    more: bool
    server_time: datetime


@dataclass(frozen=True, slots=True)
class Store:
    id: str
    name: str
    description: str
    metadata: dict[str, str]
    created_at: datetime
    updated_at: datetime
    archived_at: datetime | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=_id(data["id"]),
            name=data["name"],
            description=data.get("description") or "",
            metadata=data.get("metadata") or {},
            created_at=_time(data["created_at"]),
            updated_at=_time(data["updated_at"]),
            archived_at=_maybe_time(data.get("archived_at")),
        )


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    store_id: str
    head_id: str
    path: str
    content: str | None
    sha: str
    size: int
    created_at: datetime
    updated_at: datetime

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=_id(data["id"]),
            store_id=_id(data["memory_store_id"]),
            head_id=_id(data["memory_version_id"]),
            path=data["path"],
            content=data.get("content"),
            sha=data["content_sha256"],
            size=data["content_size_bytes"],
            created_at=_time(data["created_at"]),
            updated_at=_time(data["updated_at"]),
        )


@dataclass(frozen=True, slots=True)
class Actor:
    type: str = ""
    id: str = ""

    @classmethod
    def parse(cls, data: Json | None) -> Self:
        if not data:
            return cls()
        # Each type of actor has its own name for the id.
        ids = (str(value) for key, value in data.items() if key.endswith("_id") and value)
        return cls(data["type"], next(ids, ""))


@dataclass(frozen=True, slots=True)
class Version:
    id: str
    store_id: str
    memory_id: str
    operation: str
    path: str | None
    content: str | None
    sha: str | None
    size: int | None
    created_at: datetime
    created_by: Actor = Actor()
    redacted_at: datetime | None = None
    redacted_by: Actor = Actor()

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=_id(data["id"]),
            store_id=_id(data["memory_store_id"]),
            memory_id=_id(data["memory_id"]),
            operation=data["operation"],
            path=data.get("path"),
            content=data.get("content"),
            sha=data.get("content_sha256"),
            size=data.get("content_size_bytes"),
            created_at=_time(data["created_at"]),
            created_by=Actor.parse(data.get("created_by")),
            redacted_at=_maybe_time(data.get("redacted_at")),
            redacted_by=Actor.parse(data.get("redacted_by")),
        )


@dataclass(frozen=True, slots=True)
class Attachment:
    store_id: str
    access: str
    mount_path: str
    instructions: str

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            store_id=_id(data["memory_store_id"]),
            access=_shared(data.get("access") or "read_write"),
            mount_path=data.get("mount_path") or "",
            instructions=data.get("instructions") or "",
        )

    @property
    def resource(self) -> Json:
        """As a request to create a session has it."""
        entry = {"type": "memory_store", "memory_store_id": self.store_id, "access": self.access}
        if self.instructions:
            entry["instructions"] = self.instructions
        return entry


def _attachments(data: Json) -> tuple[Attachment, ...]:
    resources = data.get("resources") or ()
    return tuple(Attachment.parse(entry) for entry in resources if entry["type"] == "memory_store")


def session_request(agent_id: str, environment_id: str, title: str, stores: Iterable[Attachment]) -> Json:
    request: Json = {"agent": agent_id, "environment_id": environment_id}
    if title:
        request["title"] = title
    request["resources"] = [attached.resource for attached in stores]
    return request


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    name: str
    tool_types: tuple[str, ...]

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(data["id"], data.get("name") or "", tuple(t["type"] for t in data.get("tools") or ()))

    @property
    def reaches_stores(self) -> bool:
        return AGENT_TOOLSET in self.tool_types


@dataclass(frozen=True, slots=True)
class Environment:
    id: str
    name: str

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(data["id"], data.get("name") or "")


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    title: str
    agent: Agent
    status: str
    attachments: tuple[Attachment, ...]
    created_at: datetime
    updated_at: datetime
    archived_at: datetime | None
    environment_id: str = ""
    metadata: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=_id(data["id"]),
            title=data.get("title") or "",
            agent=_shared(Agent.parse(data["agent"])),
            status=_shared(data["status"]),
            attachments=_attachments(data),
            created_at=_time(data["created_at"]),
            updated_at=_time(data["updated_at"]),
            archived_at=_maybe_time(data.get("archived_at")),
            environment_id=_shared(data.get("environment_id") or ""),
            metadata=data.get("metadata") or {},
        )


@dataclass(frozen=True, slots=True)
class Deployment:
    id: str
    name: str
    status: str
    attachments: tuple[Attachment, ...]

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=_id(data["id"]),
            name=data.get("name") or "",
            status=data.get("status") or "",
            attachments=_attachments(data),
        )

    def uses(self, store_id: str) -> bool:
        return any(attached.store_id == store_id for attached in self.attachments)


@dataclass(frozen=True, slots=True)
class Dream:
    id: str
    status: str
    input_store_id: str
    output_store_id: str
    session_ids: tuple[str, ...]
    model: str
    error_type: str
    error_message: str
    tokens: int
    created_at: datetime
    ended_at: datetime | None
    instructions: str = ""
    # The dream's own session, whose transcript holds what it read.
    session_id: str = ""

    @classmethod
    def parse(cls, data: Json) -> Self:
        inputs = {entry["type"]: entry for entry in data["inputs"]}
        outputs = {entry["type"]: entry for entry in data.get("outputs") or ()}
        return cls(
            id=_id(data["id"]),
            status=data["status"],
            input_store_id=inputs.get("memory_store", {}).get("memory_store_id", ""),
            output_store_id=outputs.get("memory_store", {}).get("memory_store_id", ""),
            session_ids=tuple(inputs.get("sessions", {}).get("session_ids", ())),
            model=(data.get("model") or {}).get("id", ""),
            error_type=(data.get("error") or {}).get("type", ""),
            error_message=(data.get("error") or {}).get("message", ""),
            tokens=sum(n or 0 for key, n in (data.get("usage") or {}).items() if key.endswith("_tokens")),
            created_at=_time(data["created_at"]),
            ended_at=_maybe_time(data.get("ended_at")),
            instructions=data.get("instructions") or "",
            session_id=data.get("session_id") or "",
        )

    @property
    def ended(self) -> bool:
        return self.status in ("completed", "failed", "canceled")
