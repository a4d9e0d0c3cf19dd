"""Finds a full name in its usual forms, and says where it might be another."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from console.text.structure import Span

from . import words
from .details import NAME_WORD
from .names import Name
from .source import Source
from .words import letters

_SPACE = r"(?:[*_]{0,2}[ \t\u00a0]{1,2}[*_]{0,2}| ?\r?\n *|%20|&nbsp;|</\w+> | <\w+>)"
_JOINED = re.compile(rf"{_SPACE}|[-_.+]?")
_WITH_MIDDLE = re.compile(rf"""(?:{_SPACE}|[-_.])((?:\\?["“„'(]?{NAME_WORD}\\?["”“').]?[ _-]){{1,3}})""")
_REVERSED = re.compile(rf"[*_]{{0,2}},{_SPACE}?|;")
_WORD_BEFORE = re.compile(rf"(?<![^\W_])({NAME_WORD})(\.?[ \u00a0]|[-_.])\Z")
_WORD_AFTER = re.compile(rf"([ \u00a0-]|, )({NAME_WORD})")
_SENTENCE_START = re.compile(r"""(?:\A|[.!?:|\n"(>#*•\[–—-])[\s*_]*\Z""")
VERB_AFTER = re.compile(
    r"['’]s\b| [(<]| (?:[a-z]+ed|[a-z]{2,}[^su]s|is|was|had|said|rang|wrote|sent|paid|will|would|can|did|and"
    r"|hat|ist|war|rief|möchte|wünscht|bittet)\b(?<! as)"
)
_GENERATION = re.compile(r",? (?:Jr|Sr|jun|sen|II|III)\b")


OTHER_MIDDLE_NAME = "the middle name differs"
OTHER_GENERATION = "it may be a parent or a child"


class Form(StrEnum):
    FULL = "full"
    INITIAL = "initial"
    TITLED = "titled"
    FAMILY = "family"
    GIVEN = "given"
    NICKNAME = "nickname"
    # Another person with the same family name.
    KIN = "kin"


class Mention(NamedTuple):
    start: int
    end: int
    form: Form
    # Why this might be another name, however little else suggests a namesake.
    doubt: str = ""
    # The title, the middle name, or another person's given name.
    word: str = ""


class Word(NamedTuple):
    start: int
    end: int
    letters: str
    gap: str
    is_capitalised: bool


_NO_WORD = Word(0, 0, "", "", False)


class FullNames:
    """Reads the places where a given name and a family name stand together."""

    def __init__(self, source: Source, name: Name) -> None:
        self.source = source
        self.text = source.text
        self.name = name
        self.nicks = name.nicks.spans(source)
        self.givens = sorted({*name.givens.spans(source), *self.nicks})
        self.given_by_end = {span[1]: span for span in self.givens}
        self.given_by_start = {span[0]: span for span in self.givens}

    def _before(self, position: int) -> Word:
        found = _WORD_BEFORE.search(self.text, max(position - 40, 0), position)
        if not found:
            return _NO_WORD
        return Word(*found.span(1), letters(found[1]), found[2], found[1][0].isupper())

    def _after(self, position: int) -> Word:
        found = _WORD_AFTER.match(self.text, position)
        if not found:
            return _NO_WORD
        return Word(*found.span(2), letters(found[2]), found[1], found[2][0].isupper())

    def _continues(self, word: Word) -> bool:
        """Whether the word after a name is more of a name. German capitalises every noun."""
        if not word.is_capitalised or word.gap == ", " or len(word.letters) < 2:
            return False
        if word.letters in words.COMMON or word.letters in words.ID_WORDS:
            return False
        if self.text[word.start : word.end].isupper() or word.letters in words.COMPANIES:
            return word.letters in words.COMPANIES
        return word.gap == "-" or not self.source.is_german(word.start)

    def _full(self, family: Span) -> Iterator[Mention]:
        yield from self._in_two_fields(family)
        for position in range(family[0], max(family[0] - 40, 0), -1):
            if position in self.given_by_end:
                yield from self._given_first(self.given_by_end[position], family)
                break
        for position in range(family[1], family[1] + 6):
            if position in self.given_by_start:
                yield from self._family_first(family, self.given_by_start[position])

    def _given_first(self, given: Span, family: Span) -> Iterator[Mention]:
        gap = self.text[given[1] : family[0]]
        middle = _WITH_MIDDLE.fullmatch(gap)
        between = []
        if not _JOINED.fullmatch(gap):
            if not middle or not all(map(self._may_be_middle, re.findall(NAME_WORD, middle[1]))):
                return
            between = words.words(re.sub(r"""["“„(].*["”“)]""", "", middle[1]))
        start = given[0]
        end = family[1]
        doubt = self._middle_doubt(between) or self._wording_doubt(start, end, gap)
        before = self._before(start)
        after = self._after(end)
        is_slug = not gap.strip("-_.+")
        is_given_name = before.letters in words.PLAIN_GIVEN_NAMES and "." not in before.gap
        if before.is_capitalised and not is_slug and (is_given_name or before.gap == "-"):
            start = before.start
            doubt = "it may be a longer name"
        if self._continues(after) and not is_slug:
            end = after.end
            doubt = "it may be a longer name"
        generation = _GENERATION.match(self.text, end)
        if generation and letters(generation[0]) not in words.words(self.name.written):
            end = generation.end()
            doubt = OTHER_GENERATION
        yield Mention(start, end, Form.FULL, doubt, "".join(between[:1]))

    def _may_be_middle(self, word: str) -> bool:
        plain = letters(word)
        if plain in self.name.middles or (len(plain) == 1 and word.isupper()):
            return True
        return word[0].isupper() and plain not in words.COMMON

    def _middle_doubt(self, between: list[str]) -> str:
        if not between:
            return ""
        known = self.name.middles
        if any(middle.startswith(between[0]) or between[0].startswith(middle) for middle in known):
            return ""
        if known:
            return OTHER_MIDDLE_NAME
        if self.name.given in words.EVERYDAY_NAMES and len(between[0]) > 1:
            return "the first word may not be a name"
        return ""

    def _wording_doubt(self, start: int, end: int, gap: str) -> str:
        """As in `will price`, `Will Rose call back?` and `Mark Rose as done`."""
        name = self.name
        if name.given not in words.EVERYDAY_NAMES:
            return ""
        written = self.text[start:end]
        is_lower = written[0].islower() or written.split()[-1][0].islower()
        if is_lower and gap.isspace() and name.family in words.EVERYDAY_NAMES:
            return "these may be ordinary words"
        is_clause = re.match(r" as\b| [a-z][^.!?\n]*\?", self.text[end : end + 100])
        if is_clause and self._starts_sentence(start) and not VERB_AFTER.match(self.text, end):
            return "the first word may not be a name"
        return ""

    def _family_first(self, family: Span, given: Span) -> Iterator[Mention]:
        gap = self.text[family[1] : given[0]]
        has_comma = _REVERSED.fullmatch(gap) is not None
        if not has_comma and (not _JOINED.fullmatch(gap) or "\n" in gap):
            return
        if gap.strip("-_.+") and re.match(r"[\w.+-]*@", self.text[given[1] : given[1] + 64]):
            return
        before = self._before(family[0])
        after = self._after(given[1])
        end = given[1]
        # In `Anna Röder, Tobias Klein` the two words belong to two people.
        if self._is_given_name(before) or (before.is_capitalised and before.gap == "-"):
            return
        if after.letters in self.name.middles and after.gap == " ":
            end = after.end
        elif self._continues(after):
            return
        is_lower = self.text[slice(*family)].islower() or self.text[given[0]].islower()
        is_everyday = not words.EVERYDAY_NAMES.isdisjoint({self.name.given, self.name.family})
        if is_everyday and gap.strip("-_.") and is_lower:
            return
        doubt = ""
        if before.letters in words.TITLES and has_comma and is_everyday:
            doubt = "these may be two people"
        elif not has_comma and (self.name.may_be_reversed or self.name.family in words.GIVEN_NAMES):
            doubt = "in this order it may be another name"
        yield Mention(family[0], end, Form.FULL, doubt)

    def _in_two_fields(self, family: Span) -> Iterator[Mention]:
        """A given name and a family name in cells or fields of their own."""
        # No field begins after a word, and most texts need not be taken apart to see that.
        if family[0] > 1 and self.text[family[0] - 1] == " " and self.text[family[0] - 2].isalpha():
            return
        field = self.source.field_at(family[0])
        if not field or (field.start, field.end) != family:
            return
        holder = next((part for part in self.source.places(family[0]) if len(part.fields) > 1), None)
        index = self.source.number_of(field, holder) if holder else None
        if holder is None or index is None:
            return
        near = holder.fields[max(index - 2, 0) : index] + holder.fields[index + 1 : index + 2]
        for other in near:
            is_given_key = letters(other.key) in words.GIVEN_KEYS
            if not is_given_key and (other.key or field.key):
                continue
            if self.given_by_start.get(other.start) == (other.start, other.end):
                yield Mention(other.start, other.end, Form.FULL)
                yield Mention(*family, Form.FULL)
            elif is_given_key and other.start < other.end:
                word = letters(self.text[other.start : other.end])
                if not self.name.may_be_called(word):
                    yield Mention(*family, Form.KIN, word=word)

    def _shortened(self, mention: Mention) -> Mention:
        particles = re.compile("".join(f" {word}" for word in self.name.particles) + r"\b", re.IGNORECASE)
        trailing = particles.match(self.text, mention.end)
        if self.name.particles and trailing:
            return mention._replace(end=trailing.end())
        return mention._replace(doubt="the family name is shorter")

    def _run_together(self) -> Iterator[Mention]:
        """As in `@tobiasroeder`."""
        for given in self.name.givens.letters:
            for family in self.name.families.letters:
                if len(given + family) >= 8 and given + family in self.source.form:
                    pattern = rf"(?<![^\W\d_]){re.escape(given + family)}(?![^\W\d_])"
                    for found in re.finditer(pattern, self.text, re.IGNORECASE):
                        yield Mention(*found.span(), Form.FULL)

    def _is_given_name(self, word: Word) -> bool:
        if not word.letters or word.gap.startswith(". ") or word.letters in words.TITLES:
            return False
        first_half = letters(self.text[word.start : word.end].partition("-")[0])
        if first_half in words.GIVEN_NAMES:
            return word.is_capitalised or word.gap in ("-", "_") or word.letters not in words.EVERYDAY_NAMES
        if word.gap in ("-", "_", ".") and not word.is_capitalised:
            return word.letters not in words.COMMON and word.letters + "s" not in words.COMMON
        if not word.is_capitalised or word.letters in words.COMMON or len(word.letters) < 2:
            return False
        return not self._starts_sentence(word.start) and not self.source.is_german(word.start)

    def _starts_sentence(self, position: int) -> bool:
        return _SENTENCE_START.search(self.text[max(position - 8, 0) : position]) is not None
