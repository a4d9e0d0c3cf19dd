"""What a case is about: a text or a person. The stages of a case know it only through these classes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from console.api import records
from console.models import Erasure, Match, Memory, Store, Version
from console.stores import services as stores
from console.text.matching import Matcher
from console.text.people import Dossier


@dataclass(frozen=True)
class Place:
    """A memory with something in it or, without a memory id, a store's own details or a session's."""

    store_id: str = ""
    memory_id: str = ""
    session_id: str = ""
    version_ids: list[str] = field(default_factory=list)
    # All of it is to go, which an approval to clean it does not cover.
    is_whole: bool = False

    @property
    def key(self) -> tuple[str, str, str]:
        return self.store_id, self.memory_id, self.session_id


@dataclass(frozen=True)
class CleanHead:
    """None leaves the content or the path as it is. The path may yet be taken or invalid."""

    content: str | None = None
    path: str | None = None


class Scan(ABC):
    """What one search of the local copy found for one case."""

    def __init__(self, case: Erasure) -> None:
        self.case = case

    @abstractmethod
    def places(self) -> list[Place]:
        """Where something is still to be erased."""

    def unanswered(self) -> list[Place]:
        """Where a possible match waits for an answer."""
        return []

    def kept_versions(self) -> set[str]:
        """The versions with a match that is someone else's, or that an answer has said to keep."""
        return set()

    def kept_stores(self) -> set[str]:
        return set()

    def dossier(self) -> Dossier | None:
        """All that is known of a person, for the watch."""
        return None

    def has_new_questions(self) -> bool:
        return False

    @abstractmethod
    def hits(self) -> dict[str, int]:
        """In how many places each term or identifier is, in their order, by a key that reveals nothing."""

    def note_hits(self) -> list[int]:
        """Keeps the most hits that each has had, as erasing takes them away, and returns those."""
        most = self.case.facts.setdefault("per_term", {})
        now = self.hits()
        for key, count in now.items():
            most[key] = max(count, most.get(key, 0))
        return [most[key] for key in now]

    @abstractmethod
    def may_be_mistyped(self, hits: list[int]) -> dict[int, list[str]]:
        """The positions where having no hit is suspicious, each with the texts that a watch would know."""

    def caveats(self) -> list[str]:
        """What limits the worth of a complete result."""
        return []

    def problems(self) -> list[str]:
        """Why the search itself cannot vouch for the result."""
        return []

    @abstractmethod
    def prepare_preview(self, places: Sequence[Place]) -> None:
        """Saves what a preview of these places needs. A command's flags make their choices."""

    def prepare_round(self) -> None:  # noqa: B027 - terms do not change between rounds
        """Puts on the case whatever the next steps will be worked out from."""

    def prepare_end(self) -> None:  # noqa: B027 - the matches are all that terms leave behind
        """Puts on the case what later checks and follow-ups should know."""

    @abstractmethod
    def sessions_to_forget(self) -> set[str]:
        """The sessions whose title and mount paths the console must no longer keep."""


class Subject(ABC):
    def __init__(self, case: Erasure) -> None:
        self.case = case

    @classmethod
    @abstractmethod
    def scan(cls, cases: Sequence[Erasure], listed: Sequence[records.Session] | None) -> list[Scan]:
        """Searches the local copy for all the cases. `listed` are the API's sessions, if they were read."""

    @abstractmethod
    def take(self, typed: str) -> None:
        """Puts typed lines on the case as its terms or identifiers, or raises `Invalid`."""

    @abstractmethod
    def terms(self) -> list[str]:
        """The values that are known to be the text or the person's."""

    @abstractmethod
    def matcher(self) -> Matcher:
        """Finds `terms`."""

    def deletes(self, match: Match, head: Version) -> bool:
        """Whether the memory, as it is now, is to be deleted."""
        return match.choice == Match.Choice.DELETE

    def loses_edit(self, match: Match, head: Version) -> bool:
        """Whether an edit by hand is still to be saved, and no longer can be."""
        return False

    @abstractmethod
    def clean_head(self, match: Match, head: Version) -> CleanHead: ...

    @abstractmethod
    def versions_to_redact(self, match: Match, memory: Memory) -> set[str]: ...

    @abstractmethod
    def store_changes(self, store: Store) -> stores.Fields: ...

    @abstractmethod
    def clean_session(self, session: records.Session) -> tuple[str, Mapping[str, str]]:
        """Its title and metadata as they are to be."""

    def session_changes(self, session: records.Session) -> stores.Fields:
        title, metadata = self.clean_session(session)
        changes: stores.Fields = {}
        if title != session.title:
            changes["title"] = title
        changed_keys = [key for key, value in session.metadata.items() if metadata.get(key) != value]
        if changed_keys:
            changes["metadata"] = {key: metadata.get(key) for key in changed_keys}
        return changes
