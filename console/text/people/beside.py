"""Asks about the sentences beside a mention, unless they are evidently about someone else.

No word has to show that a sentence is about the person. A marker counts as a mention does, so that the
same sentences are found again once the name has been replaced.
"""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import Edit, apply, line_end, line_start, merged, touches, trimmed, within

from . import words
from .answer_keys import MARKER, AnswerKeys, is_heading
from .details import Detail
from .dossier import Claim, Verdict
from .findings import Finding, Setting
from .full_names import VERB_AFTER
from .nearby import Line, Nearby, html_around, nearby, tied_to
from .others import PREAMBLE, subject_of
from .sentences import split
from .strangers import possible_names

BESIDE = "it stands beside a mention of them, and may be about them"
BESIDE_OTHERS = "it stands beside a mention of them, but names someone else too"
REASONS = (BESIDE, BESIDE_OTHERS)

_ACTS = re.compile(rf"{VERB_AFTER.pattern}|[*_]*:")
_ROLES = words.ROLES - words.LOOSE_ROLES - {"by", "durch", "via", "members", "participants", "attendees"}
_NAME_OR_DETAIL = re.compile(r"(?<![\w.@-])(?=[\w.-]*?[A-ZÀ-Þ0-9@])[\w.@-]++")
_WORD = re.compile(r"[^\W_]")
_TAG = re.compile(r"</?\w++(?:\s[^<>]*+)?/?>")
_TIME_OR_ENTITY = re.compile(r"(?:[0-9-]{10}[T ])?[0-9]{1,2}:[0-9]{2}[0-9:.+Z]*|&#?\w+;")


class _Sentence(NamedTuple):
    span: Span
    has_mention: bool
    # Whether it starts with another person, or with a product.
    is_anothers: bool
    may_name_another: bool
    # What surely are other people's names and identifiers.
    others: list[Span]


