"""Takes a name apart, and knows the ways in which each part is spelled."""

import re
import unicodedata
from collections.abc import Iterable

from console.text.matching import for_pieces
from console.text.structure import Span

from . import words
from .places import Keys
from .source import Source
from .words import letters

_SPELLED_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"}
# A family name with fewer letters stands inside too many other words to be searched for alone.
_SELECTIVE = 4
_FAMILY_LABELS = ("", "lastname", "surname", "familyname", "nachname", "last")


class Spellings:
    """Finds any of some words, with `ae` for `ä` and the other way round."""

    def __init__(self, written: Iterable[str], *, genitive: bool = False) -> None:
        plain = [unicodedata.normalize("NFC", word).lower() for word in written if letters(word)]
        spelled_out = [word.translate(str.maketrans(_SPELLED_OUT)) for word in plain]
        # `Mueller-Lüdenscheidt` and the like spell out only some.
        mixed = [word.replace(mark, pair, 1) for word in plain for mark, pair in _SPELLED_OUT.items()]
        usual = list(dict.fromkeys([*plain, *spelled_out, *mixed]))
        with_marks = [re.sub(r"(?<![aeq])([aou])e", r"\1", word) for word in plain]
        self._needs_mark = {letters(word) for word in with_marks} - {letters(word) for word in usual}
        every = [*usual, *with_marks]
        self.letters = list(dict.fromkeys(map(letters, every)))
        if genitive:
            every += [word + "s" for word in every if len(word) >= _SELECTIVE and word[-1] != "s"]
        self._words = (genitive, *plain)
        self._matcher = for_pieces(every)

    def spans(self, source: Source) -> list[Span]:
        """People who share a name share the search for it."""
        if not source.holds_any(self.letters):
            return []
        return source.remember(self._words, lambda: self._spans(source.text))

    def _spans(self, text: str) -> list[Span]:
        return [span for span in self._matcher.spans(text) if self._is_marked(text[slice(*span)])]

    def _is_marked(self, written: str) -> bool:
        """`Baur` is not `Bauer`, though `Müller` is `Mueller`."""
        return letters(written).removesuffix("s") not in {
            word.removesuffix("s") for word in self._needs_mark
        } or not (written.isascii() and written.isalpha())


class Name:
    def __init__(self, written: str, nicknames: Iterable[str] = ()) -> None:
        # Every command would pay for loading it.
        import nameparser

        parsed = nameparser.parse(written)
        given = parsed.given
        family = parsed.family
        if not letters(family):
            family = given or written
            given = ""
        self.written = written
        self.given = letters(given)
        self.family = letters(family)
        self.middles = [letters(word) for word in parsed.middle.split() if letters(word)]
        self.particles = words.words(family.removesuffix(parsed.family_base))
        self.gender = words.gender_of(letters(parsed.title)) or words.gender_of(letters(given.split("-")[0]))
        self.nicknames = tuple(sorted({*nicknames, parsed.nickname} - {""}))
        # Chinese, Japanese and Korean names are written without a space, and are whole as they are.
        self.is_unspaced = unicodedata.east_asian_width(written[0]) == "W"
        if self.is_unspaced:
            family = written
            given = self.given = ""
        self.givens = Spellings([given] if len(self.given) > 1 else [])
        self.nicks = Spellings(self.nicknames)
        self.families = Spellings([family], genitive=not self.is_unspaced)
        # What a family name is shortened to: `Berg` of `van der Berg`, or one half of a double name.
        pieces = [*re.split(r"[ -]", parsed.family_base), *parsed.middle.split()]
        pieces = [piece for piece in pieces if 2 < len(letters(piece)) < len(self.family)]
        self.short_families = Spellings([*pieces, parsed.maiden])
        # Every mention leaves one of these in a text's search form.
        spellings = [self.givens, self.nicks, self.families, self.short_families]
        self.traces = [word for each in spellings for word in each.letters]

    @property
    def may_be_reversed(self) -> bool:
        """As in `Li Wei` or `Renner Tobias`, where the first word may be the family name."""
        if len(self.given) < 2 or self.given in words.MALE or self.given in words.FEMALE:
            return False
        return self.family in words.GIVEN_NAMES or max(len(self.given), len(self.family)) <= 5

    def search_keys(self) -> list[Keys]:
        givens = [*self.givens.letters, *self.nicks.letters]
        found: list[Keys] = [(given, short) for given in givens for short in self.short_families.letters]
        found += [(nick,) for nick in self.nicks.letters if len(nick) >= 3]
        for family in self.families.letters:
            if len(family) >= _SELECTIVE or not self.given:
                found.append((family,))
            else:
                found += self._short_keys(family, givens)
        if self.may_be_reversed:
            found += [(title + self.given,) for title in sorted(words.TITLES)]
        return found

    def _short_keys(self, family: str, givens: list[str]) -> list[Keys]:
        before = [self.given[0], *sorted(words.TITLES), *sorted(words.NICKNAMES.get(self.given, ()))]
        found: list[Keys] = [(word + family,) for word in before]
        for given in givens:
            if len(given) >= 3:
                found.append((given, family))
            else:
                between = [*_FAMILY_LABELS, *self.middles, *(middle[0] for middle in self.middles)]
                found += [(given + word + family,) for word in between]
                found.append((family + given,))
        return found

    def may_be_called(self, word: str) -> bool:
        """Whether another given name could be a short or mistyped form of theirs."""
        if word in words.NICKNAMES.get(self.given, ()) or self.given in words.NICKNAMES.get(word, ()):
            return True
        if word in self.middles or (len(word) >= 3 and self.given.startswith(word)):
            return True
        if word in words.GIVEN_NAMES and self.given in words.GIVEN_NAMES:
            is_short_for = word.startswith(self.given) and len(word) > len(self.given) + 1
            return is_short_for or _sound(word) == _sound(self.given)
        return len(self.given) >= 3 and word[:3] == self.given[:3]


def _sound(name: str) -> str:
    """The same for `Stefan` and `Stephan`, or `Sara` and `Sarah`."""
    simple = name.replace("ph", "f").replace("h", "").replace("c", "k").replace("y", "i")
    return re.sub(r"(.)\1", r"\1", simple)
