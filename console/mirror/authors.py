"""Who wrote or redacted a version, in words."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q

from console import actors
from console.models import Session, Version

AGENT_PREFIX = "agent:"
_KINDS = {
    "session_actor": "Session",
    "api_actor": "API key",
    "user_actor": "Anthropic Console user",
    "service_account_actor": "Service account",
}


@dataclass(frozen=True)
class Author:
    name: str
    detail: str = ""
    session_id: str = ""


def _console_actor(version: Version) -> str:
    # A write that found its text already there names a version that an agent made.
    return "" if version.actor_type == "session_actor" else version.written_by


class Authors:
    """Looks up the names for a page of versions at once."""

    def __init__(self, versions: Iterable[Version]) -> None:
        found = list(versions)
        self._people = actors.names(a for v in found for a in (_console_actor(v), v.redacted_by))
        self._sessions = Session.objects.in_bulk(
            {v.actor_id for v in found if v.actor_type == "session_actor"}
        )

    def writer(self, version: Version) -> Author:
        if actor := _console_actor(version):
            return Author(self._people[actor], "in this console")
        return self._from_api(version.actor_type, version.actor_id)

    def redactor(self, version: Version) -> Author:
        if version.redacted_by:
            return Author(self._people[version.redacted_by], "in this console")
        return self._from_api(version.redactor_type, version.redactor_id)

    def _from_api(self, kind: str, actor_id: str) -> Author:
        if kind != "session_actor":
            return Author(_short(kind, actor_id) if kind else "Unknown author")
        session = self._sessions.get(actor_id)
        if session and session.agent_name:
            return Author(session.agent_name, session.title, actor_id)
        return Author(_short(kind, actor_id), session_id=actor_id)


def _short(kind: str, actor_id: str) -> str:
    return f"{_KINDS.get(kind, 'Author')} …{actor_id[-4:]}"


def choices(store_id: str | None = None) -> list[tuple[str, str]]:
    """The values and labels of an author filter. `written_by` takes the values."""
    sessions = Session.objects.exclude(agent_id="")
    if store_id:
        sessions = sessions.filter(id__in=Version.objects.filter(store_id=store_id).values("actor_id"))
    agents = dict(sessions.order_by().values_list("agent_id", "agent_name").distinct())
    by_agent = [(AGENT_PREFIX + agent_id, name) for agent_id, name in agents.items()]
    return [
        ("session_actor", "Any agent"),
        *sorted(by_agent, key=lambda choice: choice[1]),
        ("console", "People in this console"),
        ("api_actor", "API keys"),
        ("user_actor", "Anthropic Console users"),
        ("service_account_actor", "Service accounts"),
    ]


def written_by(choice: str) -> Q:
    """A filter on versions, for a value from `choices` or an author's own id."""
    here = ~Q(written_by="")
    if not choice:
        return Q()
    if choice == "console":
        return here
    if choice == "api_actor":
        return Q(actor_type=choice) & ~here
    if choice in _KINDS:
        return Q(actor_type=choice)
    if choice.startswith(AGENT_PREFIX):
        sessions = Session.objects.filter(agent_id=choice.removeprefix(AGENT_PREFIX))
        return Q(actor_id__in=sessions.values("id"))
    return Q(actor_id=choice)
