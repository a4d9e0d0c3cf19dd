"""Reads TOML into a tree that remembers where each table and value is written, and edits it."""

import re
import tomllib
from bisect import bisect_right
from itertools import chain, count

from .nodes import MAX_DEPTH, Node, Unreadable
from .parts import Edit, Span, apply, line_end, line_start, within

_STRING = r'''"""(?:[^\\]|\\[\s\S])*?"{3,5}|\'{3}[\s\S]*?\'{3,5}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*\''''
_TIME_OR_FRACTION = r"(?:\d{4}-\d\d-\d\d[Tt ])?\d\d:[\w:.+-]+|[+-]?\d[\d_]*\.\d[\w+-]*"
_TOKEN = re.compile(rf"{_STRING}|#.*|(?P<bare>{_TIME_OR_FRACTION}|[\w+-]+)")
_KEY = re.compile(rf"{_STRING}|[\w-]+")
_DOTTED_KEY = re.compile(rf"(?:{_KEY.pattern})(?:[ \t]*\.[ \t]*(?:{_KEY.pattern}))*")
_SCALAR = re.compile(rf"{_STRING}|[\w:.+-]+(?: [0-9]{{2}}:[\w:.+-]+)?")
_GAP = re.compile(r"(?:[\s,=]|#.*)*+")
_HEADER = re.compile(r"(\[\[?)[ \t]*")


def read_toml(text: str, start: int, end: int) -> list[Node]:
    try:
        tomllib.loads(text[start:end])
    except (ValueError, RecursionError):
        raise Unreadable("it is not valid TOML") from None
    return [_Reader(text, start, end).read()]


class _Reader:
    """A table holds the tables that directly follow it and go on from its key."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        self.position = start
        self.end = end
        self.root = Node("mapping", start, end)
        # The tables that the next line is in, from the outermost, each with the value of its key.
        self.open: list[tuple[str, Node]] = []
        # Every key, and every piece of a dotted one.
        self.keys: list[Node] = []

    def read(self) -> Node:
        while self._skip():
            start = line_start(self.text, self.position)
            if self.text[self.position] == "[":
                self._header(start)
            else:
                key = self._key()
                value = self._value(len(self.open))
                value.extent = (start, line_end(self.text, self.position - 1))
                self._table().children += [key, value]
            self.position = line_end(self.text, self.position - 1)
            self._lengthen()
        return self.root

    def _skip(self) -> bool:
        """Moves on to the next key, value or bracket, if there is one."""
        self._take(_GAP)
        return self.position < self.end

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.position, self.end)
        if found is None:
            raise Unreadable("it is not valid TOML")
        self.position = found.end()
        return found

    def _table(self) -> Node:
        if not self.open:
            return self.root
        node = self.open[-1][1]
        return node.children[-1] if node.kind == "list" else node

    def _lengthen(self) -> None:
        for _, value in self.open:
            for node in [value, *value.children[-1:]] if value.kind == "list" else [value]:
                node.end = self.position
                node.extent = (node.start, node.end)

    def _header(self, start: int) -> None:
        is_listed = self._take(_HEADER)[1] == "[["
        first = len(self.keys)
        self._key()
        keys = self.keys[first:]
        if len(keys) > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
        shared = 0
        while shared < min(len(keys), len(self.open)) and keys[shared].value == self.open[shared][0]:
            shared += 1
        del self.open[shared:]
        for key in keys[shared:]:
            value = Node("list" if is_listed and key is keys[-1] else "mapping", start, start)
            self._table().children += [key, value]
            self.open.append((key.value, value))
        if is_listed:
            self.open[-1][1].children.append(Node("mapping", start, start))

    def _key(self) -> Node:
        found = self._take(_DOTTED_KEY)
        self.keys += map(_leaf, _KEY.finditer(self.text, *found.span()))
        return _leaf(found)

    def _value(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
        self._skip()
        kind = {"[": "list", "{": "mapping"}.get(self.text[self.position])
        if kind is None:
            return _leaf(self._take(_SCALAR))
        node = Node(kind, self.position, self.position, body=self.position, has_brackets=True)
        self.position += 1
        while self._skip() and self.text[self.position] not in "]}":
            if kind == "mapping":
                node.children.append(self._key())
            node.children.append(self._value(depth + 1))
        self.position += 1
        node.end = self.position
        return node


def _leaf(found: re.Match[str]) -> Node:
    node = Node("scalar", *found.span(), found[0], body=found.start())
    if found[0][0] in "\"'" and found[0][-1] == found[0][0]:
        node.style = found[0][0]
        node.value = found[0].strip(node.style)
        node.quotes = 3 if found[0].startswith(node.style * 3) else 1
    return node


def _key_edits(text: str, keys: list[Node], spans: list[Span], marker: str) -> list[Edit]:
    """Numbers keys that have become the same, as TOML allows no key twice."""
    taken = {key.value for key in keys}
    names: dict[str, str] = {}
    edits = []
    for key in keys:
        pieces = within(spans, key.start + len(key.style), key.end - len(key.style))
        if not pieces:
            continue
        if key.value not in names:
            offset = key.start + len(key.style)
            changes = [Edit(start - offset, end - offset, marker) for start, end in pieces]
            base = apply(text[offset : key.end - len(key.style)], changes)
            numbered = chain([base], (f"{base} {number}" for number in count(2)))
            names[key.value] = next(name for name in numbered if name not in taken)
            taken.add(names[key.value])
        quote = key.style or '"'
        edits.append(Edit(key.start, key.end, quote + names[key.value] + quote))
    return edits


def toml_edits(text: str, region: Span, spans: list[Span], marker: str) -> list[Edit]:
    """A bare number, time or key becomes a string."""
    bare = [token.span() for token in _TOKEN.finditer(text, *region) if token["bare"]]
    reader = _Reader(text, *region)
    reader.read()
    edits = _key_edits(text, reader.keys, spans, marker)
    keys = [edit[:2] for edit in edits]
    for start, end in spans:
        if within(keys, start, end):
            continue
        first = bisect_right(bare, start, key=lambda token: token[1])
        if first < len(bare) and bare[first][0] <= start and end <= bare[first][1]:
            edits.append(Edit(*bare[first], f'"{marker}"'))
        else:
            edits.append(Edit(start, end, marker))
    return list(dict.fromkeys(edits))
