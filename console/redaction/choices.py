"""What a person has chosen so far, and which versions are ticked as a result."""

from dataclasses import dataclass, field
from functools import cached_property

from console.mirror import occurrences
from console.models import Memory, Version
from console.redaction.cleaning import Cleaning
from console.text.matching import for_pieces
from console.text.pieces import with_identifiers

# Stands for the `deleted` version that the plan itself will write, which keeps the path.
OWN_DELETION = "deletion"


@dataclass(repr=False)
class Choices:
    """Where the person departed from what the console suggests. It holds on every screen."""

    # Text that they selected or typed, and pieces that they said are not sensitive.
    selected: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    # The ids of versions that they ticked, and of those that they unticked.
    added: set[str] = field(default_factory=set)
    spared: set[str] = field(default_factory=set)


@dataclass(repr=False)
class Selection:
    """The pieces and versions that follow from the choices, and from the cleaning once there is one."""

    memory: Memory
    # The version on which the person pressed Redact.
    start: Version
    choices: Choices
    cleaning: Cleaning | None = None
    whole_history: bool = False

    @cached_property
    def candidates(self) -> list[str]:
        """Every piece, including the ignored ones."""
        pieces = [piece for passage in self.choices.selected for piece in with_identifiers(passage)]
        if self.cleaning:
            pieces += self.cleaning.removed()
        return list(dict.fromkeys(piece.strip() for piece in pieces if piece.strip()))

    @cached_property
    def pieces(self) -> list[str]:
        ignored = set(self.choices.ignored)
        return [piece for piece in self.candidates if piece not in ignored]

    @cached_property
    def unredacted(self) -> set[str]:
        return set(self.memory.versions.filter(redacted_at=None).values_list("id", flat=True))

    @cached_property
    def suggested(self) -> set[str]:
        """The versions that are ticked unless the person unticks them."""
        found = self._like_start()
        if self.pieces:
            found.update(occurrences.in_memory(for_pieces(self.pieces), self.memory.id))
        if self.cleaning is None:
            return found
        if self.cleaning.delete and not self.pieces:
            found |= {*self.unredacted, OWN_DELETION}
        elif self.cleaning.delete and for_pieces(self.pieces).matches(self.cleaning.head.path or ""):
            found.add(OWN_DELETION)
        # The version that is being replaced is no longer a choice.
        return found - {self.cleaning.head.id}

    @cached_property
    def ticked(self) -> set[str]:
        ticked = (self.suggested | self.choices.added) - self.choices.spared
        if self.cleaning:
            ticked.add(self.cleaning.head.id)
        if self.cleaning and self.cleaning.delete:
            return ticked & {*self.unredacted, OWN_DELETION}
        return ticked & self.unredacted

    def still_held(self) -> list[str]:
        """The pieces that the cleaned text or path would still hold."""
        if self.cleaning is None or self.cleaning.delete:
            return []
        texts = (self.cleaning.content, self.cleaning.path)
        matcher = for_pieces(self.pieces)
        if not matcher.matches(*texts):
            return []
        return [piece for piece, part in zip(self.pieces, matcher.parts, strict=True) if part.matches(*texts)]

    def _like_start(self) -> set[str]:
        if self.whole_history:
            return set(self.unredacted)
        if self.start.sha is None or (self.cleaning and self.cleaning.head == self.start):
            return {self.start.id}
        return set(self.memory.versions.filter(sha=self.start.sha).values_list("id", flat=True))
