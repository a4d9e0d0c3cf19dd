"""Saving a case, and moving it from one state to the next."""

from collections.abc import Iterable

from django.utils import timezone

from console import audit_log
from console.db.transactions import write_transaction
from console.mirror import purge
from console.models import Erasure

_SAVED = ("actor", "terms", "person", "answers", "dossier", "sessions", "memo", "facts", "receipt")
_NOT_WAITING = {"waiting_reason": "", "waiting_since": None, "resume_at": None}
_OUT_OF_BATCH = {"batch_row": None, "batch_row_at": None, "batch_approver": "", "batch_seen": ""}


def move(case: Erasure, *, to: Erasure.State, only_from: Iterable[str] = ()) -> bool:
    """Saves the case in a new state. False, with the case reloaded, if someone else moved it first."""
    fields = {name: getattr(case, name) for name in _SAVED}
    with write_transaction():
        row = Erasure.objects.filter(id=case.id, state__in=list(only_from) or [case.state])
        moved = row.update(state=to, updated_at=timezone.now(), **fields, **_NOT_WAITING, **_OUT_OF_BATCH)
    case.refresh_from_db()
    return bool(moved)


def save_facts(cases: Iterable[Erasure]) -> None:
    with write_transaction():
        for case in cases:
            Erasure.objects.filter(id=case.id).update(facts=case.facts)


def wipe(case: Erasure, *, to: Erasure.State) -> None:
    """Saves the case without anything that names its subject. A scrub then takes that out of the files."""
    with write_transaction():
        case.terms = []
        case.person = {}
        case.answers = {}
        case.dossier = {}
        case.sessions = []
        case.facts.pop("asked", None)
        case.facts.pop("to_recall", None)
        case.matches.update(content=None)
        move(case, to=to)
        purge.owe_scrub()


def log(case: Erasure, by: str, outcome: str) -> None:
    audit_log.record(by, "erasure", outcome=outcome, target=case.id, reference=case.reference)
