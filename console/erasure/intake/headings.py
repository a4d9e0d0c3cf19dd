"""What a column of a list can mean, and the English and German headings that say so."""

import re

from django.db import models

from console.text.matching import search_form

_LONGEST = 80
_REMARK = re.compile(r"\(.*?\)|\[.*?\]|['’]s\b")


class Meaning(models.TextChoices):
    REFERENCE = "reference", "Reference"
    NAMES = "names", "Full name"
    GIVEN = "given", "First name"
    MIDDLE = "middle", "Middle name"
    FAMILY = "family", "Last name"
    EMAILS = "emails", "E-mail address"
    PHONES = "phones", "Phone number"
    IDS = "ids", "Customer or other id"
    ADDRESSES = "addresses", "Postal address"
    RECEIVED = "received", "Date received"
    DUE = "due", "Due date"
    TYPE = "type", "Type"
    UNUSED = "unused", "Not used"


# A request has one of each of these.
SINGLE = (Meaning.REFERENCE, Meaning.RECEIVED, Meaning.DUE, Meaning.TYPE)

# What offices call the people who ask. Staff are left out: theirs may be the column of whoever handles it.
_WHO = "customer client member tenant resident patient student guest subscriber applicant requester"
_NUMBER = "id number no ref reference"


def _each(first_words: str, second_words: str) -> str:
    """Every heading made of one word of each, listed as in `_HEADINGS`."""
    return ", ".join(f"{first} {second}" for first in first_words.split() for second in second_words.split())


# The surest heading comes first.
_HEADINGS = {
    Meaning.REFERENCE: (
        "reference, reference number, reference no, ref, ref no, our reference, our ref, ticket, "
        f"{_each('ticket request case dsr dsar sar', _NUMBER)}, "
        "issue key, dsr, dsar, referenz, referenznummer, ticketnummer, ticket nr, vorgang, vorgangsnummer, "
        "vorgangs nr, aktenzeichen, fallnummer, case, request"
    ),
    Meaning.NAMES: (
        f"full name, name, names, {_each(_WHO, 'name')}, subject name, data subject, "
        "data subject name, customer, person, requester, former name, vollständiger name, kundenname, "
        "vor und nachname, name vorname, kunde, betroffene person, betroffener, antragsteller"
    ),
    Meaning.GIVEN: "first name, given name, forename, first, vorname",
    Meaning.MIDDLE: "middle name, middle initial, zweiter vorname",
    Meaning.FAMILY: "last name, family name, surname, last, nachname, familienname",
    Meaning.EMAILS: (
        "email, emails, email address, email addresses, mail, contact email, work email, "
        f"personal email, other email, {_each(_WHO, 'email')}, email adresse, mailadresse"
    ),
    Meaning.PHONES: (
        "phone, phones, phone number, phone numbers, phone no, telephone, telephone number, telephone no, "
        "tel, tel no, mobile, mobile number, mobile no, mobile phone, cell, cell phone, contact number, "
        f"contact no, {_each(_WHO, 'phone')}, telefon, "
        "telefonnummer, telefon nr, tel nr, rufnummer, handy, handynummer, mobil, mobilnummer, festnetz"
    ),
    Meaning.IDS: (
        f"{_each(f'{_WHO} account membership tenancy', _NUMBER)}, user id, "
        "other id, other ids, id, ids, kundennummer, kunden nr, kunden id, kd nr, benutzer id, "
        "mitgliedsnummer"
    ),
    Meaning.ADDRESSES: "address, postal address, home address, adresse, anschrift, postanschrift",
    Meaning.RECEIVED: (
        "received, received on, received at, received date, date received, request date, date of request, "
        "date recd, recd, date requested, date submitted, submitted, date logged, date raised, "
        "eingang, eingangsdatum, eingegangen, eingegangen am, erhalten, erhalten am, date, datum"
    ),
    Meaning.DUE: "due, due on, due by, due date, deadline, frist, fristende, fällig, fällig am, fälligkeit",
    Meaning.TYPE: (
        "request type, type of request, type, kind, art der anfrage, anfrageart, antragsart, art, typ"
    ),
}


def letters(text: str) -> str:
    """Without case, accents, spaces and punctuation, and with `ae` the same as `ä`."""
    return re.sub(r"(?<=[aou])e", "", search_form(text).partition(" ")[0])


_KNOWN = {
    letters(heading): (meaning, rank)
    for meaning, listed in _HEADINGS.items()
    for rank, heading in enumerate(listed.split(", "))
}


def _look_up(heading: str) -> tuple[Meaning, int]:
    """`Email 2` and `Email (work)` mean what `Email` does, and `Client's name` what `Client name` does."""
    plain = letters(_REMARK.sub("", heading[:_LONGEST])).rstrip("0123456789")
    return _KNOWN.get(plain, (Meaning.UNUSED, 0))


def count_known(cells: list[str]) -> int:
    return len({_look_up(cell)[0] for cell in cells} - {Meaning.UNUSED})


def meanings(row: list[str]) -> list[Meaning]:
    found = [_look_up(heading) for heading in row]
    result = [meaning for meaning, _ in found]
    for single in SINGLE:
        rivals = sorted((rank, index) for index, (meaning, rank) in enumerate(found) if meaning == single)
        for _, index in rivals[1:]:
            result[index] = Meaning.UNUSED
    if Meaning.GIVEN in result and Meaning.FAMILY not in result and Meaning.NAMES in result:
        # Beside Vorname, Name is the family name.
        result[result.index(Meaning.NAMES)] = Meaning.FAMILY
    return result
