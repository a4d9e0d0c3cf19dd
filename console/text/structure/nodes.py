"""Reads JSON and YAML into trees that remember where each value is written."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

MAX_DEPTH = 100

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\[\]{},:"]+')
_ANCHORS_AND_TAGS = re.compile(r"(?:[&!]\S*(?:\s+|\Z)(?:#.*\s+)*)*")


class Unreadable(ValueError):
    """The message says where, and never quotes the text."""


@dataclass(eq=False, repr=False)
class Node:
    """A mapping's children are its keys and values in turn. An alias is a leaf, so it is never expanded."""

    kind: str  # mapping, list, scalar or alias
    start: int
    end: int
    value: str = ""
    # A scalar's quote, `|` or `>`. Empty for a plain one.
    style: str = ""
    # Where it starts if its anchor and tag are left out.
    body: int = 0
    has_brackets: bool = False
    in_brackets: bool = False
    # How many quotes stand at each end of a quoted scalar.
    quotes: int = 1
    # In TOML and XML, the whole of an entry that can be cut out without touching its neighbours.
    extent: tuple[int, int] | None = None
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def pairs(self) -> list[tuple["Node", "Node"]]:
        if self.kind != "mapping":
            return []
        return list(zip(self.children[::2], self.children[1::2], strict=True))


class _Builder:
    def __init__(self) -> None:
        self.roots: list[Node] = []
        self._open: list[Node] = []

    def add(self, node: Node) -> None:
        if self._open:
            node.in_brackets = self._open[-1].has_brackets
            self._open[-1].children.append(node)
        else:
            self.roots.append(node)
        if node.kind in ("mapping", "list"):
            self._open.append(node)
        if len(self._open) > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")

    def close(self, end: int) -> None:
        node = self._open.pop()
        node.end = end
        if node.children and not node.has_brackets:
            # The parser ends a block where the next thing starts, after any comments.
            node.end = node.children[-1].end


def read_json(text: str, start: int, end: int) -> list[Node]:
    try:
        json.loads(text[start:end], parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise Unreadable(_where(text, start + error.pos)) from None
    except RecursionError:
        raise Unreadable(f"it is nested more than {MAX_DEPTH} deep") from None
    tree = _Builder()
    for token in _JSON_TOKEN.finditer(text, start, end):
        if token[0] in ("]", "}"):
            tree.close(token.end())
        else:
            tree.add(_json_node(token))
    return tree.roots


def _json_node(token: re.Match[str]) -> Node:
    node = Node("scalar", token.start(), token.end(), token[0], body=token.start())
    if token[0] in ("[", "{"):
        node.kind = {"[": "list", "{": "mapping"}[token[0]]
        node.has_brackets = True
    elif token[0].startswith('"'):
        node.style = '"'
        node.value = json.loads(token[0])
    return node


def read_yaml(text: str, start: int, end: int) -> list[Node]:
    """One tree for each document. No value is constructed, so no tag can run anything."""
    tree = _Builder()
    anchors = set()
    try:
        for event in yaml.parse(text[start:end], Loader=yaml.SafeLoader):
            first = start + _index(event.start_mark)
            last = start + _index(event.end_mark)
            if isinstance(event, yaml.CollectionEndEvent):
                tree.close(last)
            elif isinstance(event, yaml.NodeEvent):
                if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
                    raise Unreadable(_where(text, first))
                anchors.add(event.anchor)
                tree.add(_yaml_node(event, text, first, last))
    except yaml.MarkedYAMLError as error:
        raise Unreadable(_where(text, start + _index(error.problem_mark))) from None
    except Unreadable:
        raise
    except (yaml.YAMLError, ValueError, OverflowError):
        raise Unreadable("it holds a character that YAML does not allow") from None
    return tree.roots


def _index(mark: object) -> int:
    return getattr(mark, "index", 0)


def _yaml_node(event: yaml.NodeEvent, text: str, start: int, end: int) -> Node:
    prefix = _ANCHORS_AND_TAGS.match(text, start, end)
    node = Node("alias", start, end, body=prefix.end() if prefix else start)
    if isinstance(event, yaml.ScalarEvent):
        node.kind = "scalar"
        node.value = event.value
        node.style = event.style or ""
    elif isinstance(event, yaml.CollectionStartEvent):
        node.kind = "mapping" if isinstance(event, yaml.MappingStartEvent) else "list"
        # `[a: b]` holds a mapping that has no brackets of its own.
        node.has_brackets = bool(event.flow_style)
    return node


def _where(text: str, position: int) -> str:
    line = text.count("\n", 0, position) + 1
    return f"see line {line}"
