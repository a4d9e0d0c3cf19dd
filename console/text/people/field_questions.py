"""Asks about the text beside a mention in a store's or a session's fields, as is done in a memory.

These fields have no versions, so nothing shows later where a mention stood. Instead the dossier remembers
which stores and sessions have been cleaned, and there each marker counts as a mention.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from console.text.structure import Span

from . import words
from .answer_keys import MARKER, AnswerKeys
from .beside import BESIDE, BESIDE_OTHERS, Beside
from .details import is_role_mailbox, looks_like_name
from .dossier import Claim, Verdict
from .field_texts import FieldText
from .findings import Finding, Setting
from .page import Page
from .routine import is_private_key, is_routine, is_setting

_WHERE = "it stands beside a mention of them in a session's or a store's details"
# By the reason that the same text would have in a memory.
REASONS = {
    BESIDE: f"{_WHERE}, and may be about them",
    BESIDE_OTHERS: f"{_WHERE}, but names someone else too",
}

# What would end a paragraph, or begin data whose shape a marker changes.
_DIVIDER = re.compile(r"\n(?=[ \t\r]*\n)|---|```|~~~|^[ \t]*(?:[-+*]|#+|[0-9]+[.)])(?=\s)", re.MULTILINE)
_ROLES = words.ROLES - words.LOOSE_ROLES
_ERASED = Claim(Verdict.SURE, "it has been erased")


class FieldQuestions:
    """`read` makes a page of a text and a path. `are_theirs` is false for a shared store's fields."""

    def __init__(self, read: Callable[[str, str], Page], setting: Setting, *, are_theirs: bool) -> None:
        self._read = read
        self._setting = setting
        self._are_theirs = are_theirs

    def passages(self, texts: Sequence[FieldText]) -> Iterator[tuple[FieldText, Finding]]:
        mentions = [(text, _mentions(text)) for text in texts]
        # A session that they only own, or that is another customer's, is about something else.
        subject = next(
            (
                text.text[found[0].start : found[0].end]
                for text, found in mentions
                if found and _ROLES.isdisjoint(words.words(text.label)) and self._setting.foreign is None
            ),
            "",
        )
        for text, found in mentions:
            if found:
                yield from ((text, passage) for passage in self._beside(text, found))
            elif subject and not text.findings and self._may_describe_them(text):
                yield from ((text, passage) for passage in self._whole(text, subject))

    def _keys(self, text: FieldText) -> AnswerKeys:
        """A field is short, so all of it is read as one paragraph."""
        page = self._read(_DIVIDER.sub(_filler, text.text), text.path)
        return AnswerKeys(page, f"{self._setting.place} {text.name}")

    def _beside(self, text: FieldText, mentions: list[Finding]) -> Iterator[Finding]:
        keys = self._keys(text)
        # A sentence's key changes when someone else in it is erased, and its answer is then looked up.
        answered = dict.fromkeys(keys.answers if MARKER.search(text.text) else (), _claim(keys, BESIDE, ""))
        setting = replace(self._setting, is_current=True, open_parts=answered)
        spans = [(each.start, each.end) for each in mentions]
        label = text.text[slice(*spans[0])]
        for found in Beside(keys, setting, [*text.findings, *mentions]).findings():
            if not is_routine(keys.page, (found.start, found.end), spans):
                reason = BESIDE_OTHERS if found.reason == BESIDE_OTHERS else BESIDE
                yield _passage(keys, _claim(keys, reason, label), found.key, (found.start, found.end))

    def _may_describe_them(self, text: FieldText) -> bool:
        """Whether a field without a mention is more than a setting, if another field names them."""
        value = text.text
        if words.is_personal(value) or is_private_key(text.label):
            return True
        if not self._are_theirs:
            return False
        kind = words.label_kind(text.label)
        if kind in ("email", "phone", "address"):
            return not is_role_mailbox(value)
        if kind == "name" and looks_like_name(value):
            return True
        return text.name == "title" or not is_setting(text.label, value)

    def _whole(self, text: FieldText, label: str) -> Iterator[Finding]:
        keys = self._keys(text)
        span = (0, len(text.text))
        is_telling = is_private_key(text.label) or words.label_kind(text.label) in ("phone", "address")
        if words.letters(text.text) and (is_telling or not is_routine(keys.page, span, [])):
            reason = BESIDE_OTHERS if keys.page.other_names(span) else BESIDE
            yield _passage(keys, _claim(keys, reason, label), keys.of_passage("", keys.unmarked(span)), span)


def _filler(divider: re.Match[str]) -> str:
    return " " if divider[0] == "\n" else "·" * len(divider[0])


def _mentions(text: FieldText) -> list[Finding]:
    """Those that are to be replaced, and those that have been."""
    markers = [Finding("mention", _ERASED, "", True, *span) for span in text.markers()]
    return [*(each for each in text.findings if each.kind == "mention" and each.erase), *markers]


def _claim(keys: AnswerKeys, reason_in_a_memory: str, label: str) -> Claim:
    """The question is not the memories', so that no answer to that one reaches these fields unseen."""
    reason = REASONS[reason_in_a_memory]
    return Claim(Verdict.POSSIBLE, reason, keys.hash("extent", reason), label, is_extent=True)


def _passage(keys: AnswerKeys, claim: Claim, key: str, span: Span) -> Finding:
    return keys.finding("passage", claim, key, span, (0, len(keys.page.text)))
