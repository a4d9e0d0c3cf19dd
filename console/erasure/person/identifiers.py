"""Reads a person's identifiers from what was typed or pasted."""

import re
import secrets
from collections.abc import Iterable

from console.plans.draft import Invalid
from console.text.matching import TermError, read_terms
from console.text.people import Person

_LIST_SEPARATOR = re.compile(r"[\r\n;]+")
_CONTACT_SEPARATOR = re.compile(r"[\r\n;,]+| / | or ")


def new_person() -> Person:
    return Person(salt=secrets.token_hex(16))


def add_pasted(person: Person, typed: str) -> None:
    """Adds identifiers of any kind, which may come with labels or as a table."""
    try:
        terms = read_terms(typed.splitlines()).terms
    except TermError as error:
        raise Invalid(str(error)) from None
    for term in terms:
        person.add(term.text)


def from_fields(*, names: str, emails: str, phones: str, ids: str, addresses: str = "") -> Person:
    """Each field holds identifiers of one kind. Raises `Invalid` if they cannot be searched for safely."""
    person = new_person()
    for name in _split(names, _LIST_SEPARATOR):
        if re.search(r"[:@\t0-9]", name):
            add_pasted(person, name)
        else:
            person.names.append(name)
    for values, typed in ((person.emails, emails), (person.phones, phones)):
        values += _bare(_split(typed, _CONTACT_SEPARATOR), person)
    person.ids += _bare(_split(ids, _LIST_SEPARATOR), person)
    person.addresses += _split(addresses, re.compile(r"[\r\n]+"))
    check(person)
    return person


def check(person: Person) -> None:
    if problems := person.problems():
        raise Invalid(" ".join(problems))


def _split(typed: str, separator: re.Pattern[str]) -> list[str]:
    values = (" ".join(value.replace("\ufeff", "").split()) for value in separator.split(typed))
    return list(dict.fromkeys(filter(None, values)))


def _bare(values: Iterable[str], person: Person) -> list[str]:
    """The values that stand alone. One such as `Ann <ann@example.com>` is taken apart and added instead."""
    bare = []
    for value in values:
        if re.search(r": |<|^mailto:|^tel:", value):
            add_pasted(person, value)
        else:
            # A spreadsheet marks a number as text with an apostrophe.
            bare.append(value.lstrip("'"))
    return bare
