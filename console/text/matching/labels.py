"""What a label or a column heading says about the value that goes with it."""

import re
from enum import Enum, auto

from .folding import fold


class Label(Enum):
    NAME = auto()
    GIVEN_NAME = auto()
    MIDDLE_NAME = auto()
    FAMILY_NAME = auto()
    CONTACT = auto()
    IDENTIFIER = auto()
    # An identifier only if it has a digit, as `Card: Visa` and `Account: closed` are many people's.
    NUMBER = auto()
    ADDRESS = auto()
    SECRET = auto()
    # Free text, which is erased as it is written.
    NOTE = auto()
    # Something that other people have too, such as a city or an employer.
    SHARED = auto()


NAME_PARTS = (Label.GIVEN_NAME, Label.MIDDLE_NAME, Label.FAMILY_NAME)

# Where a label has words of several kinds, the first kind wins: `Company name`, `Email address`.
_WORDS = {
    Label.SHARED: (
        "city town country state county region province zip postcode postal plz ort stadt land ville pays"
        " ciudad pais company organisation organization org employer firma department team title role job"
        " status type plan tier date dob birth birthday born geburtsdatum created updated received due age"
        " gender language by manager owner assignee amount total balance ticket request reference ref"
    ),
    Label.NOTE: "note notes comment comments description reason subject remarks",
    Label.SECRET: "password passwd passphrase pw pwd passwort secret token key pin",
    Label.CONTACT: (
        "email emails mail courriel correo phone phones telephone tel mobile mob cell cellphone fax whatsapp"
        " landline telefon telefonnummer telefono handy mobil portable"
    ),
    Label.IDENTIFIER: "id uid username login handle",
    Label.NUMBER: "number no nr num iban ssn passport card account ip kundennummer",
    Label.ADDRESS: "address addr street adresse anschrift strasse direccion",
    Label.GIVEN_NAME: "first given firstname forename vorname prenom",
    Label.MIDDLE_NAME: "middle",
    Label.FAMILY_NAME: "last family lastname surname nachname apellido apellidos",
    Label.NAME: (
        "name names fullname nom nombre nome naam alias aka customer client contact person patient employee"
        " user member requester kunde 姓名 氏名"
    ),
}
_VOCABULARY = {label: frozenset(fold(words).split()) for label, words in _WORDS.items()}
_QUALIFIER_WORDS = (
    "e full work home private personal business office primary secondary other alt alternative old new"
    " former maiden legal display preferred billing shipping of at code line api access data her his their"
)
_KNOWN = frozenset(_QUALIFIER_WORDS.split()).union(*_VOCABULARY.values())
_MAX_LENGTH = 40
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_FORM = re.compile(r"""[\s"'*_`{]*[^\W\d](?:[^\W\d]|[\s./()#-])*(?:\b[1-9])?[\s"'*_`:]*""")


def label_of(text: str) -> Label | None:
    """The kind of label that the text is, or None if it has any word that labels do not."""
    if len(text) > _MAX_LENGTH or not _FORM.fullmatch(text):
        return None
    folded = fold(_CAMEL_CASE.sub(" ", text))
    words = set(re.findall(r"[^\W\d_]+", folded))
    if not words <= _KNOWN:
        return None
    if words == {"data", "subject"}:
        return Label.NAME
    if {"user", "name"} <= words:
        return Label.IDENTIFIER
    for label, vocabulary in _VOCABULARY.items():
        if words & vocabulary:
            return label
    return None
