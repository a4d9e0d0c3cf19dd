"""Finds the list, quotation, table or paragraphs that a line introduces or signs, across blank lines too.

`is_cleaned` says that a marker may have replaced a colon, a title or a greeting. All that these could have
tied to the line is then found, so that an open question is not lost.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from console.text.structure import Part, PartKind
from console.text.structure.outline import RULE

from . import words
from .answer_keys import has_mention, rest
from .bystanders import another_customer
from .chunks import Chunk, chunks_after, chunks_before, chunks_in, fence_end, is_row
from .others import subject_of
from .page import Page
from .strangers import names_anybody

_COLON = re.compile(r":[*_]*\Z")
_BOLD = re.compile(r"(\*\*|__).*\1:?")
_LABEL = re.compile(r"[^.!?:]{1,40}(?=:)|\*\*[^*]{1,40}\*\*\Z")
_CLOSING = re.compile(
    r"[\s>*_]*+(?:[–—~]|--"
    r"|(?:\w+ ){0,2}(?:regards|thanks|thank you|sincerely|cheers|best|wishes|grüßen?|gruß)\b)",
    re.IGNORECASE,
)
_PROSE = (PartKind.BLOCK, PartKind.LINE)
_MOST_SIGNED = 20
_LONGEST_SIGNATURE = 400


def introduced(page: Page, lead: Part, *, is_cleaned: bool = False) -> list[Chunk]:
    """What goes on from a line, an item or a paragraph, until the text turns to someone else.

    It also ends where a line names the person again, as that line introduces the rest.
    """
    if lead.kind not in (*_PROSE, PartKind.ITEM) or fence_end(page.source, lead):
        return []
    chunks = takewhile(lambda chunk: _goes_on(page, chunk), _following(page, lead, is_cleaned))
    return page.remember(("introduced", lead, is_cleaned), lambda: list(chunks))


def signed(page: Page, line: Part, *, is_cleaned: bool) -> Iterator[Chunk]:
    """What stands above a signature or a closing `Customer: Ann Lee`, back to another person or matter."""
    paragraph = line.parent
    if paragraph is None or paragraph.kind != PartKind.BLOCK or not _signs(page, paragraph, line, is_cleaned):
        return
    start = paragraph.start
    for chunk in islice(chunks_before(page.source, paragraph), _MOST_SIGNED):
        if RULE.search(page.text, chunk.end, start) or not _is_nobody_elses(page, chunk):
            return
        if _CLOSING.match(page.text, *chunk.span) and names_anybody(page, chunk.span):
            return
        yield chunk
        if _BOLD.fullmatch(page.text, *chunk.first.head):
            return
        start = chunk.first.start


def _signs(page: Page, paragraph: Part, line: Part, is_cleaned: bool) -> bool:
    if line.end - paragraph.start > _LONGEST_SIGNATURE:
        return False
    if closing := _CLOSING.match(page.text, paragraph.start, line.end):
        return not rest(page, (closing.end(), line.end))
    if paragraph.fields:
        return _is_a_title(page, paragraph) and not introduced(page, line)
    return is_cleaned and not rest(page, (paragraph.start, line.end))


def _following(page: Page, lead: Part, is_cleaned: bool) -> Iterator[Chunk]:
    has_colon = is_cleaned or _ends_with_a_colon(page, lead)
    paragraph = lead.parent if lead.parent and lead.parent.kind == PartKind.BLOCK else lead
    if lead.kind == PartKind.ITEM:
        if has_colon and not lead.children and paragraph.end == lead.end:
            after = _after_paragraph(page, paragraph, is_announced=True, is_title=False)
            # A list's next item is a matter of its own.
            yield from takewhile(lambda chunk: chunk.first.kind != PartKind.ITEM, after)
        return
    if paragraph.kind != PartKind.BLOCK:
        return
    if lead is not paragraph:
        for chunk in chunks_after(page.source, lead):
            if not (has_colon or chunk.first.kind == PartKind.ITEM):
                return
            yield chunk
    # A whole paragraph that is theirs is a record, or the head of a letter.
    is_title = is_cleaned or lead is paragraph or _is_a_title(page, paragraph)
    is_announced = is_cleaned or _ends_with_a_colon(page, paragraph)
    yield from _after_paragraph(page, paragraph, is_announced=is_announced, is_title=is_title)


def _after_paragraph(page: Page, paragraph: Part, *, is_announced: bool, is_title: bool) -> Iterator[Chunk]:
    """Under a title, and in a letter that a colon announces, plain paragraphs go on too."""
    end = paragraph.end
    for chunk in chunks_after(page.source, paragraph):
        first = chunk.first
        if first.kind == PartKind.SECTION or RULE.search(page.text, end, first.start):
            return
        if not _is_attached(page, chunk):
            if not (is_announced or (is_title and not _starts_anew(page, first))):
                return
            is_title = is_title or first.kind == PartKind.BLOCK
        if first.kind == PartKind.BLOCK and not subject_of(page, first):
            yield from chunks_in(page.source, first)
        else:
            yield chunk
        end = chunk.end
        is_announced = not chunk.is_code and _ends_with_a_colon(page, first)


def _goes_on(page: Page, chunk: Chunk) -> bool:
    is_prose = chunk.first.kind in _PROSE and not (chunk.is_code or is_row(chunk.first))
    return not (is_prose and has_mention(page, chunk.span)) and _is_nobody_elses(page, chunk)


def _is_nobody_elses(page: Page, chunk: Chunk) -> bool:
    if any(subject_of(page, part) for part in chunk.parts):
        return False
    return has_mention(page, chunk.span) or not another_customer(page, chunk.span)


def _ends_with_a_colon(page: Page, part: Part) -> bool:
    last = part.children[-1] if part.kind == PartKind.BLOCK else part
    return _COLON.search(page.text, *last.head) is not None


def _is_a_title(page: Page, paragraph: Part) -> bool:
    """A line by itself that is bold, or has only their name and identifiers, perhaps after a label."""
    if len(paragraph.children) > 1:
        return False
    labelled = (field[1:] for field in paragraph.fields if page.source.label_kind(field) in ("name", "id"))
    is_bold = _BOLD.fullmatch(page.text, *paragraph.head) is not None
    return is_bold or not rest(page, next(labelled, paragraph.head))


def _is_attached(page: Page, chunk: Chunk) -> bool:
    """Lists, quotations and code belong to the paragraph above, and so does what `Allergies:` heads."""
    first = chunk.first
    if chunk.is_code or first.kind == PartKind.ITEM or page.text.startswith(">", first.head[0]):
        return True
    label = _LABEL.match(page.text, *first.head)
    return label is not None and words.is_personal(label[0])


def _starts_anew(page: Page, part: Part) -> bool:
    """With another title, with somebody's name, or with a label that may be a name."""
    if _BOLD.fullmatch(page.text, *part.head) or names_anybody(page, part.head):
        return True
    label = _LABEL.match(page.text, *part.head)
    return label is not None and not words.COMMON.issuperset(words.words(label[0]))
