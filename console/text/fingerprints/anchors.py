"""An identifier's anchors: strings of which every spelling that erasure matches contains one."""

from collections.abc import Iterable, Iterator
from ipaddress import IPv6Address
from itertools import product
from typing import NamedTuple

from console.text.matching import Matcher, for_pieces
from console.text.matching.addresses import Ipv6
from console.text.matching.boundaries import script
from console.text.matching.folding import fold
from console.text.matching.hidden import Exact
from console.text.matching.words import Symbols
from console.text.people.clues import Finder
from console.text.people.names import Name

# Most anchors are folded letters, and their track is the script of the first. These are the others.
SYMBOLS = "symbols"
EXACT = "exact"
IPV6 = "ipv6"


class Anchor(NamedTuple):
    """`track` says where in a text to look for it."""

    track: str
    text: str


def of_matcher(matcher: Matcher) -> Iterator[Anchor]:
    for rule in matcher.rules:
        if isinstance(rule, Exact):
            yield Anchor(EXACT, rule.text)
        elif isinstance(rule, Symbols):
            yield _of_symbols(rule.term)
        elif isinstance(rule, Ipv6):
            yield Anchor(IPV6, IPv6Address(":".join(rule.groups)).exploded)
        else:
            yield from _of_letters([rule.letters])


def _of_symbols(term: str) -> Anchor:
    if folded := fold(term).strip():
        return Anchor(SYMBOLS, folded)
    return Anchor(EXACT, term)


def of_detail(kind: str, value: str) -> Iterator[Anchor]:
    """For a person's e-mail address, phone number, id or postal address."""
    yield from of_matcher(for_pieces([value]))
    # An address without its town, and an id without its prefix.
    yield from _of_letters(key for keys in Finder(kind, value).keys for key in keys)


def of_full_name(name: Name) -> Iterator[Anchor]:
    if not name.given:
        yield from _of_letters(name.families.letters)
        return
    givens = [*name.givens.letters, *name.nicks.letters, name.given]
    middles = ["", "".join(name.middles), "".join(middle[0] for middle in name.middles)]
    for given, family in product(givens, [*name.families.letters, *name.short_families.letters]):
        yield from _of_letters(given + middle + family for middle in middles)
        yield from _of_letters([f"{given}{family}s", family + given, given[0] + family])


def of_part_of_name(name: Name) -> Iterator[Anchor]:
    parts = [*name.families.letters, *name.short_families.letters, *name.givens.letters, *name.nicks.letters]
    return _of_letters([*parts, *(f"{family}s" for family in name.families.letters)])


def _of_letters(spellings: Iterable[str]) -> Iterator[Anchor]:
    return (Anchor(script(letters[0]), letters) for letters in spellings if letters)
