"""What one erasure leaves for its watch, and what can be learnt from that once the text is seen again."""

import json
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

from console.text.matching import Matcher, TermError, for_erasure, read_terms
from console.text.people import Answers, Clue, Dossier, Judge, Person, Session, Store, Verdict, Version
from console.text.people.details import id_pattern
from console.text.people.names import Name

from . import anchors
from .anchors import Anchor
from .key import Key

Details = Version | Store | Session

_TERM = "term"
# The fields of a dossier's claims that can hold text.
_BLANKS = {"label": "", "paths": [], "reason": "the earlier erasure found so"}
_PERSON_FIELDS = {"name": "names", "email": "emails", "phone": "phones", "id": "ids", "address": "addresses"}


class Fingerprint(NamedTuple):
    """One anchor of one identifier. `sealed` is the identifier as it was given, and opens with the anchor."""

    digest: str
    track: str
    length: int
    sealed: str
    # Half a name, or a lead that nobody confirmed, is no reason for alarm. A check looks for it all the same.
    is_telling: bool

    def open(self, key: Key, anchor: str) -> list[Clue]:
        clues = json.loads(key.unseal(b64decode(self.sealed), anchor) or "[]")
        return [Clue(**clue | {"verdict": Verdict(clue["verdict"])}) for clue in clues]


@dataclass(repr=False)
class Recalled:
    """Those of an erasure's terms or identifiers that were seen again, and the officer's earlier answers."""

    terms: list[str]
    dossier: Dossier | None
    answers: dict[str, bool]


@dataclass(repr=False)
class Subject:
    fingerprints: list[Fingerprint] = field(default_factory=list)
    # For a person: the dossier's data without any text, and the answers.
    dossier: dict[str, Any] | None = None
    answers: dict[str, bool] = field(default_factory=dict)

    def seal(self, key: Key) -> bytes:
        return key.seal(json.dumps(vars(self)))

    @classmethod
    def unseal(cls, key: Key, sealed: bytes) -> Self | None:
        text = key.unseal(sealed)
        if text is None:
            return None
        data = json.loads(text)
        return cls(**data | {"fingerprints": [Fingerprint(*row) for row in data["fingerprints"]]})

    def add_terms(self, key: Key, lines: Sequence[str]) -> None:
        read = read_terms(lines)
        for term, matcher in zip(read.terms, read.matcher.parts, strict=True):
            line = _line_for(matcher, [term.text, f'"{term.text}"'], otherwise=lines[term.line - 1])
            self._add(key, [Clue("", _TERM, line)], anchors.of_matcher(matcher), is_telling=True)

    def add_person(self, key: Key, dossier: Dossier, answers: Answers) -> None:
        ticked = [clue for clue in dossier.clues if clue.ticked]
        nicknames = [clue for clue in ticked if clue.kind == "nickname"]
        theirs = dossier.terms(answers)
        for clue in ticked:
            if clue.kind == "name" and clue.value not in theirs:
                # It was only a guess, and may well be someone else's.
                continue
            if clue.kind == "name":
                name = Name(clue.value, [nickname.value for nickname in nicknames])
                self._add(key, [clue, *nicknames], anchors.of_full_name(name), is_telling=True)
                self._add(key, [clue, *nicknames], anchors.of_part_of_name(name), is_telling=False)
            elif clue.kind != "nickname":
                found = anchors.of_detail(clue.kind, clue.value)
                self._add(key, [clue], found, is_telling=clue.value in theirs)
        self.answers |= answers
        self.dossier = self._remembered(dossier, [clue for clue in ticked if clue.value in theirs])

    def _add(self, key: Key, clues: list[Clue], found: Iterable[Anchor], *, is_telling: bool) -> None:
        given = json.dumps([asdict(clue) | {"key": ""} for clue in clues])
        for track, text in dict.fromkeys(found):
            sealed = b64encode(key.seal(given, text)).decode()
            new = Fingerprint(key.digest(text).hex(), track, len(text), sealed, is_telling)
            if new not in self.fingerprints:
                self.fingerprints.append(new)

    def _remembered(self, dossier: Dossier, theirs: list[Clue]) -> dict[str, Any]:
        """Whose each place is, and what sort of identifiers tell them from a namesake."""
        earlier = Dossier.from_data(self.dossier) if self.dossier else dossier
        kinds = {*earlier.wiped_kinds, *dossier.wiped_kinds, *(clue.kind for clue in theirs)}
        ids = [clue.value for clue in theirs if clue.kind == "id"]
        patterns = {id_pattern(value) for value in ids if id_pattern(value) or value.isdecimal()}
        bare = replace(
            dossier,
            person=Person(unticked=dossier.person.unticked, salt=dossier.person.salt),
            clues=[],
            has_namesake=dossier.has_namesake or earlier.has_namesake,
            shared_stores={},
            wiped_kinds=sorted(kinds),
            wiped_id_patterns=sorted({*earlier.wiped_id_patterns, *dossier.wiped_id_patterns, *patterns}),
        )
        return dict(_without_text(bare.to_data()))

    def recall(self, clues: Collection[Clue]) -> Recalled:
        ordered = sorted(clues, key=lambda clue: (not clue.given, clue.kind, clue.value))
        terms = [clue.value for clue in ordered if clue.kind == _TERM]
        if self.dossier is None:
            return Recalled(terms, None, {})
        dossier = Dossier.from_data(self.dossier)
        for clue in ordered:
            key = dossier.person.clue_key(clue.kind, clue.value)
            if clue.kind == _TERM or any(key == known.key for known in dossier.clues):
                continue
            dossier.clues.append(replace(clue, key=key))
            if clue.given:
                name = _PERSON_FIELDS[clue.kind]
                setattr(dossier.person, name, [*getattr(dossier.person, name), clue.value])
        return Recalled(terms, dossier, dict(self.answers))

    def to_erase(self, clues: Collection[Clue], details: Details, old: Details | None = None) -> set[str]:
        """The values among these for which the erasure, with its answers, would change this place.

        `old` is what the place held before, which may show it to be a namesake's.
        """
        recalled = self.recall(clues)
        found = {term for term in recalled.terms if for_erasure([term]).matches(*texts_of(details))}
        if recalled.dossier and _is_theirs(Judge(recalled.dossier, recalled.answers), details, old):
            found.update(clue.value for clue in recalled.dossier.clues)
        return found


def texts_of(details: Details) -> Iterator[str]:
    if isinstance(details, Version):
        yield from (details.path, details.content)
    elif isinstance(details, Session):
        yield from (details.title, *details.metadata, *details.metadata.values())
    else:
        yield from (details.name, details.description, *details.metadata, *details.metadata.values())


def _is_theirs(judge: Judge, details: Details, old: Details | None) -> bool:
    if isinstance(details, Store):
        return judge.store(details).changed
    if isinstance(details, Session):
        return judge.session(details).changed
    history = [old, details] if isinstance(old, Version) else [details]
    return details.id in judge.memory(history).redact


def _line_for(matcher: Matcher, lines: list[str], *, otherwise: str) -> str:
    """The first line that reads as this term and no other. A pasted row may hold several."""
    for line in lines:
        try:
            if for_erasure([line]).rules == matcher.rules:
                return line
        except TermError:
            continue
    return otherwise


def _without_text(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    blanks = {name: blank for name, blank in _BLANKS.items() if name in data}
    return {name: _without_text(value) for name, value in data.items()} | blanks
