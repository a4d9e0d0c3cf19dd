"""Finds what a workspace holds about one person, and what erasing them leaves. See docs/people.md."""

from .access import Passage, passages
from .dossier import Answers, Claim, Clue, Dossier, MemoryClaim, Person, Verdict, unseen_key
from .findings import Finding
from .investigation import Request, investigate
from .judge import Judge
from .places import Session, Sieve, Store, Version, Workspace
from .report import Place, Question, Report, flag_answers, place_by_place
from .results import MemoryResult, SessionResult, StoreResult

__all__ = [
    "Answers",
    "Claim",
    "Clue",
    "Dossier",
    "Finding",
    "Judge",
    "MemoryClaim",
    "MemoryResult",
    "Passage",
    "Person",
    "Place",
    "Question",
    "Report",
    "Request",
    "Session",
    "SessionResult",
    "Sieve",
    "Store",
    "StoreResult",
    "Verdict",
    "Version",
    "Workspace",
    "flag_answers",
    "investigate",
    "passages",
    "place_by_place",
    "unseen_key",
]
