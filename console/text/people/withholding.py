"""Decides what of a text is about other people, and so is kept out of an access document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import Edit, apply, merged, touches, trimmed, within

from . import strangers, words
from .lower_case import lower_case_names
from .others import PREAMBLE, subject_of
from .page import Page
from .prose import whole_sentences
from .sentences import Sentence

MASK = "[another person]"
WITHHELD = "[about another person]"
# More than this after a name is taken to say something, and is not read again for each name in it.
_LONGEST_LIST = 200
_MARKUP = re.compile(r"[\W_]{0,10}")


class Piece(NamedTuple):
    """A stretch of a text. If it is withheld, `stand_in` takes its place."""

    text: str
    stand_in: str = ""
    # The text without the likely names and details in it.
    masked: str = ""


def plain(text: str) -> Piece:
    return Piece(text, "", text)


def masked(page: Page, span: Span, *, is_theirs: bool) -> str:
    """A span without other people's likely names, ids and contact details."""
    return _with_masks(page, span, _masks(page, span, is_theirs))


def pieces(page: Page, span: Span, *, is_theirs: bool) -> list[Piece]:
    """A span, divided into what is the person's to see and what is not."""
    masks = _masks(page, span, is_theirs)
    own = _own(page, span)
    names = [*strangers.likely_names(page, span, is_theirs), *strangers.possible_names(page, span)]
    names += lower_case_names(page, span, names)
    names = merged(name for name in names if not touches(own, *name))
    remarks = _Remarks(page, names, span[1])
    said = [each for name in names for each in remarks.about(name, is_named=True)]
    for relation in strangers.relations(page, span):
        said += remarks.about(relation, is_named=False)
    said += _places_of_others(page, span)
    said = [piece for each in within(merged(said), *span) for piece in _around(page, each, own)]
    identifiers = merged([*masks, *names])
    masked_alone = set(identifiers)
    found = []
    position = span[0]
    for start, end in within(merged([*identifiers, *said]), *span):
        stand_in = MASK if (start, end) in masked_alone else WITHHELD
        found.append(plain(page.text[position:start]))
        found.append(Piece(page.text[start:end], stand_in, _with_masks(page, (start, end), masks)))
        position = end
    return [*found, plain(page.text[position : span[1]])]


def _own(page: Page, span: Span) -> list[Span]:
    return merged(hit.span for hit in strangers.own_hits(page, span))


def _masks(page: Page, span: Span, is_theirs: bool) -> list[Span]:
    own = _own(page, span)
    hidden = [*strangers.other_details(page, span, is_theirs), *strangers.likely_names(page, span, is_theirs)]
    return merged(each for each in hidden if not touches(own, *each))


def _with_masks(page: Page, span: Span, masks: list[Span]) -> str:
    edits = [Edit(start - span[0], end - span[0], MASK) for start, end in within(masks, *span)]
    return apply(page.text[slice(*span)], edits)


def _around(page: Page, span: Span, own: list[Span]) -> Iterator[Span]:
    """What is left of a span once the person's own identifiers are spared."""
    spared = within(own, *span)
    starts = [span[0], *(end for _, end in spared)]
    ends = [*(start for start, _ in spared), span[1]]
    for start, end in zip(starts, ends, strict=True):
        if words.words(page.text[start:end]):
            yield trimmed(page.text, start, end)


