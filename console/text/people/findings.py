"""What is found in a text, and what is known about the place that the text is in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from console.text.structure import Part, PartKind, Span

from .dossier import Claim, Verdict
from .hits import Hit

_KINDS = {
    PartKind.SECTION: "section",
    PartKind.BLOCK: "section",
    PartKind.ROW: "row",
    PartKind.ITEM: "item",
    PartKind.LINE: "item",
}


@dataclass(frozen=True, repr=False)
class Finding:
    """`kind` is store, memory, section, row, column, record, item, index line, passage or mention.

    One of the kind `name` is a name that may be theirs, where the request gives none.
    """

    kind: str
    claim: Claim
    # The same for this place in every later check.
    key: str
    decision: bool | None
    start: int = 0
    end: int = 0
    # The line or record around it.
    context: Span = (0, 0)
    # For a store or a session: name, description, title, or the key of a metadata value.
    field: str = ""
    part: Part | None = None
    hits: tuple[Hit, ...] = ()
    # For a column, which `start` and `end` only name.
    cells: tuple[Span, ...] = ()

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.cells or ((self.start, self.end),)

    @property
    def reach(self) -> Span:
        return self.spans[0][0], self.spans[-1][1]

    @property
    def is_more_than_a_mention(self) -> bool:
        return self.kind not in ("mention", "name")

    @property
    def verdict(self) -> Verdict:
        return self.claim.verdict

    @property
    def reason(self) -> str:
        return self.claim.reason

    @property
    def label(self) -> str:
        return self.claim.label

    @property
    def question(self) -> str:
        is_asked = self.verdict == Verdict.POSSIBLE or (self.kind == "store" and self.verdict == Verdict.SURE)
        return self.claim.question if is_asked else ""

    @property
    def erase(self) -> bool:
        return self.decision is True

    @property
    def is_declined(self) -> bool:
        """Whether an answer kept it, and did not say that someone else is meant."""
        if self.decision is not False or self.verdict == Verdict.OTHER:
            return False
        return self.verdict == Verdict.SURE or self.claim.is_extent or self.kind == "store"

    @property
    def is_open(self) -> bool:
        return self.decision is None


@dataclass(frozen=True, repr=False)
class Setting:
    """What is known about the memory, store or session that a text is in."""

    place: str
    claim: Claim | None = None
    # The question that is already being asked about the whole place.
    asked: str = ""
    # Whether it is in a store that is surely theirs. Smaller questions wait until that one is answered.
    awaits_deletion: bool = False
    is_mentioned: bool = False
    # Whether the text stays once it is cleaned, and no question covers all of it.
    is_current: bool = False
    # If it is another customer's: whether that customer is known to have another name.
    foreign: bool | None = None
    # If that customer has the person's family name: their gender, or nothing.
    kin: str | None = None
    # The question about its store, if that hid the names in it until it was answered with no.
    declined: str = ""
    links: Mapping[str, Claim] = field(default_factory=dict, hash=False)
    open_parts: Mapping[str, Claim] = field(default_factory=dict, hash=False)


def kind_of(part: Part) -> str:
    return _KINDS.get(part.kind, "record")
