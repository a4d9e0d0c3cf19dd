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
class Entry:
    """One text, wherever and whenever it stood."""

    key: str
    section: str
    title: str
    text: str
    found: list[Passage]
    is_struck: bool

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


class Document:
    def __init__(self, case: Erasure, report: Report) -> None:
        self.case = case
        self.report = report
        self.coverage = coverage.of()
        self.made_at = timezone.now()
        self.as_of = self.coverage.oldest or self.made_at
        self.complete = self.coverage.complete and not report.is_cut_short
        self.entries = self._entries()

    def _entries(self) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for passage in passages(self.report):
            key = self.report.dossier.person.key("entry", passage.text)
            title = passage.path if passage.kind == "memory" else _TITLES.get(passage.kind, "")
            section = _SECTIONS.get(passage.kind, _PARTS)
            is_struck = self.case.answers.get(strike_key(key), False)
            entries.setdefault(key, Entry(key, section, title, passage.text, [], is_struck)).found.append(
                passage
            )
        order = (_OWN_RECORDS, _PARTS, _MENTIONS)
        # Below an entry with a title, one without would seem to belong to it.
        return sorted(entries.values(), key=lambda entry: (order.index(entry.section), bool(entry.title)))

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
