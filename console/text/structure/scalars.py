"""Replaces spans inside data, leaving the punctuation that holds the data together."""

import re
from collections.abc import Iterable

from .nodes import Node
from .parts import Edit, Span, apply, line_end, lines, merged, trimmed, within
from .regions import Region
from .tables import unquoted
from .toml import toml_edits
from .xml import xml_edits

_ESCAPES = {
    '"': re.compile(
        r"\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|U\w{8}|x\w\w|.)",
        re.DOTALL,
    ),
    "'": re.compile("''"),
    "csv": re.compile('""'),
}
_NEEDS_QUOTES = re.compile(r"""\A(?:[\s\[\]{}#&*!|>'"%@`,]|[-?:](?:\s|\Z)|\Z)|:(?:\s|\Z)|\s#""")
_NEEDS_QUOTES_IN_BRACKETS = re.compile(r"[\[\]{},?]")
_TYPE_TAG = re.compile(r"!!\w+")
_COMMENT_OR_NAME = re.compile(r"(?<!\S)#(.*)|[&*!]([\w-]+)")


def data_edits(text: str, region: Region, spans: list[Span], marker: str) -> list[Edit]:
    if region.format == "csv":
        return _cell_edits(text, region, spans, marker)
    if region.format in ("toml", "xml"):
        edit = toml_edits if region.format == "toml" else xml_edits
        return edit(text, (region.start, region.end), within(spans, region.start, region.end), marker)
    nodes = [node for root in region.roots for node in root.walk()]
    scalars = [node for node in nodes if node.kind == "scalar"]
    written = {}
    for node in scalars:
        if within(spans, node.body, node.end):
            written[node] = _rewritten(text, node, spans, marker, region.format)
    for node in nodes:
        _keep_keys_apart(node, written)
    edits = [Edit(node.body, node.end, new) for node, new in written.items()]
    if region.format == "yaml":
        for node in written:
            edits += [Edit(*tag.span(), "!!str") for tag in _TYPE_TAG.finditer(text, node.start, node.body)]
        edits += _between_scalars(text, region, scalars, spans, marker)
    return edits


def _cell_edits(text: str, region: Region, spans: list[Span], marker: str) -> list[Edit]:
    edits = []
    for row in region.rows:
        for cell in row:
            content = unquoted(text, cell)
            pieces = _whole_escapes(text, content, within(spans, *content), "csv")
            edits += [Edit(*trimmed(text, *piece), marker) for piece in pieces]
    return edits


def _rewritten(text: str, node: Node, spans: list[Span], marker: str, data_format: str) -> str:
    if node.style in _ESCAPES:
        content = (node.body + 1, node.end - 1)
        pieces = _whole_escapes(text, content, within(spans, *content), node.style)
        return _replaced(text, node, pieces, marker)
    if node.style:
        # Only a comment can follow the `|` or `>` on its line, and indentation must stay.
        header_end = min(line_end(text, node.body), node.end)
        comment = text.find("#", node.body, header_end) + 1 or header_end
        rows = [trimmed(text, *line) for line in lines(text, comment, node.end)]
        pieces = [piece for row in rows for piece in within(spans, *row)]
        return _replaced(text, node, pieces, marker or "-")
    new = _replaced(text, node, within(spans, node.body, node.end), marker)
    is_special = _NEEDS_QUOTES.search(new) or (node.in_brackets and _NEEDS_QUOTES_IN_BRACKETS.search(new))
    if data_format == "json" or is_special:
        return _quoted(new)
    return new


def _quoted(plain: str) -> str:
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _replaced(text: str, node: Node, pieces: Iterable[Span], marker: str) -> str:
    edits = [Edit(start - node.body, end - node.body, marker) for start, end in pieces]
    return apply(text[node.body : node.end], edits)


def _whole_escapes(text: str, content: Span, pieces: list[Span], style: str) -> list[Span]:
    """Widens each piece over any escape that it would cut in two."""
    if not pieces:
        return []
    escapes = [escape.span() for escape in _ESCAPES[style].finditer(text, *content)]
    return merged([*pieces, *(escape for escape in escapes if within(pieces, *escape))])


def _keep_keys_apart(mapping: Node, written: dict[Node, str]) -> None:
    """Numbers keys that have become the same, as a parser would keep only the last one's value."""
    keys = [key for key, _ in mapping.pairs()]
    taken = {key.value for key in keys if key not in written}
    for key in keys:
        if key not in written or key.style in ("|", ">"):
            continue
        new = written[key]
        quote = new[0] if new[0] in "\"'" else ""
        base = new.removeprefix(quote).removesuffix(quote)
        name = base
        number = 1
        while name in taken:
            number += 1
            name = f"{base} {number}"
        taken.add(name)
        written[key] = quote + name + quote


def _between_scalars(
    text: str, region: Region, scalars: list[Node], spans: list[Span], marker: str
) -> list[Edit]:
    """Edits to YAML's comments, and to the names of its anchors, aliases and tags."""
    starts = [region.start, *(node.end for node in scalars)]
    ends = [*(node.body for node in scalars), region.end]
    edits = []
    names: dict[str, str] = {}
    for start, end in zip(starts, ends, strict=True):
        for found in _COMMENT_OR_NAME.finditer(text, start, end):
            if found[1] is not None:
                for piece in within(spans, *trimmed(text, *found.span(1))):
                    edits.append(Edit(*piece, marker))
            elif within(spans, *found.span(2)) or found[2] in names:
                name = names.setdefault(found[2], f"x{found.start()}")
                edits.append(Edit(*found.span(2), name))
    return edits
