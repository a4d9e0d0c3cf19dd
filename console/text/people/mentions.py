"""Finds where a text uses a name, and in which form."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from console.text.structure import Span

from . import words
from .details import NAME_WORD
from .names import Name
from .source import Source, overlaps
from .words import letters

_SPACE = r"(?:[*_]{0,2}[ \t\u00a0]{1,2}[*_]{0,2}| ?\r?\n *|%20|&nbsp;)"
_JOINED = re.compile(rf"{_SPACE}|[-_.+]?")
_WITH_MIDDLE = re.compile(rf"""(?:{_SPACE}|[-_.])((?:\\?["“„'(]?{NAME_WORD}\\?["”“').]?[ _-]){{1,3}})""")
_REVERSED = re.compile(rf"[*_]{{0,2}},{_SPACE}?")
_WORD_BEFORE = re.compile(rf"(?<![^\W_])({NAME_WORD})(\.?[ \u00a0]|[-_.])\Z")
_WORD_AFTER = re.compile(rf"([ \u00a0-]|, )({NAME_WORD})")
_INITIALS = re.compile(r"(?<![^\W_])(?<![^\W_][.'’])([^\W\d_])(?:(?:\. ?-?[^\W\d_]){0,2}\. ?|[ _-])\Z")
_SENTENCE_START = re.compile(r"""(?:\A|[.!?:|\n"(>#*•\[–—-])[\s*_]*\Z""")
_VERB_AFTER = re.compile(
    r"['’]s\b| (?:[a-z]+ed|[a-z]{2,}[^su]s|is|was|had|said|rang|wrote|sent|paid|will|would|can|did|and"
    r"|hat|ist|war|rief|möchte|wünscht|bittet)\b(?<! as)"
)
_GENERATION = re.compile(r",? (?:Jr|Sr|jun|sen|II|III)\b")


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


class _Word(NamedTuple):
    start: int
    end: int
    letters: str
    gap: str
    is_capitalised: bool


_NO_WORD = _Word(0, 0, "", "", False)


def mentions(source: Source, name: Name) -> list[Mention]:
    return source.remember((name.written, name.nicknames), lambda: _Reader(source, name).read())


class _Reader:
    def __init__(self, source: Source, name: Name) -> None:
        self.source = source
        self.text = source.text
        self.name = name
        self.nicks = name.nicks.spans(source.text, source.form)
        self.givens = sorted({*name.givens.spans(source.text, source.form), *self.nicks})
        self.given_by_end = {span[1]: span for span in self.givens}
        self.given_by_start = {span[0]: span for span in self.givens}

    def read(self) -> list[Mention]:
        found: list[Mention] = []
        taken = bytearray(len(self.text))
        for mention in self._candidates():
            if taken.find(1, mention.start, mention.end) < 0:
                taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
                found.append(mention)
        return sorted(found)

    def _candidates(self) -> Iterator[Mention]:
        """The fuller forms come first, and win where two overlap."""
        name = self.name
        families = name.families.spans(self.text, self.source.form)
        if name.is_unspaced:
            yield from (Mention(*span, Form.FULL) for span in families)
            return
        for span in families:
            yield from self._full(span)
        for span in name.short_families.spans(self.text, self.source.form):
            if not any(overlaps(span, family) for family in families):
                yield from map(self._shortened, self._full(span))
        yield from self._run_together()
        for span in families:
            yield from self._partial(span)
        for span in self.givens:
            yield from self._given_alone(span)

    def _before(self, position: int) -> _Word:
        found = _WORD_BEFORE.search(self.text, max(position - 40, 0), position)
        if not found:
            return _NO_WORD
        return _Word(*found.span(1), letters(found[1]), found[2], found[1][0].isupper())

    def _after(self, position: int) -> _Word:
        found = _WORD_AFTER.match(self.text, position)
        if not found:
            return _NO_WORD
        return _Word(*found.span(2), letters(found[2]), found[1], found[2][0].isupper())

    def _continues(self, word: _Word) -> bool:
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
        is_given_name = before.letters in words.GIVEN_NAMES - words.EVERYDAY_NAMES and "." not in before.gap
        if before.is_capitalised and not is_slug and (is_given_name or before.gap == "-"):
            start = before.start
            doubt = "it may be a longer name"
        if self._continues(after) and not is_slug:
            end = after.end
            doubt = "it may be a longer name"
        generation = _GENERATION.match(self.text, end)
        if generation and letters(generation[0]) not in words.words(self.name.written):
            end = generation.end()
            doubt = "it may be a parent or a child"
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
            return "the middle name differs"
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
        if is_clause and self._starts_sentence(start) and not _VERB_AFTER.match(self.text, end):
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
        field = self.source.field_at(family[0])
        if not field or (field.start, field.end) != family:
            return
        holder = next((part for part in self.source.places(family[0]) if len(part.fields) > 1), None)
        if not holder or field not in holder.fields:
            return
        index = holder.fields.index(field)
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

    def _is_given_name(self, word: _Word) -> bool:
        if not word.letters or word.gap.startswith(". ") or word.letters in words.TITLES:
            return False
        first_half = letters(self.text[word.start : word.end].partition("-")[0])
        if first_half in words.GIVEN_NAMES:
            return word.is_capitalised or word.letters not in words.EVERYDAY_NAMES
        if word.gap in ("-", "_", ".") and not word.is_capitalised:
            return word.letters not in words.COMMON and word.letters + "s" not in words.COMMON
        if not word.is_capitalised or word.letters in words.COMMON or len(word.letters) < 2:
            return False
        return not self._starts_sentence(word.start) and not self.source.is_german(word.start)

    def _starts_sentence(self, position: int) -> bool:
        return _SENTENCE_START.search(self.text[max(position - 8, 0) : position]) is not None

    def _partial(self, family: Span) -> Iterator[Mention]:
        start, end = family
        name = self.name
        before = self._before(start)
        after = self._after(end)
        is_lower = self.text[start:end].islower()
        if is_lower and name.family in words.EVERYDAY_NAMES and before.letters not in words.TITLES:
            return
        is_double = (before.gap == "-" and before.is_capitalised) or (
            after.gap == "-" and after.is_capitalised
        )
        if is_double and not self._is_given_name(before) and after.letters not in words.COMMON:
            return
        initials = _INITIALS.search(self.text, max(start - 12, 0), start)
        if initials and (initials[1].isupper() or is_lower) and initials[0] not in ("A ", "I ", "a "):
            yield self._with_initial(initials, end)
        elif before.letters in words.TITLES:
            yield from self._titled(before, end)
        elif before.letters not in words.COMMON and name.may_be_called(before.letters) and before.gap == " ":
            yield Mention(before.start, end, Form.FULL, "the given name is written differently")
        elif self._is_given_name(before):
            yield self._other_given_name(before, end)
        elif after.gap == ", " and after.letters in words.GIVEN_NAMES and after.is_capitalised:
            yield Mention(start, after.end, Form.KIN, word=after.letters)
        elif self._stands_as_name(family, before, after):
            yield Mention(start, end, Form.FAMILY)

    def _with_initial(self, initials: re.Match[str], end: int) -> Mention:
        initial = letters(initials[1])
        if not self.name.given:
            return Mention(initials.start(), end, Form.FAMILY)
        if initial != self.name.given[0]:
            return Mention(initials.start(), end, Form.KIN, word=initial)
        doubt = "" if len(self.name.given) > 1 else "the request gives only an initial"
        return Mention(initials.start(), end, Form.INITIAL, doubt)

    def _other_given_name(self, given: _Word, end: int) -> Mention:
        if len(self.name.given) < 2 and given.letters.startswith(self.name.given):
            return Mention(given.start, end, Form.FULL, "the request does not give the whole name")
        return Mention(given.start, end, Form.KIN, word=given.letters)

    def _titled(self, title: _Word, end: int) -> Iterator[Mention]:
        after = self._after(end)
        if self.name.family in words.GIVEN_NAMES and self._continues(after):
            return
        earlier = self._before(title.start)
        if earlier.letters in words.TITLES:
            title = earlier
        yield Mention(title.start, end, Form.TITLED, word=title.letters)

    def _stands_as_name(self, span: Span, before: _Word, after: _Word) -> bool:
        """Whether one word alone is used as somebody's name."""
        start, end = span
        word = letters(self.text[start:end])
        if self._continues(after) or (after.letters in words.PARTICLES and word in words.GIVEN_NAMES):
            following = self._after(after.end)
            if after.is_capitalised or following.is_capitalised or following.letters in words.PARTICLES:
                return False
        if word not in words.EVERYDAY_NAMES and word.removesuffix("s") not in words.EVERYDAY_NAMES:
            return len(word) > 3 or self.text[start].isupper()
        if not self.text[start].isupper() or before.letters in words.ARTICLES:
            return False
        if re.search(r"[0-9](?:\.|st|nd|rd|th)? \Z", self.text[max(start - 4, 0) : start]):
            return word not in words.COMMON and word != "jan" and bool(_VERB_AFTER.match(self.text, end))
        if self._starts_sentence(start):
            return bool(_VERB_AFTER.match(self.text, end)) or self.text[end : end + 1] in ("", "\n", "]")
        return not re.match(r" [0-9]", self.text[end : end + 2])

    def _given_alone(self, given: Span) -> Iterator[Mention]:
        start, end = given
        before = self._before(start)
        after = self._after(end)
        initial = after.letters == self.name.family[:1] and after.is_capitalised and after.gap == " "
        is_other_initial = len(after.letters) == 1 and self.text.startswith(".", after.end)
        is_second_name = self._is_given_name(before) or (before.is_capitalised and before.gap == "-")
        if initial:
            yield Mention(start, after.end + self.text.startswith(".", after.end), Form.GIVEN)
        elif before.letters in words.TITLES and self.name.may_be_reversed and not self._continues(after):
            yield Mention(before.start, end, Form.TITLED, word=before.letters)
        elif is_other_initial or is_second_name or self._has_other_family_name(given, after):
            return
        elif self._stands_as_name(given, before, after):
            yield Mention(start, end, Form.NICKNAME if given in self.nicks else Form.GIVEN)

    def _has_other_family_name(self, given: Span, after: _Word) -> bool:
        """As in `Tobias Klein`, `tobias.klein`, `Klein, Tobias` and a field for the given name."""
        if after.is_capitalised and after.gap != ", " and after.letters not in words.COMMON:
            return not self.text[after.start : after.end].isupper()
        if re.match(r"[-_.][^\W\d_]{3}", self.text[given[1] : given[1] + 4]):
            return after.letters not in words.COMMON
        if any(overlaps(given, name[:2]) for name in self.source.names(self.source.line(given[0]))):
            return True
        field = self.source.field_at(given[0])
        return field is not None and letters(field.key) in words.GIVEN_KEYS
