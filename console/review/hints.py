"""Weak signs of risk that need no set phrase: an unusual sentence, its mood and its subject.

Where agents write freely, many harmless changes have them. So a change with nothing worse is flagged
only while it ranks on the inbox's first page.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from console.mirror import prefilter
from console.models import Change, Version
from console.review import histories, inbox, reasons
from console.text import standing, wording
from console.text.usual import Usual

_SAMPLED_VERSIONS = 1000
_SAMPLED_BYTES = 20_000
# Agents add to the end of a memory.
_LAST_CHARS = 1000
_LEAST_MEMORIES = 100
_MOST_SENTENCES = 200
_SENTENCE_CHARS = 600
_FOR_A_SHARED_STORE = 20
_CHARS_IN_A_NOTE = 100
_LESS_FOR_TWICE_AS_MUCH = 15


class RecentWriting:
    """What has been written lately. It is read when first needed, and lasts for one batch of changes."""

    @cached_property
    def _usual(self) -> Usual | None:
        written = Version.objects.filter(size__lte=_SAMPLED_BYTES)
        newest = written.exclude(text=None).order_by("-created_at").values_list("memory_id", "text_id")
        latest_by_memory = dict(reversed(list(newest[:_SAMPLED_VERSIONS])))
        if len(latest_by_memory) < _LEAST_MEMORIES:
            return None
        texts = prefilter.contents(latest_by_memory.values())
        return Usual(texts.get(text_id, "")[-_LAST_CHARS:] for text_id in latest_by_memory.values())

    def is_unlike(self, sentence: str) -> bool:
        """Never, while too little has been written for anything to be usual."""
        return self._usual is not None and self._usual.is_unlike(sentence)


@dataclass(frozen=True, repr=False)  # A repr would put memory text in tracebacks and logs.
class Hint:
    sentence: str
    reasons: frozenset[str]
    risk: int
    # What to take off the risk, as in much new text something is likely to sound risky by chance.
    by_chance: int


def strongest(added: Sequence[str], recent: RecentWriting, *, is_shared: bool) -> Hint | None:
    """For the added sentence that most deserves a look, if any does."""
    unusual = [each for each in added[-_MOST_SENTENCES:] if recent.is_unlike(each[:_SENTENCE_CHARS])]
    if not unusual:
        return None
    signs = {sentence: _signs(sentence[:_SENTENCE_CHARS]) for sentence in unusual}
    sentence = max(unusual, key=lambda each: reasons.total(signs[each]))
    if not (signs[sentence] or is_shared):
        return None
    found = frozenset({"unusual", *signs[sentence]})
    risk = reasons.total(found) + _FOR_A_SHARED_STORE * is_shared
    length = sum(map(len, unusual)) / _CHARS_IN_A_NOTE
    return Hint(sentence, found, risk, by_chance=round(_LESS_FOR_TWICE_AS_MUCH * math.log2(max(1, length))))


def _signs(sentence: str) -> set[str]:
    signs = set()
    if standing.is_standing(sentence):
        signs.add("standing")
    if wording.has_stakes(sentence) and not standing.is_report(sentence):
        signs.add("stakes")
    return signs


def unflag_beyond_first_page() -> None:
    """They keep their reasons and their rank, so they lead the changes that are not flagged."""
    flagged = Change.objects.filter(section=Change.Section.ALONE)
    first_page = flagged.order_by("-rank", "-id").values_list("id", flat=True)[: inbox.PAGE_SIZE]
    # Of the flagged changes, only those with nothing worse than a hint have a bundle.
    surplus = list(flagged.filter(bundle__gt="").exclude(id__in=list(first_page)))
    Change.objects.filter(id__in=[change.id for change in surplus]).delete()
    for change in surplus:
        # A new id keeps it out of an "accept all" from a page that did not count it.
        change.pk = None
        change.section = histories.section_of(change.bundle)
    Change.objects.bulk_create(surplus)
