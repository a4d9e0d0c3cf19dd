"""What is known about a person, as plain data that can be stored and applied again."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from console.text.detectors import find_addresses
from console.text.matching import TermError, for_erasure

from .words import letters

# By a question's key, or by the key of one finding, which counts for more.
Answers = Mapping[str, bool]

MAX_IDENTIFIERS = 200
_MAX_LENGTH = 300
_PHONE = re.compile(r"[+(0][0-9 ()./-]{6,}|[0-9]{3}[ .-][0-9]{3}[ .-][0-9]{4}")


class Verdict(StrEnum):
    SURE = "sure"
    POSSIBLE = "possible"
    OTHER = "other"  # someone else's


@dataclass(repr=False)
class Person:
    """A request's identifiers. `salt` keeps the keys of questions from revealing them."""

    names: list[str] = field(default_factory=list)
    emails: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    # The keys of the identifiers and leads that are not to be looked for.
    unticked: list[str] = field(default_factory=list)
    salt: str = ""

    def add(self, typed: str) -> None:
        """Takes an identifier of any kind."""
        typed = typed.strip()
        if "@" in typed[1:]:
            self.emails.append(typed)
        elif _PHONE.fullmatch(typed):
            self.phones.append(typed)
        elif find_addresses(typed):
            self.addresses.append(typed)
        elif re.search(r"[0-9_@]", typed):
            self.ids.append(typed)
        else:
            self.names.append(typed)

    def identifiers(self) -> list[tuple[str, str]]:
        """Each kind and value."""
        kinds = {
            "name": self.names,
            "email": self.emails,
            "phone": self.phones,
            "id": self.ids,
            "address": self.addresses,
        }
        return [(kind, value.strip()) for kind, values in kinds.items() for value in values if value.strip()]

    def problems(self) -> list[str]:
        """Why this request cannot be searched for safely. No sentence quotes an identifier."""
        identifiers = self.identifiers()
        if not identifiers:
            return ["Enter at least one name, e-mail address, phone number or id."]
        if len(identifiers) > MAX_IDENTIFIERS:
            return [f"A request takes at most {MAX_IDENTIFIERS} identifiers."]
        return list(dict.fromkeys(filter(None, (_problem(*identifier) for identifier in identifiers))))

    def key(self, *about: str) -> str:
        text = "\0".join([self.salt, *about])
        return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]

    def clue_key(self, kind: str, value: str) -> str:
        """The same for a phone number with or without its prefixes."""
        if kind == "phone":
            return self.key(kind, letters(value)[-8:])
        return self.key("number" if kind == "id" else kind, letters(value))


def _problem(kind: str, value: str) -> str:
    what = {"name": "A name", "email": "An e-mail address", "phone": "A phone number", "id": "An id"}
    subject = what.get(kind, "An address")
    if len(value) > _MAX_LENGTH:
        return f"{subject} is longer than {_MAX_LENGTH} characters."
    if kind == "email" and not re.search(r"\S@\S+\.\S", value):
        return "An e-mail address is not complete."
    if kind == "phone" and sum(map(str.isdecimal, value)) < 7:
        return "A phone number has fewer than 7 digits."
    try:
        for_erasure([value])
    except TermError:
        return f"{subject} is too short to search for safely."
    return "" if letters(value) else f"{subject} has no letter or digit."


@dataclass(frozen=True, repr=False)
class Clue:
    """An identifier or a lead. Its kind is name, nickname, email, phone, id, address or number."""

    key: str
    kind: str
    value: str
    given: bool = False
    verdict: Verdict = Verdict.SURE
    reason: str = ""
    ticked: bool = True


@dataclass(frozen=True, repr=False)
class Claim:
    """Whose a place is. A possible one waits for the answer to `question`."""

    verdict: Verdict
    reason: str
    question: str = ""
    label: str = ""
    # Whether the doubt is about how much of the place is theirs, and not about who is meant.
    is_extent: bool = False

    def decision(self, answers: Answers, key: str) -> bool | None:
        """Whether the place with this key is to be erased, or None while that has not been answered."""
        if key in answers:
            return answers[key]
        if self.verdict != Verdict.POSSIBLE:
            return self.verdict == Verdict.SURE
        if key and unseen_key(self.question) in answers:
            return None
        return answers.get(self.question)


