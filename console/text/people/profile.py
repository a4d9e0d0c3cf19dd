"""A dossier made ready for matching."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

from .clues import Finder
from .details import id_pattern
from .dossier import Answers, Claim, Clue, Dossier, Verdict
from .names import Name
from .places import Keys
from .source import Source
from .words import letters


class Tools:
    """Keeps what is costly to build for as long as one search lasts, and no longer."""

    def __init__(self) -> None:
        self.name: Callable[[str, tuple[str, ...]], Name] = cache(Name)
        self.finder: Callable[[str, str], Finder] = cache(Finder)
        self.source = cache(Source)


class Profile:
    def __init__(self, dossier: Dossier, answers: Answers, tools: Tools) -> None:
        self.dossier = dossier
        self.answers = answers
        self.tools = tools
        self.key = dossier.person.key
        ticked = [clue for clue in dossier.clues if clue.ticked]
        nicknames = tuple(clue.value for clue in ticked if clue.kind == "nickname")
        names = [(clue, tools.name(clue.value, nicknames)) for clue in ticked if clue.kind == "name"]
        self.names = [(clue, name) for clue, name in names if self.is_confirmed(clue)]
        self.guesses = [(clue, name) for clue, name in names if not self.is_confirmed(clue)]
        self.finders = [
            (clue, tools.finder(clue.kind, clue.value))
            for clue in ticked
            if clue.kind not in ("name", "nickname")
        ]
        # A text whose search form has none of these has no match.
        self.traces = [trace for _, name in names for trace in name.traces]
        self.traces += [keys[0] for _, finder in self.finders for keys in finder.keys]
        self.given = {clue.key for clue in dossier.clues if clue.given}
        self.known = {letters(clue.value) for clue in dossier.clues}
        # What another place's details can be compared with. A lead from their own place will do for an id.
        self.kinds = {clue.kind for clue in ticked if self.is_confirmed(clue) or clue.kind == "id"}
        self.kinds |= set(dossier.wiped_kinds)
        ids = [clue.value for clue in ticked if clue.kind == "id"]
        self.has_numeric_id = any(value.isdecimal() for value in ids) or "" in dossier.wiped_id_patterns
        shapes = {*map(id_pattern, ids), *dossier.wiped_id_patterns} - {""}
        patterns = "|".join(sorted(shapes)) or "(?!)"
        self.similar_ids = re.compile(rf"(?<![^\W_])(?:{patterns})(?![^\W_])", re.IGNORECASE)

    @cached_property
    def own_words(self) -> set[str]:
        """Their given names, middle names and nicknames."""
        return {word for _, name in self.names for word in [name.given, *name.middles, *name.nicks.letters]}

    def is_confirmed(self, clue: Clue) -> bool:
        return clue.verdict == Verdict.SURE or self.answers.get(clue.key, False)

    def keys(self) -> list[Keys]:
        return [
            *(keys for _, name in [*self.names, *self.guesses] for keys in name.search_keys()),
            *(keys for _, finder in self.finders for keys in finder.keys),
        ]

    def possible(self, label: str, reason: str, *about: str) -> Claim:
        """A claim that waits for the question about these words."""
        return Claim(Verdict.POSSIBLE, reason, self.key(*about), label)

    def apart(self, claim: Claim, declined: str) -> Claim:
        """With a question of its own, which an answer to the same words elsewhere does not reach."""
        if not declined or claim.verdict != Verdict.POSSIBLE:
            return claim
        return replace(claim, question=self.key(claim.question, declined))
