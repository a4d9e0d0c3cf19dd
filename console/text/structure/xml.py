"""Reads XML into a tree that remembers where each element is written, and edits it. No entity is expanded."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count, groupby

from .html import HEADINGS
from .nodes import MAX_DEPTH, Node, Unreadable
from .parts import Edit, Span, apply, trimmed, within

_ATTRIBUTE = re.compile(r"""\s+([\w:.-]+)\s*=\s*("[^"<]*"|'[^'<]*')""")
_TOKEN = re.compile(
    r"<!--(?P<comment>[\s\S]*?)-->|<!\[CDATA\[(?P<data>[\s\S]*?)\]\]>"
    r"|<[?!](?![-\[])(?P<declaration>[^<>]*)>|(?P<text>[^<]+)"
    rf"|<(?P<closes>/?)(?P<tag>[\w:.-]++)(?P<attributes>(?:{_ATTRIBUTE.pattern})*+)\s*(?P<empty>/?)>"
)
_FREE_TEXT = ("text", "data", "comment", "declaration")
_CELLS = {"td", "th", "cell", "c"}
_VOID_IN_HTML = ("br", "hr", "img", "meta", "link", "input", "col")
_INVALID = "it is not valid XML"
_WORD = "erased"


@dataclass
class _Element:
    opening: re.Match[str]
    end: int = 0
    children: list["_Element"] = field(default_factory=list)
    texts: list[Span] = field(default_factory=list)
    # The CDATA sections among the texts, with their brackets.
    sections: list[Span] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return self.opening["tag"]

    @property
    def extent(self) -> Span:
        return self.opening.start(), self.end

    @property
    def is_row(self) -> bool:
        tags = {child.tag for child in self.children}
        return self.tag in ("tr", "row") and bool(tags) and tags <= _CELLS


def _tokens(text: str, start: int, end: int) -> list[re.Match[str]]:
    found = []
    while start < end:
        token = _TOKEN.match(text, start, end)
        if token is None:
            raise Unreadable(_INVALID)
        found.append(token)
        start = token.end()
    return found


def read_xml(text: str, start: int, end: int) -> list[Node]:
    """An element with attributes or elements is a mapping, and elements with one tag are a list."""
    roots: list[_Element] = []
    around: list[_Element] = []
    unclosed = {tag for tag in _VOID_IN_HTML if f"</{tag}>" not in text}
    for token in _tokens(text, start, end):
        if token["closes"]:
            if not around or around[-1].tag != token["tag"]:
                raise Unreadable(_INVALID)
            around.pop().end = token.end()
        elif token["tag"]:
            element = _Element(token, token.end())
            (around[-1].children if around else roots).append(element)
            if not token["empty"] and token["tag"] not in unclosed:
                around.append(element)
        elif (token["text"] or token["data"] or "").strip():
            if not around:
                raise Unreadable(_INVALID)
            around[-1].texts.append(trimmed(text, *token.span("text" if token["text"] else "data")))
            if token["data"]:
                around[-1].sections.append(token.span())
        if len(around) > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
    if around or not roots:
        raise Unreadable(_INVALID)
    return [_node(text, root) for root in roots]


def _scalar(text: str, span: Span, extent: Span | None = None) -> Node:
    return Node("scalar", *span, text[slice(*span)], body=span[0], extent=extent)


def _content(element: _Element) -> Span:
    """Text with markup in it is one value."""
    spans = [*element.texts, *(child.extent for child in element.children)]
    if len(spans) > 1:
        spans += element.sections
    if not spans:
        return element.opening.end(), element.opening.end()
    return min(spans)[0], max(end for _, end in spans)


def _cell(text: str, cell: _Element) -> Node:
    """A cell is one value however it is styled, unless it is a list, or lays out a table or sections."""
    inner = cell
    while not inner.texts and len(inner.children) == 1:
        inner = inner.children[0]
    headings = sum(child.tag in HEADINGS for child in inner.children)
    has_entries = inner.tag in ("ul", "ol", "dl") or headings > 1 or text.find("<table", *cell.extent) >= 0
    is_value = inner.texts or (cell.tag in ("td", "th") and not has_entries)
    return _scalar(text, _content(inner), cell.extent) if is_value else _node(text, cell)


def _node(text: str, element: _Element) -> Node:
    opening = element.opening
    extent = element.extent
    content = _content(element)
    if not opening["attributes"] and (element.texts or not element.children):
        return _scalar(text, content, extent)
    if element.is_row:
        cells = [_cell(text, child) for child in element.children]
        return Node("list", *extent, extent=extent, children=cells)
    node = Node("mapping", *extent, extent=extent)
    for found in _ATTRIBUTE.finditer(text, *opening.span("attributes")):
        value = (found.start(2) + 1, found.end(2) - 1)
        node.children += [_scalar(text, found.span(1)), _scalar(text, value, found.span())]
    if element.texts:
        node.children += [_scalar(text, opening.span("tag")), _scalar(text, content, content)]
    else:
        node.children += _pairs(text, element)
    return node


def _pairs(text: str, element: _Element) -> list[Node]:
    totals = Counter(child.tag for child in element.children)
    found = []
    for tag, group in groupby(element.children, key=lambda child: child.tag):
        run = list(group)
        values = [_node(text, child) for child in run]
        value = values[0]
        if totals[tag] > 1 or element.tag == tag + "s" or run[0].is_row:
            extent = (run[0].opening.start(), run[-1].end)
            value = Node("list", *extent, extent=extent, children=values)
        found += [_scalar(text, run[0].opening.span("tag")), value]
    return found


def _attribute_name_edits(text: str, names: list[Span], spans: list[Span]) -> Iterator[Edit]:
    """Numbers the names in one tag that have become the same, as XML allows no attribute twice."""
    taken = {text[start:end] for start, end in names}
    for start, end in names:
        pieces = [(first, last) for first, last in within(spans, start, end) if (first, last) in spans]
        if pieces:
            base = apply(
                text[start:end], [Edit(first - start, last - start, _WORD) for first, last in pieces]
            )
            numbered = chain([base], (f"{base}{number}" for number in count(2)))
            name = next(each for each in numbered if each not in taken)
            taken.add(name)
            yield Edit(start, end, name)


def xml_edits(text: str, region: Span, spans: list[Span], marker: str) -> list[Edit]:
    """Tags stay. A match in the name of one becomes a word that a name may hold."""
    contents = []
    tags = []
    edits: list[Edit] = []
    for token in _tokens(text, *region):
        contents += [token.span(group) for group in _FREE_TEXT if token[group]]
        if token["tag"]:
            tags.append(token.span("tag"))
            attributes = list(_ATTRIBUTE.finditer(text, *token.span("attributes")))
            edits += _attribute_name_edits(text, [found.span(1) for found in attributes], spans)
            contents += [(found.start(2) + 1, found.end(2) - 1) for found in attributes]
    edits += [Edit(*span, _WORD) for span in spans if within(tags, *span) == [span]]
    pieces = [trimmed(text, *piece) for span in spans for piece in within(contents, *span)]
    return edits + [Edit(start, end, marker) for start, end in pieces if start < end]