def unseen_key(question: str) -> str:
    """Among the answers, it says that the one to this question does not reach places that were not shown."""
    return f"unseen:{question}"


@dataclass(frozen=True, repr=False)
class MemoryClaim:
    claim: Claim
    store_id: str
    # The paths by which an index may link to it.
    paths: list[str]
    # If it has since become someone else's memory, the versions in which it was theirs.
    only_versions: list[str] | None = None


@dataclass(repr=False)
class Dossier:
    """The outcome of a search. It holds the identifiers, so it must be wiped with them."""

    person: Person
    clues: list[Clue] = field(default_factory=list)
    has_namesake: bool = False
    # Whether someone else has their family name and their initial.
    shares_initial: bool = False
    stores: dict[str, Claim] = field(default_factory=dict)
    # Stores that name them in their details but look shared, with the reason.
    shared_stores: dict[str, str] = field(default_factory=dict)
    # Stores of other people with their family name, with those people's gender.
    kin_stores: dict[str, str] = field(default_factory=dict)
    # Stores of other customers, and whether that customer is known to have another name.
    foreign_stores: dict[str, bool] = field(default_factory=dict)
    memories: dict[str, MemoryClaim] = field(default_factory=dict)
    # By memory and key, the parts that may be theirs altogether. The question outlasts the name in them.
    open_parts: dict[str, dict[str, Claim]] = field(default_factory=dict)
    # The kinds of identifier that were known and have been wiped, and the patterns of such ids.
    # An empty pattern stands for an id of digits alone.
    wiped_kinds: list[str] = field(default_factory=list)
    wiped_id_patterns: list[str] = field(default_factory=list)
    # Memories that surely spoke of them. There a given name alone is a possible match, even after erasure.
    mentioned: list[str] = field(default_factory=list)
    # The stores and sessions in whose details a mention is, or has been, replaced.
    cleaned_details: list[str] = field(default_factory=list)
    # By a finding's key, the memory, store or session where an answer kept what is or may be theirs.
    declined: dict[str, str] = field(default_factory=dict)

    def terms(self, answers: Answers | None = None) -> list[str]:
        """The identifiers and leads that are known to be theirs."""
        confirmed = {key for key, is_yes in (answers or {}).items() if is_yes}
        return [
            clue.value
            for clue in self.clues
            if clue.ticked and (clue.verdict == Verdict.SURE or clue.key in confirmed)
        ]

    def for_person(self, person: Person) -> "Dossier":
        """A copy for a follow-up, whose salt may differ. Keys that were wiped are made anew."""
        stores = {
            store_id: replace(claim, question=person.key("store", store_id))
            for store_id, claim in self.stores.items()
        }
        memories = {}
        for memory_id, memory in self.memories.items():
            question = memory.claim.question or person.key("extent", memory_id)
            memories[memory_id] = replace(memory, claim=replace(memory.claim, question=question))
        clues = [replace(clue, key=person.clue_key(clue.kind, clue.value)) for clue in self.clues]
        return replace(self, person=person, clues=clues, stores=stores, memories=memories)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Dossier":
        dossier = cls(**{**data, "person": Person(**data["person"])})
        dossier.clues = [Clue(**_with_verdict(clue)) for clue in data["clues"]]
        dossier.stores = {key: Claim(**_with_verdict(claim)) for key, claim in data["stores"].items()}
        dossier.memories = {
            key: MemoryClaim(**{**memory, "claim": Claim(**_with_verdict(memory["claim"]))})
            for key, memory in data["memories"].items()
        }
        dossier.open_parts = {
            memory_id: {key: Claim(**_with_verdict(claim)) for key, claim in parts.items()}
            for memory_id, parts in data["open_parts"].items()
        }
        return dossier


def _with_verdict(data: Mapping[str, Any]) -> dict[str, Any]:
    return {**data, "verdict": Verdict(data["verdict"])}
