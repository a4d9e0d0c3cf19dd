"""Decides what of a text is about other people, and so is kept out of an access document."""

from collections.abc import Iterator
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import Edit, apply, merged, trimmed, within

from . import strangers, words
from .others import PREAMBLE, subject_of
from .page import Page
from .prose import whole_sentences
from .sentences import Sentence
from .source import overlaps

MASK = "[another person]"
WITHHELD = "[about another person]"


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
    own = [hit.span for hit in strangers.own_hits(page, span)]
    names = [*strangers.likely_names(page, span, is_theirs), *strangers.possible_names(page, span)]
    names = merged(name for name in names if not any(overlaps(name, each) for each in own))
    said = [each for name in names for each in _said_of(page, name, names, is_named=True)]
    for relation in strangers.relations(page, span):
        said += _said_of(page, relation, names, is_named=False)
    said += _places_of_others(page, span)
    said = [piece for each in within(merged(said), *span) for piece in _around(page, each, own)]
    identifiers = merged([*masks, *names])
    found = []
    position = span[0]
    for start, end in within(merged([*identifiers, *said]), *span):
        stand_in = MASK if (start, end) in identifiers else WITHHELD
        found.append(plain(page.text[position:start]))
        found.append(Piece(page.text[start:end], stand_in, _with_masks(page, (start, end), masks)))
        position = end
    return [*found, plain(page.text[position : span[1]])]


def _masks(page: Page, span: Span, is_theirs: bool) -> list[Span]:
    own = strangers.own_hits(page, span)
    hidden = [*strangers.other_details(page, span, is_theirs), *strangers.likely_names(page, span, is_theirs)]
    return merged(each for each in hidden if not any(overlaps(each, hit.span) for hit in own))


def _with_masks(page: Page, span: Span, masks: list[Span]) -> str:
    edits = [Edit(start - span[0], end - span[0], MASK) for start, end in within(masks, *span)]
    return apply(page.text[slice(*span)], edits)


def _around(page: Page, span: Span, own: list[Span]) -> Iterator[Span]:
    """What is left of a span once the person's own identifiers are spared."""
    spared = within(merged(own), *span)
    starts = [span[0], *(end for _, end in spared)]
    ends = [*(start for start, _ in spared), span[1]]
    for start, end in zip(starts, ends, strict=True):
        if words.words(page.text[start:end]):
            yield trimmed(page.text, start, end)


def _said_of(page: Page, other: Span, names: list[Span], *, is_named: bool) -> Iterator[Span]:
    """The rest of the sentence after another person, what goes on about them, and what is nested below."""
    part = page.source.outline.at(other[0])
    is_in_head = part.head[0] <= other[0] < part.head[1]
    if is_in_head and part.parent and (part.is_entry or part.children) and _leads(page, part, other):
        yield _after(page, other, part.end, is_named), part.end
    sentences = whole_sentences(page, other)
    first = next(sentences, None)
    if first is None:
        return
    start = _after(page, other, first.end, is_named)
    before = (first.start, other[0])
    if words.is_private(page.text[slice(*before)]) and not page.within(before):
        yield first.start, other[1]
    says_more = _says_more(page, (other[1], first.end), names)
    if says_more or not is_named:
        yield start, first.end
    gender = "".join(map(words.gender_of, words.words(page.text[slice(*other)])))[:1]
    for sentence in sentences:
        if not _goes_on(page, sentence, gender, says_more):
            return
        yield (start if says_more and not sentence.opens_line else sentence.start), sentence.end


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


def _says_more(page: Page, span: Span, names: list[Span]) -> bool:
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
