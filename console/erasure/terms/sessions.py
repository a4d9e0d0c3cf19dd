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
    candidates = _copied(case.scope) if listed is None else _in_scope(listed, case.scope)
    return [session for session in candidates if matcher.matches(*texts_of(session))]


def previewed(case: Erasure) -> dict[str, people.Session]:
    return {data["id"]: people.Session(**data) for data in case.sessions}


def _in_scope(listed: Sequence[records.Session], scope: list[str]) -> Iterator[people.Session]:
    wanted = set(scope)
    for session in listed:
        if not wanted or any(attached.store_id in wanted for attached in session.attachments):
            yield people.Session(session.id, session.title, session.metadata)


def _copied(scope: list[str]) -> Iterator[people.Session]:
    rows = Session.objects.filter(gone=False)
    if scope:
        rows = rows.filter(attachments__store_id__in=scope)
    for session_id, title in dict(rows.values_list("id", "title")).items():
        yield people.Session(session_id, title)
