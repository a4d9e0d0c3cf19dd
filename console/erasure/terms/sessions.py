"""The sessions whose title or metadata holds a term."""

from collections.abc import Iterator, Sequence

from console.api import records
from console.models import Erasure, Session
from console.text import people
from console.text.fingerprints import texts_of
from console.text.matching import Matcher


def holding(
    matcher: Matcher, case: Erasure, listed: Sequence[records.Session] | None
) -> list[people.Session]:
    """Searches those that the API has `listed`, or else the local copy, which has only recent titles."""
    candidates = _copied(case.scope) if listed is None else _in_scope(listed, case)
    return [session for session in candidates if matcher.matches(*texts_of(session))]


def previewed(case: Erasure) -> dict[str, people.Session]:
    return {data["id"]: people.Session(**data) for data in case.sessions}


def _in_scope(listed: Sequence[records.Session], case: Erasure) -> Iterator[people.Session]:
    """One that was found stays in scope, even if deleting its store has taken the attachment away."""
    wanted = set(case.scope)
    found = set(case.matches.values_list("session_id", flat=True))
    for session in listed:
        is_attached = any(attached.store_id in wanted for attached in session.attachments)
        if not wanted or is_attached or session.id in found:
            yield people.Session(session.id, session.title, session.metadata)


def _copied(scope: list[str]) -> Iterator[people.Session]:
    rows = Session.objects.filter(gone=False)
    if scope:
        rows = rows.filter(attachments__store_id__in=scope)
    for session_id, title in dict(rows.values_list("id", "title")).items():
        yield people.Session(session_id, title)
