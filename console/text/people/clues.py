"""Finds an identifier or a lead in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from console.text.matching import for_pieces
from console.text.structure import Span

from . import words
from .names import Spellings
from .places import Keys
from .source import Source, overlaps
from .words import letters

_STREET_WORDS = {
    "street": "st",
    "road": "rd",
    "avenue": "ave",
    "lane": "ln",
    "drive": "dr",
    "strasse": "str",
}
_FLAT = re.compile(r"(?:flat|apt|apartment|unit|suite|floor|whg|wohnung|c/o)\b", re.IGNORECASE)
_FLAT_NUMBER = re.compile(r"\b(?:flat|apt|apartment|unit|whg|wohnung)\.? ?([0-9]+)", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"(?<![\w.,-])[0-9]++(?![\w-]|[.,][0-9])")
_PREFIXED = re.compile(r"[-_][^\s@]{1,300}@")
_AFTER_PREFIX = re.compile(r"[A-Za-z][-_]\Z")
# Digits alone that are fewer than this are as likely a price, a postcode or an order.
_TELLING_DIGITS = 7
_NATIONAL_DIGITS = 9


NO_TOWN = "the town is not given"
ONLY_DIGITS = "only the digits are written"
SHORT_NUMBER = "so short a number may mean something else"
OTHER_ADDRESS = "the address is not quite the same"


class Sighting(NamedTuple):
    start: int
    end: int
    doubt: str = ""


class Finder:
    def __init__(self, kind: str, value: str) -> None:
        self.kind = kind
        self.value = value
        self._matcher = for_pieces([value])
        self._street = Spellings(_streets(value) if kind == "address" else [])
        # Agents write `customer 88231` for `C-88231`.
        bare = re.fullmatch(r"[A-Za-z]{1,8}[-_ ]?([0-9]{5,})", value)
        self._digits = bare[1] if bare and kind in ("id", "number") else ""
        self.keys: list[Keys] = [tuple(keys) for keys in self._matcher.keys if keys]
        if self._digits:
            self.keys = [(self._digits,)]
        if self._street.letters:
            self.keys = [(street,) for street in self._street.letters]

    def sightings(self, source: Source) -> list[Sighting]:
        form = source.form
        # Every text is asked about every lead, and a plain loop is several times as quick as `any`.
        for keys in self.keys:
            if keys[0] in form and all(key in form for key in keys):
                return source.remember((self.kind, self.value), lambda: sorted(self._find(source)))
        return []

    def _spans(self, source: Source) -> list[Span]:
        """A long list of orders is not read whole for each of them, if the digits are plainly written."""
        text = source.text
        count = text.count(self._digits) if self._digits else 0
        if not 0 < count < len(text) / 200 or source.form.count(self._digits) != count:
            return self._matcher.spans(text)
        found = set()
        for position in _positions(text, self._digits):
            start = max(position - 100, 0)
            spans = self._matcher.spans(text[start : position + 100])
            found |= {
                (start + first, start + last) for first, last in spans if first <= position - start < last
            }
        return sorted(found)

    def _find(self, source: Source) -> Iterator[Sighting]:
        spans = self._spans(source)
        for span in spans:
            if self.kind == "address":
                yield from self._address(source, span, is_whole=True)
            else:
                yield Sighting(*span, self._doubt(source, span))
        for span in self._street.spans(source):
            if not any(overlaps(span, whole) for whole in spans):
                yield from self._address(source, span, is_whole=False)
        if self.kind == "email":
            yield from self._behind_a_prefix(source)
        if self.kind == "phone":
            yield from self._behind_a_country_code(source, spans)
        if self._digits:
            ends = {end for _, end in spans}
            for position in _positions(source.text, self._digits):
                found = _BARE_NUMBER.match(source.text, position)
                is_new = found and found[0] == self._digits and found.end() not in ends
                if found and is_new and _is_called_a_number(source, position):
                    yield Sighting(*found.span(), ONLY_DIGITS)

    def _behind_a_prefix(self, source: Source) -> Iterator[Sighting]:
        """As in a store called `user_ann@example.org`, which could also be another address."""
        # A profile may give thousands of addresses, and each pattern would read all of it.
        if not source.remember("has a prefix", lambda: _PREFIXED.search(source.text)):
            return
        for found in re.finditer(rf"(?<=[-_]){re.escape(self.value)}(?![^\W_])", source.text, re.IGNORECASE):
            prefix = words.words(source.text[max(found.start() - 20, 0) : found.start()])[-1:]
            is_joined = source.text[max(found.start() - 2, 0) : found.start() - 1].isalnum()
            if is_joined and (words.COMMON | {"mem", "cust"}).issuperset(prefix):
                yield Sighting(*found.span(), "it may be part of a longer address")

    def _behind_a_country_code(self, source: Source, known: list[Span]) -> Iterator[Sighting]:
        """Messengers write `447700900412` for `07700 900412`."""
        national = letters(self.value).lstrip("0")
        if len(national) < _NATIONAL_DIGITS:
            return
        for found in re.finditer(rf"(?<![0-9])[1-9][0-9]{{0,2}}{re.escape(national)}(?![0-9])", source.text):
            if not any(overlaps(found.span(), span) for span in known):
                yield Sighting(*found.span(), "it may be their number after a country code")

    def _doubt(self, source: Source, span: Span) -> str:
        plain = letters(self.value)
        if self.kind != "id" or not plain.isdecimal() or len(plain) >= _TELLING_DIGITS:
            return ""
        field = source.field_at(span[0])
        if field and (source.label_kind(field) in ("id", "name") or field.key == "store name"):
            return ""
        if words.SUBJECTS.union(words.ID_WORDS - {"no", "nr", "id", "number", "ref"}).intersection(
            word.removesuffix("s") for word in words.words(source.lead_in(span[0]))[-2:]
        ):
            return ""
        if _AFTER_PREFIX.search(source.text[max(span[0] - 2, 0) : span[0]]):
            return "it is part of another number"
        return SHORT_NUMBER

    def _address(self, source: Source, span: Span, *, is_whole: bool) -> Iterator[Sighting]:
        """Takes in the rest of the address as this text writes it. Another flat in the house is no match."""
        around = (source.line(span[0])[0], min(span[1] + 120, len(source.text)))
        for detail in source.details(around):
            if detail.kind == "address" and overlaps(span, detail[:2]):
                span = (min(span[0], detail.start), max(span[1], detail.end))
        flats = {_flat_of(self.value), _flat_of(source.text[slice(*span)])} - {""}
        if len(flats) > 1:
            return
        written = _address_words(source.text[slice(*span)])
        known = _address_words(self.value)
        new = written - known
        if any(word[0].isdecimal() or word[-1].isdecimal() for word in new) or (new and not is_whole):
            yield Sighting(*span, OTHER_ADDRESS)
        elif len(written) < len(known) and written <= _address_words(_street_of(self.value)):
            yield Sighting(*span, NO_TOWN)
        else:
            yield Sighting(*span)


def _flat_of(address: str) -> str:
    found = _FLAT_NUMBER.search(address)
    return found[1] if found else ""


def _positions(text: str, wanted: str) -> Iterator[int]:
    position = text.find(wanted)
    while position >= 0:
        yield position
        position = text.find(wanted, position + 1)


def _is_called_a_number(source: Source, position: int) -> bool:
    field = source.field_at(position)
    label = source.lead_in(position)[-30:]
    if field and field.start == position:
        label = field.key
    telling = words.SUBJECTS | words.ID_WORDS | {"order", "bestellung"}
    return label.endswith("#") or not telling.isdisjoint(words.words(label)[-2:])


def _street_of(address: str) -> str:
    """The street with the house number, or nothing."""
    for piece in map(str.strip, re.split(r"[,\n]|\\n| (?=[0-9]{5} )", address)):
        if re.search("[0-9]", piece) and re.search(r"[^\W\d_]{3}", piece) and not _FLAT.match(piece):
            return piece
    return ""


def _streets(address: str) -> list[str]:
    street = _street_of(address).casefold()
    found = [street]
    for long, short in _STREET_WORDS.items():
        found.append(re.sub(rf"{long}\b", short, street))
        found.append(re.sub(rf"(?:\b{short}|(?<=\w)(?=str){short})\b\.?", long, street))
    return found


def _address_words(address: str) -> set[str]:
    plain = set()
    for word in words.words(address.replace("\\n", " ")):
        word = re.sub("([aou])e", r"\1", word)
        plain.add(_STREET_WORDS.get(word, word).replace("strasse", "str"))
    return plain
