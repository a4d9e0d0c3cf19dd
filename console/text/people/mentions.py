"""Finds where a text uses a name, and in which form."""

import re
from collections.abc import Iterator

from console.text.structure import Span
from console.text.structure.parts import within

from . import words
from .full_names import VERB_AFTER, Form, FullNames, Mention, Word
from .names import Name
from .source import Source, overlaps
from .words import letters

_INITIALS = re.compile(r"(?<![^\W_])(?<![^\W_][.'’])([^\W\d_])(?:(?:\. ?-?[^\W\d_]){0,2}\. ?|[ _-])\Z")
_WORD_ENDING = re.compile(r"...(?:ed|ing|ly|ung)\Z")
_NAME_END = re.compile(r"""[*_]*(?: ?[|(<"\r\n]| [-–—/] |,\S|\Z)""")
_VERB_OR_TOPIC = re.compile(r" (?:re|[a-z]+ed|is|was|has|had|says|said|wants|rang|wrote|sent|paid)\b")


def mentions(source: Source, name: Name) -> list[Mention]:
    if not source.holds_any(name.traces):
        return []
    return source.remember((name.written, name.nicknames), lambda: _Reader(source, name).read())


class _Reader(FullNames):
    """Adds the partial forms, wherever no full one stands."""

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
        families = name.families.spans(self.source)
        if name.is_unspaced:
            yield from (Mention(*span, Form.FULL) for span in families)
            return
        for span in families:
            yield from self._full(span)
        for span in name.short_families.spans(self.source):
            if not within(families, *span):
                yield from map(self._shortened, self._full(span))
        yield from self._run_together()
        for span in families:
            yield from self._partial(span)
        for span in self.givens:
            yield from self._given_alone(span)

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
        elif self._is_given_name(before) or self._opens_with_a_name(before, end):
            yield self._other_given_name(before, end)
        elif self._is_given_name_after(family, after):
            yield Mention(start, after.end, Form.KIN, word=after.letters)
        elif self._stands_as_name(family, before, after):
            yield Mention(start, end, Form.FAMILY)

    def _could_be_given_name(self, word: Word) -> bool:
        is_word = (
            word.letters in words.COMMON or word.letters in words.OPENERS or _WORD_ENDING.search(word.letters)
        )
        return word.is_capitalised and len(word.letters) > 2 and not is_word

    def _opens_with_a_name(self, given: Word, end: int) -> bool:
        """Whether a word that no list has is a given name, though any word would have a capital there."""
        if given.gap != " " or not self._could_be_given_name(given) or not self._starts_sentence(given.start):
            return False
        if self.source.is_german(end):
            return bool(_NAME_END.match(self.text, end)) and self._is_a_name_field(given.start)
        return bool(_NAME_END.match(self.text, end) or _VERB_OR_TOPIC.match(self.text, end))

    def _is_a_name_field(self, position: int) -> bool:
        field = self.source.field_at(position)
        return field is not None and self.source.label_kind(field) == "name"

    def _is_given_name_after(self, family: Span, after: Word) -> bool:
        """As in `Lee, Tom` and `LEE, Zebedee`."""
        if after.gap != ", " or not after.is_capitalised:
            return False
        if after.letters in words.GIVEN_NAMES:
            return True
        is_inverted = self.text[slice(*family)].isupper() or self._is_a_name_field(family[0])
        return is_inverted and self._could_be_given_name(after) and not self.name.may_be_called(after.letters)

    def _with_initial(self, initials: re.Match[str], end: int) -> Mention:
        initial = letters(initials[1])
        if not self.name.given:
            return Mention(initials.start(), end, Form.FAMILY)
        if initial != self.name.given[0]:
            return Mention(initials.start(), end, Form.KIN, word=initial)
        doubt = "" if len(self.name.given) > 1 else "the request gives only an initial"
        if self._is_given_name(self._before(initials.start())):
            doubt = "it may be another person's middle initial"
        return Mention(initials.start(), end, Form.INITIAL, doubt)

    def _other_given_name(self, given: Word, end: int) -> Mention:
        if len(self.name.given) < 2 and given.letters.startswith(self.name.given):
            return Mention(given.start, end, Form.FULL, "the request does not give the whole name")
        return Mention(given.start, end, Form.KIN, word=given.letters)

    def _titled(self, title: Word, end: int) -> Iterator[Mention]:
        after = self._after(end)
        if self.name.family in words.GIVEN_NAMES and self._continues(after):
            return
        earlier = self._before(title.start)
        if earlier.letters in words.TITLES:
            title = earlier
        yield Mention(title.start, end, Form.TITLED, word=title.letters)

    def _stands_as_name(self, span: Span, before: Word, after: Word) -> bool:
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
            return word not in words.COMMON and word != "jan" and bool(VERB_AFTER.match(self.text, end))
        if self._starts_sentence(start):
            return bool(VERB_AFTER.match(self.text, end)) or self.text[end : end + 1] in (
                "",
                "\n",
                "]",
                ",",
                ":",
            )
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

    def _has_other_family_name(self, given: Span, after: Word) -> bool:
        """As in `Tobias Klein`, `tobias.klein`, `Klein, Tobias` and a field for the given name."""
        if after.is_capitalised and after.gap != ", " and after.letters not in words.COMMON:
            return not self.text[after.start : after.end].isupper()
        if re.match(r"[-_.][^\W\d_]{3}", self.text[given[1] : given[1] + 4]):
            return after.letters not in words.COMMON
        if any(overlaps(given, name[:2]) for name in self.source.names(self.source.line(given[0]))):
            return True
        field = self.source.field_at(given[0])
        return field is not None and letters(field.key) in words.GIVEN_KEYS
