"""A match of an identifier, a lead or a name in a text."""

from dataclasses import dataclass

from console.text.structure import Span

from .dossier import Claim, Verdict
from .full_names import Form

NAME_FORMS = frozenset(Form) - {Form.KIN}
PARTIAL_FORMS = (Form.TITLED, Form.FAMILY, Form.INITIAL)
UNIQUE = frozenset({"email", "phone", "id"})
BY_NAME = "their name"
DIFFERENT = {"id": "a different id", "email": "a different e-mail address"}


@dataclass(frozen=True, repr=False)
class Hit:
    """`kind` is a clue's kind, a form of the name, `lookalike` for an e-mail address, or `link`."""

    start: int
    end: int
    kind: str
    claim: Claim
    clue: str = ""
    # Whether even their own place would not make it sure, as with `Mrs` for a man.
    is_doubtful: bool = False
    # Whether a unique identifier of theirs is part of it or stands beside it.
    is_anchored: bool = False
    word: str = ""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_sure(self) -> bool:
        return self.claim.verdict == Verdict.SURE
