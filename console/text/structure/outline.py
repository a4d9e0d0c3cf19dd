"""Divides a text into sections, blocks, items, rows and records."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from .nodes import Node
from .parts import Field, Part, PartKind, Span, line_end, lines, trimmed
from .regions import Region, fences, front_matter_end, regions
from .tables import is_ruler, markdown_cells, unquoted

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(?=\S)")
_UNDERLINE = re.compile(r" {0,3}(?:(={3,})|-{3,})\s*\Z")
RULE = re.compile(r"^ {0,3}([-*_=])(?: ?\1){2,}\s*$", re.MULTILINE)
_BULLET = re.compile(r"[ \t]*(?:[-*+•]|[0-9]{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?")
_LABEL = re.compile(r"[*_]{0,2}([^\W\d_][\w ./'’()-]{0,39}?)[*_]{0,2}(?::[*_]{0,2}[ \t]+| ?= ?)(?=\S)")
# A line that ends in a colon holds the indented lines below it.
_OVER_INDENTED = re.compile(r"\S[^\r\n]*:[ \t]*\r?\n[ \t]+[^\W\d]")
_DASH = re.compile(r"(?:\s|#.*)*+-")
_MAX_NESTING = 50


@dataclass(repr=False)
class Outline:
    """`root` is the whole text. Its head is the title, and its fields include the front matter."""

    root: Part
    regions: list[Region]

    def at(self, position: int) -> Part:
        """The smallest part that holds a position."""
        part = self.root
        while True:
            index = bisect_right(part.children, position, key=lambda child: child.start)
            if not index or part.children[index - 1].end <= position:
                return part
            part = part.children[index - 1]


def outline(path: str, text: str) -> Outline:
    found = regions(path, text)
    root = Part(PartKind.DOCUMENT, 0, len(text), (0, 0))
    if found and found[0].placing == "file":
        _add_data(root, text, found[0])
    else:
        _Markdown(root, text, found).read()
    return Outline(root, found)


def _add_data(parent: Part, text: str, region: Region) -> None:
    if region.rows:
        header = [text[slice(*unquoted(text, cell))] for cell in region.rows[0]]
        # A first row that holds an address or a long number is data already.
        has_header = not any(re.search(r"@|[0-9]{5}", name) for name in header)
        if not has_header:
            header = []
        for row in region.rows[has_header:]:
            cells = [unquoted(text, cell) for cell in row]
            parent.add(_row(header, cells, row[0][0], min(line_end(text, row[-1][1]), region.end)))
    for node in region.roots:
        part = parent.add(_data_part(text, node, node.start, (node.start, node.start)))
        if region.placing == "line":
            part.start = region.start
            part.end = region.end
        elif region.placing != "fence" and len(region.roots) == 1:
            parent.fields += part.fields


def _row(header: list[str], cells: list[Span], start: int, end: int) -> Part:
    names = header + [""] * len(cells)
    fields = [Field(name, *cell) for name, cell in zip(names, cells, strict=False)]
    return Part(PartKind.ROW, start, end, (start, start), fields)


def _data_part(text: str, node: Node, start: int, head: Span) -> Part:
    kind = {"mapping": PartKind.RECORD, "list": PartKind.LIST}.get(node.kind, PartKind.VALUE)
    part = Part(kind, start, node.end, head)
    if node.extent:
        part.start, part.end = node.extent
        part.stands_alone = True
    if node.has_brackets:
        part.inside = (node.body + 1, node.end - 1)
    elif node.kind == "scalar":
        part.inside = _content(node)
    for key, value in node.pairs():
        # A long key is written `? key`, with its value on another line.
        first = key.start - 2 * text.endswith("? ", 0, key.start)
        part.add(_data_part(text, value, first, _content(key)))
        if value.kind == "scalar":
            part.fields.append(Field(key.value, *_content(value)))
    if node.kind == "list":
        position = node.start
        for child in node.children:
            first = child.start
            if not node.has_brackets and not child.extent:
                first = _dash_before(text, position, child)
            part.add(_data_part(text, child, first, (first, first)))
            position = child.end
    for entry in part.children:
        entry.is_entry = True
    return part


def _dash_before(text: str, position: int, node: Node) -> int:
    dash = _DASH.match(text, position, node.start)
    if dash:
        return dash.end() - 1
    return max(text.rfind("-", position, node.start), position)


def _content(node: Node) -> Span:
    if node.style in ('"', "'"):
        return node.body + node.quotes, node.end - node.quotes
    return node.body, node.end


class _Markdown:
    """Reads line by line. A section ends at the next heading of its rank, and an item with its indent."""

    def __init__(self, root: Part, text: str, found: list[Region]) -> None:
        self.root = root
        self.text = text
        self.regions = {region.start: region for region in found}
        self.sections: list[tuple[int, Part]] = [(0, root)]
        self.items: list[tuple[int, Part]] = []
        self.block: Part | None = None
        self.header: list[str] | None = None

    def read(self) -> None:
        position = int(self.text.startswith("\ufeff"))
        for region in self.regions.values():
            if region.placing == "front matter":
                _add_data(self.root, self.text, region)
                position = front_matter_end(self.text)
        fenced = {whole[0]: (content, whole) for _, content, whole in fences(self.text, position)}
        for start, end in lines(self.text, position, len(self.text)):
            if start in fenced:
                position = self._fence(*fenced[start])
            elif start >= position:
                position = self._line(start, end)
        self._find_title()

    def _line(self, start: int, end: int) -> int:
        """Takes one line in, and returns the position up to which the text has been read."""
        line = self.text[start:end]
        following = (end, line_end(self.text, end))
        heading = _HEADING.match(line)
        underline = _UNDERLINE.match(self.text[slice(*following)])
        if not line.strip() or RULE.match(line):
            self.block = None
            self.header = None
        elif heading:
            self._section(len(heading[1]), start, trimmed(self.text, start + heading.end(), end))
        elif start in self.regions:
            _add_data(self._holder(start, end), self.text, self.regions[start])
        elif "|" in line and is_ruler(self.text, *following):
            self.header = [self.text[slice(*cell)] for cell in markdown_cells(self.text, start, end)]
            self.block = None
            self.items.clear()
            return following[1]
        elif "|" in line and (self.header is not None or line.lstrip().startswith("|")):
            self._table_row(start, end)
        elif _BULLET.match(line):
            self._item(start, end)
        elif underline and not self.block and not self.items:
            self._section(1 if underline[1] else 2, start, trimmed(self.text, start, end))
            return following[1]
        else:
            self._plain_line(start, end)
        return end

    def _section(self, rank: int, start: int, head: Span) -> None:
        while self.sections[-1][0] >= rank:
            self.sections.pop()[1].end = start
        section = self.sections[-1][1].add(Part(PartKind.SECTION, start, len(self.text), head))
        self.sections.append((rank, section))
        self.items.clear()
        self.block = None
        self.header = None

    def _holder(self, start: int, end: int) -> Part:
        """The part that a line belongs in, which is lengthened to hold it."""
        line = self.text[start:end].expandtabs(4)
        indent = len(line) - len(line.lstrip())
        while self.items and (self.items[-1][0] >= indent or len(self.items) > _MAX_NESTING):
            self.items.pop()
        holder = self.block or self.sections[-1][1]
        if self.items:
            holder = self.items[-1][1]
        for part in (holder, *holder.ancestors()):
            part.end = max(part.end, end)
        return holder

    def _item(self, start: int, end: int) -> None:
        line = self.text[start:end].expandtabs(4)
        bullet = _BULLET.match(self.text, start, end)
        head = trimmed(self.text, bullet.end() if bullet else start, end)
        item = self._holder(start, end).add(Part(PartKind.ITEM, start, end, head))
        self.items.append((len(line) - len(line.lstrip()), item))
        self.header = None
        self._note_field(item)

    def _plain_line(self, start: int, end: int) -> None:
        head = trimmed(self.text, start, end)
        if self.items and not self.text[start].isspace():
            self.block = None
        if self._repeats_first_label(head):
            self.block = None
        holder = self._holder(start, end)
        if not self.items and not self.block:
            holder = self.block = holder.add(Part(PartKind.BLOCK, start, end, head))
        self.header = None
        line = holder.add(Part(PartKind.LINE, start, end, head))
        if _OVER_INDENTED.match(self.text, start):
            self.items.append((0, line))
        self._note_field(line)

    def _repeats_first_label(self, head: Span) -> bool:
        """Records of several labelled lines are often appended with no blank line between them."""
        label = _LABEL.match(self.text, *head)
        fields = self.block.fields if self.block else []
        return label is not None and len(fields) > 1 and fields[0].key == label[1] != fields[-1].key

    def _note_field(self, part: Part) -> None:
        label = _LABEL.match(self.text, *part.head)
        if label:
            self._share(part, Field(label[1], label.end(), part.head[1]))

    def _share(self, part: Part, field: Field) -> None:
        """A labelled line describes what holds it, and through a block the section too."""
        part.fields.append(field)
        for holder in part.ancestors():
            holder.fields.append(field)
            if holder.kind != PartKind.BLOCK:
                break

    def _table_row(self, start: int, end: int) -> None:
        cells = markdown_cells(self.text, start, end)
        self.items.clear()
        self.block = None
        self.sections[-1][1].add(_row(self.header or [], cells, start, end))

    def _fence(self, content: Span, whole: Span) -> int:
        self.block = None
        holder = self._holder(*whole)
        region = self.regions.get(content[0])
        if region and region.placing == "fence":
            _add_data(holder, self.text, region)
            return whole[1]
        for line in lines(self.text, *content):
            if line[0] in self.regions:
                _add_data(holder, self.text, self.regions[line[0]])
            else:
                holder.add(Part(PartKind.LINE, *line, trimmed(self.text, *line)))
        return whole[1]

    def _find_title(self) -> None:
        """A first-rank heading that everything else stands under names the whole text."""
        body = [part for part in self.root.children if part.start >= front_matter_end(self.text)]
        if len(body) == 1 and self.sections[1:2] == [(1, body[0])]:
            self.root.head = body[0].head
            self.root.fields += body[0].fields
