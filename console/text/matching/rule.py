"""What every kind of term has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from .escapes import Span
from .reading import Reading

_MAX_KEY = 4096  # SQLite refuses a LIKE pattern of over 50,000 bytes.


# No rule has a repr, which would carry its term into tracebacks and logs.
@dataclass(frozen=True, repr=False)
class Rule(ABC):
    letters: str

    @property
    def keys(self) -> list[str]:
        """Strings that are in the search form of every text that this rule matches."""
        if not self.letters:
            return []
        return [self.letters[:_MAX_KEY]]

    @property
    def symbols(self) -> list[str]:
        """For a rule without keys: the search symbols that every text with a match has."""
        return []

    @abstractmethod
    def spans(self, reading: Reading) -> Iterator[Span]:
        """The matches, as positions in the original text."""


class SpelledRule(Rule):
    """A rule whose every match spells out its letters."""

    @abstractmethod
    def confirm(self, reading: Reading, start: int, end: int) -> Span | None:
        """The match, if there is one, around a place in the folded text that has the rule's letters."""

    def spans(self, reading: Reading) -> Iterator[Span]:
        for span in reading.find(self.letters, self.confirm):
            if not reading.is_overruled(*span):
                yield reading.original_span(*span)
