"""The document that tells a person what is held about them.

It gives the names of their own stores and the paths of their own memories, but no others, as those
can name somebody else.
"""

import json
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import normalize_newlines

from console.erasure.results import stamp
from console.mirror import coverage
from console.models import Erasure
from console.text.people import Passage, Report, passages

FORMAT = 1

_OWN_RECORDS = "Records about you"
_PARTS = "Entries about you in shared records"
_MENTIONS = "Other mentions of you"
_SECTIONS = {
    "memory": _OWN_RECORDS,
    "store details": _MENTIONS,
    "mention": _MENTIONS,
    "session": _MENTIONS,
}
_TITLES = {"store details": "Labels on a collection of records", "session": "Labels on a conversation"}


@dataclass
class Withheld:
    """Words that seem to be about another person. They are left out unless the officer puts them back."""

    key: str
    text: str
    is_restored: bool


@dataclass
class Entry:
    """One text, wherever and whenever it stood."""

    key: str
    section: str
    title: str
    found: list[Passage]
    is_struck: bool
    withheld: list[Withheld]

    @property
    def text(self) -> str:
        restored = {each.text for each in self.withheld if each.is_restored}
        pieces = self.found[0].pieces
        return "".join(
            piece.text if piece.text in restored else piece.stand_in or piece.text for piece in pieces
        )

    @property
    def shown(self) -> str:
        return normalize_newlines(self.text).rstrip()

    @property
    def first_at(self) -> datetime | None:
        return min((each.first_at for each in self.found if each.first_at), default=None)

    @property
    def last_at(self) -> datetime | None:
        return max((each.last_at for each in self.found if each.last_at), default=None)

    @property
    def is_current(self) -> bool:
        return any(each.is_current for each in self.found)


def strike_key(entry_key: str) -> str:
    """Among the answers, whether the officer struck an entry out."""
    return f"strike:{entry_key}"


def restore_key(withheld_key: str) -> str:
    """Among the answers, whether the officer put withheld words back."""
    return f"restore:{withheld_key}"


class Document:
    def __init__(self, case: Erasure, report: Report) -> None:
        self.case = case
        self.report = report
        self.coverage = coverage.of()
        self.made_at = timezone.now()
        self.as_of = self.coverage.oldest or self.made_at
        self.complete = self.coverage.complete and not report.is_cut_short
        self.covers_sessions = not case.facts.get("sessions_unread")
        self.entries = self._entries()

    def _entries(self) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for passage in passages(self.report):
            key = self.report.dossier.person.key("entry", passage.wording)
            title = passage.path if passage.kind == "memory" else _TITLES.get(passage.kind, "")
            section = _SECTIONS.get(passage.kind, _PARTS)
            is_struck = self.case.answers.get(strike_key(key), False)
            entry = Entry(key, section, title, [], is_struck, self._withheld(key, passage))
            entries.setdefault(key, entry).found.append(passage)
        order = (_OWN_RECORDS, _PARTS, _MENTIONS)
        # Below an entry with a title, one without would seem to belong to it.
        return sorted(entries.values(), key=lambda entry: (order.index(entry.section), bool(entry.title)))

    def _withheld(self, entry_key: str, passage: Passage) -> list[Withheld]:
        found = []
        for text in dict.fromkeys(piece.text for piece in passage.pieces if piece.stand_in):
            key = self.report.dossier.person.key(entry_key, text)
            found.append(Withheld(key, text, self.case.answers.get(restore_key(key), False)))
        return found

    @property
    def included(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_struck]

    @property
    def searched_for(self) -> list[str]:
        return [clue.value for clue in self.report.clues if clue.given and clue.ticked]

    def digest(self) -> str:
        """Stands for the entries, so that no text goes out that the officer has not had on their page."""
        return self.report.dossier.person.key(*sorted(entry.key for entry in self.entries))

    def as_html(self) -> bytes:
        context = {"document": self, "sample_data": settings.CONSOLE_SANDBOX}
        return render_to_string("erasure/access/document.html", context).encode(errors="replace")

    def as_json(self) -> bytes:
        data = {
            "format": FORMAT,
            "reference": self.case.reference,
            "made_at": stamp(self.made_at),
            "as_of": stamp(self.as_of),
            "complete": self.complete,
            "covers_sessions": self.covers_sessions,
            "sample_data": settings.CONSOLE_SANDBOX,
            "searched_for": self.searched_for,
            "entries": [
                {
                    "section": entry.section,
                    "title": entry.title,
                    "text": entry.text,
                    "first_written": entry.first_at and stamp(entry.first_at),
                    "last_written": entry.last_at and stamp(entry.last_at),
                    "current": entry.is_current,
                }
                for entry in self.included
            ],
        }
        return json.dumps(data, ensure_ascii=False, indent=2).encode(errors="replace")
