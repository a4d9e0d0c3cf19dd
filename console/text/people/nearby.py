"""Finds what stands in one paragraph, item, row or record with a position, or is tied to its line."""

import re
from bisect import bisect_right
from itertools import takewhile
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.html import HEADINGS, Element, Html, read_html, rows_spanned
from console.text.structure.parts import lines, trimmed
from console.text.structure.tables import is_ditto, markdown_cells

from .chunks import is_row
from .introduced import introduced, signed
from .others import subject_of
from .page import Page
from .source import Source

# A log has no blank lines, and not all of it is beside each of its entries.
_LINES_AROUND = 5
_MOST_VALUES = 40
_LINES = (PartKind.LINE, PartKind.ITEM)
_COMMENT = re.compile(r"(?:#|<!--)(.*?)(?:-->|$)", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^[ \t]*#++(?=[^\w\r\n]*+\w)([^\r\n]*)", re.MULTILINE)
_COMMENTS_AROUND = 1000
_ROW_TAG = re.compile(r"<tr[\s>]")
_COMMENT_AFTER = re.compile(r"""["']?[,\]}]*+[ \t]++#([^\r\n]+)""")

# The stretches of text in a line, a cell or a value. Only tags divide one.
Line = tuple[Span, ...]


class Nearby(NamedTuple):
    """`are_values` is for cells and values. Unlike lines, each describes the whole, whatever their order."""

    lines: tuple[Line, ...]
    are_values: bool = False


def nearby(source: Source, position: int) -> Nearby:
    if elements := html_around(source, position):
        return _in_html(source, elements, position)
    part = source.outline.at(position)
    if part.kind == PartKind.ROW and not part.children:
        return _values([field[1:] for field in part.fields], position)
    if part.is_entry or part.kind in (PartKind.RECORD, PartKind.LIST, PartKind.ROW, PartKind.VALUE):
        return _in_data(source, part, position)
    if part.kind != PartKind.BLOCK and part.head[0] <= position < part.head[1]:
        return _in_markdown(source, part)
    line = source.line(position)
    if any(region.start <= position < region.end and region.roots for region in source.outline.regions):
        return _in_comment(source, position)
    return _values(markdown_cells(source.text, *line) or [trimmed(source.text, *line)], position)


def tied_to(page: Page, lead: Part, *, is_cleaned: bool) -> list[Nearby]:
    """Each part that a line holds, introduces or signs, whole."""
    if lead.kind not in _LINES or html_around(page.source, lead.head[0]):
        return []
    parts = list(takewhile(lambda part: not subject_of(page, part), lead.children))
    chunks = [*introduced(page, lead, is_cleaned=is_cleaned), *signed(page, lead, is_cleaned=is_cleaned)]
    parts += [part for chunk in chunks for part in chunk.parts]
    return [whole for part in parts if (whole := _all_of(page.source, part)).lines]


def _all_of(source: Source, part: Part) -> Nearby:
    if part.kind in (PartKind.RECORD, PartKind.LIST, PartKind.VALUE):
        return Nearby(tuple((span,) for span in _values_in(source.text, part)), are_values=True)
    if is_row(part):
        return Nearby(tuple((field[1:],) for field in part.fields), are_values=True)
    return Nearby(tuple((head,) for head in _heads_in(part)))


def html_of(source: Source) -> Html:
    return source.remember("html", lambda: read_html(source.path, source.text))


def html_around(source: Source, position: int) -> list[Element]:
    """The elements around a position, in a text that is not data. A Markdown row is divided by its bars."""
    part = source.outline.at(position)
    is_prose = part.kind in (*_LINES, PartKind.BLOCK, PartKind.SECTION)
    return html_of(source).around(position) if is_prose or _is_page_text(source, part) else []


def _is_page_text(source: Source, part: Part) -> bool:
    """A page with a table is read as XML for the sake of its rows. The rest of it is no data."""
    is_cell = part.kind == PartKind.VALUE and part.parent is not None and part.parent.kind == PartKind.ROW
    if not part.stands_alone or part.kind == PartKind.ROW or is_cell:
        return False
    parts = source.outline.root.walk()
    return source.remember(
        "is page",
        lambda: any(each.stands_alone and _ROW_TAG.match(source.text, each.start) for each in parts),
    )


def _values(spans: list[Span], position: int) -> Nearby:
    index = bisect_right(spans, position, key=lambda span: span[0])
    near = spans[max(index - _MOST_VALUES, 0) : index + _MOST_VALUES]
    return Nearby(tuple((span,) for span in near), are_values=True)


def _in_data(source: Source, part: Part, position: int) -> Nearby:
    """The values of the nearest record. A list's other entries are matters of their own."""
    holder = part
    if part.kind == PartKind.VALUE and part.parent and part.parent.kind in (PartKind.RECORD, PartKind.ROW):
        holder = part.parent
    elif part.kind != PartKind.VALUE and not part.head[0] <= position < part.head[1]:
        return _in_comment(source, position)
    return _values(source.remember(("values", holder), lambda: _values_in(source.text, holder)), position)


def _values_in(text: str, holder: Part) -> list[Span]:
    """Each with the comment that ends its line."""
    found = []
    for part in holder.walk():
        if part.kind == PartKind.VALUE and part.inside:
            found.append(part.inside)
            if comment := _COMMENT_AFTER.match(text, part.inside[1]):
                found.append(trimmed(text, *comment.span(1)))
    return found


def _in_comment(source: Source, position: int) -> Nearby:
    comments = _COMMENT.finditer(source.text, *source.line(position))
    spans = [trimmed(source.text, *each.span(1)) for each in comments if each.start() < position < each.end()]
    start, end = source.line(position)
    if spans and _COMMENT_LINE.match(source.text, start):
        above = lines(source.text, max(start - _COMMENTS_AROUND, 0), start)[::-1]
        below = lines(source.text, end, end + _COMMENTS_AROUND)
        spans = [*_comments(source.text, above)[::-1], *spans, *_comments(source.text, below)]
        return Nearby(tuple((span,) for span in spans))
    return _values(spans, position)


def _comments(text: str, near: list[Span]) -> list[Span]:
    """A comment may run over several lines."""
    found = (_COMMENT_LINE.match(text, start) for start, _ in near[:_LINES_AROUND])
    return [trimmed(text, *each.span(1)) for each in takewhile(bool, found) if each]


def _in_html(source: Source, elements: list[Element], position: int) -> Nearby:
    """The nearest row or item, or else the smallest element that has more than one line."""
    html = html_of(source)
    for element in elements:
        numbers = html.line_numbers(element.start, element.end)
        is_cell = element.tag in ("td", "th") and sum(each.tag in HEADINGS for each in element.children) < 2
        if element.tag in ("tr", "li") or (len(numbers) > 1 and not is_cell):
            break
    else:
        numbers = range(len(html.lines))
    is_tr = element.tag == "tr"
    if is_tr and element is not elements[-1]:
        numbers = html.line_numbers(element.start, _end_of_rows(source, elements, element))
    reach = _MOST_VALUES if is_tr else _LINES_AROUND
    own = html.line_numbers(position, element.end).start
    near = html.lines[max(own - reach, numbers.start) : min(own + reach + 1, numbers.stop)]
    return Nearby(tuple(map(tuple, near)), are_values=is_tr)


def _end_of_rows(source: Source, elements: list[Element], row: Element) -> int:
    """A first cell also stands for the rows below that leave theirs out, and any cell for those it spans."""
    index = elements.index(row)
    cell = elements[max(index - 1, 0)]
    rows = elements[index + 1].children
    after = bisect_right(rows, row.start, key=lambda each: each.start)
    below = rows[after : after + _MOST_VALUES]
    if (spanned := rows_spanned(source.text, cell.start)) > 1:
        below = below[: spanned - 1]
    else:
        below = list(takewhile(lambda each: row.children[:1] == [cell] and _has_a_gap(source, each), below))
    return [row, *below][-1].end


def _has_a_gap(source: Source, row: Element) -> bool:
    return any(is_ditto(source.text, html_of(source).text_in(cell)) for cell in row.children[:1])


def _in_markdown(source: Source, part: Part) -> Nearby:
    """A line's paragraph, and what is nested in an item or stands first under a heading."""
    holder = part
    if part.kind == PartKind.DOCUMENT:
        holder = part.children[-1]
    elif part.kind == PartKind.LINE and part.parent and part.parent.kind in (PartKind.BLOCK, *_LINES):
        holder = part.parent
    heads = source.remember(("heads", holder), lambda: _heads_in(holder))
    own = bisect_right(heads, part.head) - 1
    near = heads[max(own - _LINES_AROUND, 0) : own + _LINES_AROUND + 1]
    return Nearby(tuple((head,) for head in near))


def _heads_in(holder: Part) -> list[Span]:
    parts = takewhile(lambda part: part is holder or part.kind != PartKind.SECTION, holder.walk())
    return [part.head for part in parts if part.kind in (*_LINES, PartKind.SECTION)]