class Beside:
    def __init__(self, keys: AnswerKeys, setting: Setting, found: list[Finding]) -> None:
        self.keys = keys
        self.setting = setting
        self.found = found
        self.page = keys.page
        self.text = keys.page.text
        self.source = keys.source
        self._lines: dict[Line, list[_Sentence]] = {}

    def findings(self) -> list[Finding]:
        """The sentences that none of the findings so far covers, and those that were asked about before."""
        taken = merged(span for each in self.found if each.is_more_than_a_mention for span in each.spans)
        mentions = self._erased_mentions()
        erased = merged((each.start, each.end) for each in mentions.values())
        matched = merged(hit.span for hit in [*self.page.hits, *self.page.guesses])
        beside = {}
        for position, sentence in self._sentences(mentions):
            # A sentence that may name a namesake waits for the answer to that.
            is_waiting = touches(matched, *sentence.span) and not touches(erased, *sentence.span)
            if not (is_waiting or touches(taken, *sentence.span)) and self._says_something(sentence):
                beside[sentence.span] = self._new(sentence, mentions[position])
        # A path has no sentences, and nothing in it was asked about.
        is_content = self.source.label is None
        markers = MARKER.finditer(self.text) if is_content and self.setting.open_parts else ()
        known = {(each.key, each.reach) for each in self.found}
        for _, sentence in self._sentences((marker.start() for marker in markers), are_markers=True):
            again = self._asked_before(sentence.span)
            if again and (again.key, again.reach) not in known:
                beside[sentence.span] = again
        return list(beside.values())

    def _erased_mentions(self) -> dict[int, Finding]:
        """By position. An earlier version is redacted whole, and a part has a question of its own."""
        if not self.setting.is_current:
            return {}
        # A table in HTML has no rows that could be asked about, so there a column settles nothing.
        columns = [each for each in self.found if each.cells and not html_around(self.source, each.start)]
        places = [*columns, *(each for each in self.found if each.part)]
        parts = merged(span for place in places for span in place.spans)
        return {
            each.start: each
            for each in self.found
            if each.kind == "mention" and each.erase and not touches(parts, each.start, each.end)
        }

    def _new(self, sentence: _Sentence, mention: Finding) -> Finding:
        reason = BESIDE_OTHERS if sentence.may_name_another else BESIDE
        question = self.page.profile.key("extent", reason)
        label = self.text[mention.start : mention.end]
        claim = Claim(Verdict.POSSIBLE, reason, question, label, is_extent=True)
        is_shared = sentence.has_mention and sentence.may_name_another
        return self._finding(claim, self._key(sentence.span, is_shared=is_shared), sentence.span)

    def _asked_before(self, span: Span) -> Finding | None:
        # A finished case leaves only a position, of which the key is made as for any passage.
        unmarked = self.keys.unmarked(span)
        by_position = self.keys.of_passage(self.keys.heading_at(span[0]), unmarked)
        keys = [self._key(span, is_shared=False), by_position]
        if touches(self._mentions, *span):
            keys.append(self._key(span, is_shared=True))
        is_left = words.letters(_TAG.sub("", MARKER.sub("", self.text[slice(*span)])))
        for key in keys:
            if is_left and key in self.setting.open_parts:
                return self._finding(self.setting.open_parts[key], key, span)
        return None

    def _finding(self, claim: Claim, key: str, span: Span) -> Finding:
        """It is shown with the nearest mention."""
        index = bisect_right(self._mentions, span)
        around = self._mentions[max(index - 1, 0) : index + 1]
        nearest = min(around, key=lambda each: abs(each[0] - span[0]), default=span)
        start = self.source.line(min(span[0], nearest[0]))[0]
        end = self.source.line(max(span[1], nearest[1]) - 1)[1]
        return self.keys.finding("passage", claim, key, span, (start, end))

    def _key(self, span: Span, *, is_shared: bool) -> str:
        """Under a heading with a mention it has no heading, as an answer may have that replaced."""
        heads = [part.head for part in self.source.places(span[0]) if is_heading(part)]
        is_touched = any(touches(self._mentions, *head) for head in heads[:1])
        heading = "" if is_touched else self.keys.heading_at(span[0])
        rest = self._without(span, self._matches)
        if is_shared:
            # The other person may be erased meanwhile, by a request of their own.
            rest = _NAME_OR_DETAIL.sub("", rest)
        return self.keys.hash(self.keys.of_passage(heading, words.letters(rest)), "beside", str(is_shared))

    def _sentences(
        self, positions: Iterable[int], *, are_markers: bool = False
    ) -> Iterator[tuple[int, _Sentence]]:
        """Each sentence that may be about the person, once, after the position that it is beside."""
        done: set[Hashable] = set()
        for position in positions:
            near = nearby(self.source, position)
            own = max(bisect_right(near.lines, position, key=lambda line: line[0][0]) - 1, 0)
            if not near.lines or (near, own) in done:
                continue
            done.add((near, own))
            if self._is_in_anothers_place(position) or (near.are_values and self._has_a_role(position)):
                sentences = [each for each in self._read(near.lines[own]) if each.has_mention]
            else:
                sentences = list(self._until_another(near, own))
                for lead in self._leads(position, sentences, is_marker=are_markers):
                    if lead not in done:
                        done.add(lead)
                        for part in tied_to(self.page, lead, is_cleaned=are_markers):
                            sentences += self._until_another(part, 0)
            yield from ((position, each) for each in sentences if each.span not in done)
            done.update(each.span for each in sentences)

    def _leads(self, position: int, sentences: list[_Sentence], *, is_marker: bool) -> list[Part]:
        """The lines from the mention's onwards that are still about them when they end."""
        later = [each.span for each in sentences if each.span[1] > position and not each.is_anothers]
        ends = [(self.source.outline.at(start), end) for start, end in later]
        leads = [line for line, end in ends if not _WORD.search(self.text, end, line.head[1])]
        return [*leads, self.source.outline.at(position)] if is_marker else leads

    def _is_in_anothers_place(self, position: int) -> bool:
        """A line that only starts with someone else may still turn to the person."""
        parts = [part for part in self.source.places(position) if part.kind != PartKind.LINE]
        if html_around(self.source, position):
            parts = [part for part in parts if part.kind in (PartKind.SECTION, PartKind.DOCUMENT)]
        return self.setting.foreign is not None or any(subject_of(self.page, part) for part in parts)

    def _has_a_role(self, position: int) -> bool:
        """A record with them as its owner or assignee is about something else."""
        field = self.source.field_at(position)
        return field is not None and not _ROLES.isdisjoint(words.words(field.key))

    def _until_another(self, near: Nearby, own: int) -> Iterator[_Sentence]:
        """Text is about whoever last started a sentence, and a row or a record about whoever starts it."""
        lines = [self._read(line) for line in near.lines]
        if near.are_values:
            is_anothers = any(each.is_anothers for each in lines[0]) and own > 0
            for line in [lines[own]] if is_anothers else lines:
                yield from _about_them(line, is_about_them=True)
            return
        is_about_them = True
        for number, line in enumerate(lines):
            sentences = _about_them(line, is_about_them=is_about_them or number == own)
            yield from sentences
            if line:
                is_about_them = line[-1] in sentences and not line[-1].is_anothers

    def _read(self, line: Line) -> list[_Sentence]:
        if line not in self._lines:
            spans = [span for stretch in line for span in self._split(stretch)]
            self._lines[line] = [self._sentence(span) for span in spans]
        return self._lines[line]

    def _split(self, stretch: Span) -> Iterator[Span]:
        """A name that is wrapped joins two lines, as its marker will."""
        start, end = stretch
        for first, last in self._mentions_across(start):
            start = min(start, trimmed(self.text, line_start(self.text, first), last)[0])
        for first, last in self._mentions_across(end):
            end = max(end, trimmed(self.text, first, line_end(self.text, last - 1))[1])
        return split(self._masked, start, end)

    def _mentions_across(self, position: int) -> list[Span]:
        index = bisect_right(self._mentions, position, key=lambda span: span[1])
        near = self._mentions[index : index + 1]
        return [(start, end) for start, end in near if start < position and "\n" in self.text[start:end]]

    def _sentence(self, span: Span) -> _Sentence:
        page = self.page
        others = [name[:2] for name in page.other_names(span)]
        others += [detail[:2] for detail in page.details(span) if self._is_not_theirs(detail)]
        others += [hit.span for hit in page.within(span) if hit.claim.verdict == Verdict.OTHER]
        # Capitalised words that no list has may as well be a clinic of theirs, unless they do something.
        unknown = possible_names(page, span)
        subjects = [name for name in unknown if name == span or _ACTS.match(self.text, name[1])]
        subjects += [detail[:2] for detail in page.details(span) if page.is_product(detail)]
        return _Sentence(
            span,
            has_mention=touches(self._mentions, *span),
            is_anothers=any(self._starts_with(span, each) for each in sorted([*others, *subjects])[:1]),
            may_name_another=bool(others or unknown) or any(map(page.is_unfamiliar, page.details(span))),
            others=others,
        )

    def _is_not_theirs(self, detail: Detail) -> bool:
        """Someone else's identifier, or a lead that the officer has unticked."""
        is_unticked = self.page.is_ours(detail) and not touches(self._matches, detail.start, detail.end)
        return is_unticked or self.page.is_foreign(detail)

    def _is_a_counter(self, span: Span) -> bool:
        field = self.source.field_at(span[0])
        is_number = self.text[slice(*span)].isdecimal()
        return is_number and field is not None and words.COUNTERS.issuperset(words.words(field.key))

    def _starts_with(self, span: Span, other: Span) -> bool:
        """Not so in `Dr Shah says it is serious` and `Tom Baker drove her home`."""
        if not PREAMBLE.fullmatch(self.text, span[0], other[0]):
            return False
        found = words.words(self.text[other[0] : span[1]])
        genders = {name.gender for _, name in self.page.profile.names} - {"", words.gender_of(found[0])}
        return found[0] != "dr" and genders.isdisjoint(map(words.pronoun_gender, found))

    def _says_something(self, sentence: _Sentence) -> bool:
        """`We rang Ann Lee on Monday` tells nothing once the name is gone."""
        if self._is_a_counter(sentence.span):
            return False
        start, end = sentence.span
        opening = PREAMBLE.match(self.text, start, end)
        if opening and sentence.has_mention:
            start = opening.end()
        rest = self._without((start, end), merged([*within(self._matches, start, end), *sentence.others]))
        return not words.FILLERS.issuperset(words.words(_TIME_OR_ENTITY.sub(" ", rest)))

    def _without(self, span: Span, left_out: list[Span]) -> str:
        edits = [Edit(start - span[0], end - span[0], " ") for start, end in within(left_out, *span)]
        return apply(self.text[slice(*span)], edits)

    @cached_property
    def _mentions(self) -> list[Span]:
        """The matches that are or may be theirs, and the markers."""
        hits = [*self.page.hits, *(hit for finding in self.found for hit in finding.hits[:1])]
        spans = [hit.span for hit in hits if hit.claim.verdict != Verdict.OTHER]
        return merged([*spans, *(marker.span() for marker in MARKER.finditer(self.text))])

    @cached_property
    def _matches(self) -> list[Span]:
        return merged([*self._mentions, *(hit.span for hit in self.page.hits)])

    @cached_property
    def _masked(self) -> str:
        """The text with nothing in a mention that could end a sentence."""
        return apply(
            self.text, [Edit(start, end, "x" * (end - start - 1) + "]") for start, end in self._mentions]
        )


def _about_them(line: list[_Sentence], *, is_about_them: bool) -> list[_Sentence]:
    found = []
    for sentence in line:
        if sentence.has_mention or sentence.is_anothers:
            is_about_them = not sentence.is_anothers
        if is_about_them or sentence.has_mention:
            found.append(sentence)
    return found
