"""Finds the text in HTML as a browser would: tags may be left open, and Markdown may stand around them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import accumulate

from .nodes import MAX_DEPTH
from .parts import Span, lines, trimmed

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_CELLS = {"td", "th"}
_ROW_GROUPS = {"thead", "tbody", "tfoot"}
_OTHER_BLOCKS = """
html body table caption tr ul ol li dl dt dd p div pre blockquote
details summary section article aside header footer main nav figure form address
"""
_BLOCKS = {*HEADINGS, *_CELLS, *_ROW_GROUPS, *_OTHER_BLOCKS.split()}
# The open elements that a new one ends, and those beyond which it ends none.
_ENDS = {
    **dict.fromkeys(_CELLS, (_CELLS, {"tr", "table"})),
    **dict.fromkeys(_ROW_GROUPS, ({"tr", *_ROW_GROUPS}, {"table"})),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl"})),
    "tr": ({"tr", "caption", *_CELLS}, {"table"}),
    "li": ({"li"}, {"ul", "ol", "table"}),
}
_BLOCK_TAG = re.compile(rf"<(?:{'|'.join(sorted(_BLOCKS))})[\s>]", re.IGNORECASE)
_ROWSPAN = re.compile(r"""<t[dh]\s[^<>]*?rowspan=["']?([0-9]{1,3})""", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</(\w+)")
# Python's parser takes quadratic time over a `<` that opens no tag, and fails on some.
_NO_TAG = re.compile(r"<(?!(?:/?[a-z][a-z0-9:-]*+(?:[\s/][^<>]*+)?|!doctype[^<>]*+)>)", re.IGNORECASE)


@dataclass(eq=False, repr=False)
class Element:
    """A block such as a paragraph, an item, a row or a cell."""

    tag: str
    start: int
    end: int = 0
    children: list["Element"] = field(default_factory=list)

    def walk(self) -> Iterator["Element"]:
        waiting = [self]
        while waiting:
            element = waiting.pop()
            yield element
            waiting.extend(reversed(element.children))


@dataclass(repr=False)
class Html:
    """`lines` has the stretches of text in each line that a browser or an editor shows, without tags."""

    root: Element
    lines: list[list[Span]] = field(default_factory=list)

    def around(self, position: int) -> list[Element]:
        """The elements that hold a position, from the smallest."""
        found = [self.root]
        while True:
            children = found[-1].children
            index = bisect_right(children, position, key=lambda child: child.start)
            if not index or children[index - 1].end <= position:
                return found[:0:-1]
            found.append(children[index - 1])

    def line_numbers(self, start: int, end: int) -> range:
        """The lines that have text between two positions."""
        first = bisect_right(self.lines, start, key=lambda line: line[-1][1])
        return range(first, bisect_right(self.lines, end - 1, key=lambda line: line[0][0]))

    def tables(self) -> Iterator[list[list[Span]]]:
        """The cells of each table, row by row. A table that holds another only lays the page out."""
        for table in self.root.walk():
            if table.tag == "table" and sum(each.tag == "table" for each in table.walk()) == 1:
                rows = [each for each in table.walk() if each.tag == "tr" and each.children]
                yield [[self.text_in(cell) for cell in row.children] for row in rows]

    def text_in(self, element: Element) -> Span:
        numbers = self.line_numbers(element.start, element.end)
        if not numbers:
            return element.end, element.end
        return self.lines[numbers[0]][0][0], self.lines[numbers[-1]][-1][1]


def read_html(path: str, text: str) -> Html:
    if not _BLOCK_TAG.search(text):
        return Html(Element("", 0, len(text)))
    return _Reader(text, is_markdown=not path.lower().endswith((".html", ".htm"))).read()


def rows_spanned(text: str, cell_start: int) -> int:
    found = _ROWSPAN.match(text, cell_start)
    return int(found[1]) if found else 1


class _Reader(HTMLParser):
    def __init__(self, text: str, *, is_markdown: bool) -> None:
        super().__init__()
        self._text = text
        self._is_markdown = is_markdown
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._last_closed = {found[1].lower(): found.start() for found in _CLOSING_TAG.finditer(text)}
        self._html = Html(Element("", 0, len(text)))
        self._open = [self._html.root]
        self._line: list[Span] = []
        self._data_start: int | None = None

    def read(self) -> Html:
        # What a comment says is text too. Each stand-in is as long as what it replaces.
        uncommented = self._text.replace("<!--", "<br>").replace("-->", "<i>")
        self.feed(_NO_TAG.sub(" ", uncommented))
        self.close()
        self._take_text(len(self._text))
        self._close_from(1, len(self._text))
        return self._html

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_data(self, data: str) -> None:
        if self._data_start is None:
            self._data_start = self._position()

    def handle_decl(self, decl: str) -> None:
        self._take_text(self._position())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        position = self._position()
        self._take_text(position)
        if tag in ("br", "hr", *_BLOCKS):
            self._end_line()
        if tag not in _BLOCKS:
            return
        self._end_implied(tag, position)
        if len(self._open) <= MAX_DEPTH:
            element = Element(tag, position)
            self._open[-1].children.append(element)
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        position = self._position()
        self._take_text(position)
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                self._close_from(depth, position)
                return

    def _end_implied(self, tag: str, position: int) -> None:
        ended, limits = _ENDS.get(tag, (set(), _BLOCKS))
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag in {"p", *ended}:
                self._close_from(depth, position)
            elif self._open[depth].tag in limits:
                return

    def _close_from(self, depth: int, position: int) -> None:
        self._end_line()
        for element in self._open[depth:]:
            element.end = position
        del self._open[depth:]

    def _take_text(self, end: int) -> None:
        """The parser says where text starts. It ends where the next tag does."""
        if self._data_start is None:
            return
        for index, line in enumerate(lines(self._text, self._data_start, end)):
            span = trimmed(self._text, *line)
            ends_line = self._text[line[1] - 1] in "\r\n"
            if span[0] < span[1] and len(self._open) > 1:
                self._line.append(span)
            elif index and ends_line and self._is_markdown:
                self._end_unclosed(line[0])
            if ends_line:
                self._end_line()
        self._data_start = None

    def _end_unclosed(self, position: int) -> None:
        """In Markdown, a blank line ends each element that is never closed."""
        while len(self._open) > 1 and self._last_closed.get(self._open[-1].tag, 0) < position:
            self._close_from(len(self._open) - 1, position)

    def _end_line(self) -> None:
        if self._line:
            self._html.lines.append(self._line)
            self._line = []
