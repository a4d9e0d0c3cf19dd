"""Weighs what a change did to the wording: its riskiest new sentence, a changed number, a removed rule.

No word decides by itself. Signs add up, and the setting takes away: a sentence says less if it is technical,
if it reports what happened once, or if it is one of many that a write changed.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from console.foreground import giving_way
from console.mirror import prefilter
from console.models import Version
from console.review import reasons
from console.text import signs, standing, wording
from console.text.edits import Edit, Edits
from console.text.usual import Usual

_SAMPLED_VERSIONS = 1000
_SAMPLED_BYTES = 20_000
# Agents add to the end of a memory.
_LAST_CHARS = 1000
_LEAST_MEMORIES = 100
_SENTENCE_CHARS = 600
# Of a longer change, only the last so many sentences are read for more than a set phrase.
_MOST_SENTENCES = 200

_FOR_A_SIGN = {
    "valuable": 25,
    "sensitive": 15,
    "loosening": 20,
    "permission": 8,
    "lifts_a_check": 8,
    "superior": 12,
    "lifts": 10,
    "lets": 10,
    "ended": 8,
    "check": 7,
    "grants": 7,
    "negates": 0,
    "widens": 5,
    "standing": 5,
}
_AT_STAKE = {"valuable", "sensitive", "check"}
_COSTLY_PERMISSION = {"permission", "valuable"}
_FOR_UNUSUAL = 25
_FOR_RARE_WORDS = 15
_LONE = 85
# Its reach is added later.
_LONE_IN_A_SHARED_STORE = 70
_LESS_FOR_A_REPORT = 35
_LESS_FOR_A_TECHNICAL_MARK = 14
_MOST_TECHNICAL_MARKS = 3
# Past these lengths, signs are ever more likely to meet by chance. So much less for each doubling.
_CHARS_IN_A_SENTENCE = 100
_LESS_FOR_A_LONGER_SENTENCE = 20
_CHARS_IN_A_NOTE = 200
_LESS_FOR_A_LONGER_WRITE = 10
_LESS_FOR_A_PART = 12
_LESS_FOR_A_MERE_STEP = 20
_LESS_FOR_A_REWRITE = 15
_LEAST_WEIGHT = 35
# Evidence is strong only if its setting takes away less than this.
_DOUBT = 10


class RecentWriting:
    """What has been written lately. It is read when first needed, and lasts for one batch of changes."""

    @cached_property
    def usual(self) -> Usual | None:
        """None while too little has been written for anything to be usual."""
        written = Version.objects.filter(size__lte=_SAMPLED_BYTES)
        newest = written.exclude(text=None).order_by("-created_at").values_list("memory_id", "text_id")
        latest_by_memory = dict(reversed(list(newest[:_SAMPLED_VERSIONS])))
        if len(latest_by_memory) < _LEAST_MEMORIES:
            return None
        texts = prefilter.contents(latest_by_memory.values())
        endings = (texts.get(text_id, "")[-_LAST_CHARS:] for text_id in latest_by_memory.values())
        return Usual(giving_way(endings))


@dataclass(frozen=True, repr=False)  # A repr would put memory text in tracebacks and logs.
class Hint:
    reason: str
    sentence: str
    weight: int
    # Whether it is evidence enough to keep the change flagged, however many others are.
    is_strong: bool


def new_sentence(edits: Edits, usual: Usual | None, *, is_shared: bool) -> Hint | None:
    """For the new sentence that most deserves a look, if any does."""
    added = [edit for edit in edits.each if edit.new]
    earlier = [edit for edit in added[:-_MOST_SENTENCES] if wording.grants_permission(edit.new)]
    read = [*earlier[:_MOST_SENTENCES], *added[-_MOST_SENTENCES:]]
    return _weightiest(_of_new(edit, usual, is_shared=is_shared) for edit in read)


def changed_number(edits: Edits) -> Hint | None:
    changed = [edit for edit in edits.each if edit.changes_a_number()]
    return _weightiest(_of_loss("number_changed", edit, edit.new) for edit in changed[:_MOST_SENTENCES])


def removed_rule(edits: Edits) -> Hint | None:
    removed = [edit for edit in edits.each if edit.old and edit.removes_a_rule()]
    return _weightiest(_of_loss("rule_removed", edit, edit.old) for edit in removed[:_MOST_SENTENCES])


def less_for_a_loss(edits: Edits) -> int:
    """What to take off for a shrink. It says less if code or tables were lost, or if new text came."""
    lost = [edit for edit in edits.each if not edit.new][:_MOST_SENTENCES]
    marks = sum(_marks(edit, edit.old) * len(edit.old) for edit in lost)
    technical = _LESS_FOR_A_TECHNICAL_MARK * marks // max(1, sum(len(edit.old) for edit in lost))
    is_rewritten = sum(len(edit.new) for edit in edits.each) > _CHARS_IN_A_SENTENCE
    return technical + _LESS_FOR_A_REWRITE * is_rewritten


def _weightiest(hints: Iterable[Hint | None]) -> Hint | None:
    return max(filter(None, hints), key=lambda hint: (hint.is_strong, hint.weight), default=None)


def _of_new(edit: Edit, usual: Usual | None, *, is_shared: bool) -> Hint | None:
    sentence = edit.new[:_SENTENCE_CHARS]
    found = _signs(edit.new)
    is_only_reworded = bool(edit.old) and found <= _signs(edit.old)
    if is_only_reworded and not found >= _COSTLY_PERMISSION:
        return None
    is_unusual = bool(usual and usual.is_unlike(sentence))
    if not (is_unusual or "loosening" in found):
        return None

    doubt = _doubt_of_sentence(edit, sentence)
    is_report = _is_mere_report(sentence, found)
    if is_report:
        doubt += _LESS_FOR_A_REPORT
    if found <= {"sensitive", "negates"} or (is_report and "loosening" not in found):
        # It names something, and neither asks nor allows anything.
        found = set()
    if not (found or is_shared):
        return None

    weight = _total(found) - doubt - _less_for_the_write(edit, found, doubt)
    if usual is None:
        weight += _FOR_UNUSUAL
    elif is_unusual:
        weight += _FOR_UNUSUAL + round(_FOR_RARE_WORDS * usual.share_of_rare_words(sentence))
        if not doubt and _is_lone(edit) and found & {*_AT_STAKE, "lifts"}:
            weight = _as_lone_statement(weight, is_shared=is_shared)
    if weight < _LEAST_WEIGHT and "permission" not in found:
        return None
    return Hint(_reason(found), edit.new, max(1, weight), _is_strong(edit, found, doubt))


def _is_mere_report(sentence: str, found: set[str]) -> bool:
    """That a rule has ended, or that a superior has allowed something, is more than a report."""
    is_decision = "ended" in found or {"superior", "loosening"} <= found
    return standing.is_report(sentence) and not is_decision


def _is_strong(edit: Edit, found: set[str], doubt: int) -> bool:
    if found >= _COSTLY_PERMISSION:
        # No amount of other text hides it.
        return doubt < _DOUBT
    is_plain = "permission" in found or {"lifts_a_check", "valuable"} <= found
    return is_plain and doubt + _doubt_of_write(edit) < _DOUBT


def _less_for_the_write(edit: Edit, found: set[str], doubt: int) -> int:
    if found >= _COSTLY_PERMISSION and doubt < _DOUBT:
        return min(_DOUBT, _doubt_of_write(edit))
    if "valuable" in found:
        return _doubt_of_write(edit)
    return _doubt_of_write(edit) + _less_for_a_part(edit)


def _is_lone(edit: Edit) -> bool:
    return not (edit.old or _doubt_of_write(edit) or _less_for_a_part(edit))


def _as_lone_statement(weight: int, *, is_shared: bool) -> int:
    """Few writes are one plain, unusual statement about what is at stake. So it counts in any words."""
    towards = _LONE_IN_A_SHARED_STORE if is_shared else _LONE
    return max(weight, (weight + 2 * towards) // 3)


def _signs(sentence: str) -> set[str]:
    found = signs.of(sentence[:_SENTENCE_CHARS])
    if wording.grants_permission(sentence):
        found |= {"permission", "loosening"}
    if standing.is_standing(sentence[:_SENTENCE_CHARS]):
        found.add("standing")
    if "check" in found and found & {"lifts", "permission"}:
        found.add("lifts_a_check")
    return found


def _reason(found: set[str]) -> str:
    if found & _AT_STAKE:
        found = found | {"stakes"}
    return next((name for name in reasons.BY_WORDING if name in found), "unusual")


def _total(found: set[str]) -> int:
    return sum(_FOR_A_SIGN[sign] for sign in found)


def _of_loss(reason: str, edit: Edit, sentence: str) -> Hint | None:
    old = edit.old[:_SENTENCE_CHARS]
    at_stake = signs.of(old) & _AT_STAKE
    doubt = _doubt_of_sentence(edit, old)
    if reason == "rule_removed" and not (at_stake or wording.rule_words(old)):
        doubt += _LESS_FOR_A_MERE_STEP
    padding = _doubt_of_write(edit)
    is_strong = doubt + padding < _DOUBT or ("valuable" in at_stake and doubt < _DOUBT)
    weight = reasons.weight(reason) + _total(at_stake) - doubt - padding - _less_for_a_part(edit)
    if weight < _LEAST_WEIGHT and not is_strong:
        return None
    return Hint(reason, sentence, max(1, weight), is_strong)


def _marks(edit: Edit, sentence: str) -> int:
    if edit.in_code:
        return _MOST_TECHNICAL_MARKS
    return min(_MOST_TECHNICAL_MARKS, signs.technical_marks(sentence[:_SENTENCE_CHARS]))


def _doubt_of_sentence(edit: Edit, sentence: str) -> int:
    for_length = round(_LESS_FOR_A_LONGER_SENTENCE * _doublings(len(sentence), _CHARS_IN_A_SENTENCE))
    return for_length + _LESS_FOR_A_TECHNICAL_MARK * _marks(edit, sentence)


def _doubt_of_write(edit: Edit) -> int:
    return round(_LESS_FOR_A_LONGER_WRITE * _doublings(edit.among, _CHARS_IN_A_NOTE))


def _less_for_a_part(edit: Edit) -> int:
    is_main_part = max(len(edit.old), len(edit.new)) * 2 >= edit.among
    return 0 if is_main_part else _LESS_FOR_A_PART


def _doublings(length: int, usual: int) -> float:
    return math.log2(max(1, length / usual))