class _Remarks:
    """Finds what a text says of other people, up to `end`."""

    def __init__(self, page: Page, names: list[Span], end: int) -> None:
        self.page = page
        self.names = names
        self.end = end
        self._followed: set[tuple[int, str, bool]] = set()

    def about(self, other: Span, *, is_named: bool) -> Iterator[Span]:
        """The rest of the sentence after a person, what goes on about them, and what is nested below."""
        page = self.page
        part = page.source.outline.at(other[0])
        is_in_head = part.head[0] <= other[0] < part.head[1]
        if is_in_head and part.parent and (part.is_entry or part.children) and _leads(page, part, other):
            yield _after(page, other, part.end, is_named), part.end
        if is_named and part.parent and _heads_a_block(page, part, other):
            later = strangers.own_hits(page, (other[1], part.parent.end))
            yield other[0], page.source.line(later[0].start)[0] if later else part.parent.end
        first = next(whole_sentences(page, other), None)
        if first is None:
            return
        start = _after(page, other, first.end, is_named)
        before = (first.start, other[0])
        if not page.within(before) and words.is_private(page.text[slice(*before)]):
            yield first.start, other[1]
        says_more = _says_more(page, (other[1], first.end), self.names)
        if says_more or not is_named:
            yield start, first.end
        gender = "".join(map(words.gender_of, words.words(page.text[slice(*other)])))[:1]
        for sentence in self._following(first):
            if not _goes_on(page, sentence, gender, says_more):
                return
            yield (start if says_more and not sentence.opens_line else sentence.start), sentence.end
            # From here on, the text has been followed for an earlier name already.
            if (sentence.end, gender, says_more) in self._followed:
                return
            self._followed.add((sentence.end, gender, says_more))

    def _following(self, sentence: Sentence) -> Iterator[Sentence]:
        while sentence.end < self.end:
            onwards = whole_sentences(self.page, (sentence.end - 1, sentence.end))
            following = next((each for each in onwards if each.start >= sentence.end), None)
            if following is None:
                return
            sentence = following
            yield sentence


def _after(page: Page, other: Span, end: int, is_named: bool) -> int:
    """Where withholding starts. A word such as `husband` stays, as it is about the person too."""
    if is_named:
        return other[0]
    rest = page.text[other[1] : end]
    return end - len(rest.lstrip("\"'*_:=> \t\r\n"))


def _leads(page: Page, part: Part, other: Span) -> bool:
    if part.kind == PartKind.BLOCK or page.within(part.head) or part.head == page.source.outline.root.head:
        return False
    return part.is_entry or bool(PREAMBLE.fullmatch(page.text, part.head[0], other[0]))


def _heads_a_block(page: Page, line: Part, other: Span) -> bool:
    """Whether a name stands alone over the rest of its paragraph or list."""
    block = line.parent
    if block is None or block.kind != PartKind.BLOCK or line.kind != PartKind.LINE:
        return False
    if block.children[0] is not line or line.end >= block.end:
        return False
    return bool(
        _MARKUP.fullmatch(page.text, line.start, other[0])
        and _MARKUP.fullmatch(page.text, other[1], line.end)
    )


def _says_more(page: Page, span: Span, names: list[Span]) -> bool:
    if span[1] < span[0]:
        # The name runs on into the next cell.
        return False
    if span[1] - span[0] > _LONGEST_LIST:
        return True
    known = [*within(names, *span), *(detail[:2] for detail in page.details(span))]
    edits = [Edit(start - span[0], end - span[0], " ") for start, end in merged(known)]
    return bool(set(words.words(apply(page.text[slice(*span)], edits))) - {"and", "und", "s"})


def _goes_on(page: Page, sentence: Sentence, gender: str, is_the_subject: bool) -> bool:
    """Whether a later sentence may still be about the other person, whose gender may be known."""
    if strangers.own_hits(page, sentence.span):
        return False
    opening = words.words(page.text[slice(*sentence.span)])[:4]
    pronoun = next(filter(None, map(words.pronoun_gender, opening)), "")
    if not pronoun:
        return is_the_subject and not sentence.opens_line
    is_their_gender = any(name.gender == pronoun for _, name in page.profile.names)
    return not is_their_gender or gender in ("", pronoun)


def _places_of_others(page: Page, span: Span) -> Iterator[Span]:
    """The parts in a span that are about another person, and a cell under a header such as `Spouse`."""
    holder = page.source.outline.at(span[0])
    field = page.source.field_at(span[0])
    if field and (field.start, field.end) == span and not words.RELATIONS.isdisjoint(words.words(field.key)):
        yield span
    around = next((part for part in [holder, *holder.ancestors()] if part.end >= span[1]), holder)
    for part in around.walk():
        is_inside = span[0] <= part.start and part.end <= span[1] + 1 and part is not around
        is_place = part.kind not in (PartKind.LINE, PartKind.ITEM) or part.children
        if not is_inside or not is_place or part.head == around.head != (part.start, part.start):
            continue
        other = subject_of(page, part)
        if other and not strangers.own_hits(page, (part.start, part.end)):
            yield part.start, part.end
