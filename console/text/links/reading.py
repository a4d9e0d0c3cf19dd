"""Finds the links in a note that could lead to another memory. Positions count UTF-8 bytes."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyromark import Markdown

from console.text.structure.regions import front_matter_end

Span = tuple[int, int]

WIKI_LINK = re.compile(
    r"(?<![!\\])\[\[(?P<name>[^\[\]\n|#\\]{1,255})(?:#[^\[\]\n|\\]{0,255})?"
    r"(?:\\?\|(?P<label>[^\[\]\n]{1,255}))?\]\]"
)
_WIKI_LINK = re.compile(WIKI_LINK.pattern.encode())
_DESTINATION = rb"\s{0,80}(?:<(?P<bracketed>[^>\n#?]*)|(?P<bare>[^\s#?]*))"
_INLINE = re.compile(rb"\]\(" + _DESTINATION)
_DEFINITION = re.compile(rb"^[ >]{0,8}\[(?P<id>[^\[\]]{1,999})\]:" + _DESTINATION, re.MULTILINE)
# Agents reach every store under /mnt, so such a path may be another store's.
_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|/mnt/|~/")
# A shell's test, or a list of lists.
_NOT_A_NAME = re.compile(r"""^[\s"']|\s$|^[\d.\s-]+,""")
_DECLARED_NAME = re.compile(r"^name:(.{1,255})$", re.MULTILINE)
_MENTION = re.compile(r"[\w./-]+")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LONE_CR = re.compile(r"\r(?!\n)")
_LONGEST = 600
_PARSER = Markdown()


class Target(NamedTuple):
    """What a link names: a path, or with `wiki` the name in `[[name]]`."""

    name: str
    wiki: bool = False

    @classmethod
    def of_url(cls, url: str) -> "Target":
        path = unquote(re.split(r"[#?]", url, maxsplit=1)[0])
        if _OUTSIDE.match(url) or path.endswith("/"):
            return cls("")
        return cls(unicodedata.normalize("NFC", path))

    @classmethod
    def of_name(cls, name: str) -> "Target":
        if _NOT_A_NAME.search(name):
            return cls("")
        return cls(unicodedata.normalize("NFC", name), wiki=True)

    @property
    def is_possible(self) -> bool:
        return 0 < len(self.name.encode(errors="replace")) <= _LONGEST and self.name.isprintable()


@dataclass(frozen=True, repr=False)
class Link:
    target: Target
    whole: Span
    label: Span
    # Where the path or name is written, which for a reference is in its definition. None if that is unclear.
    destination: Span | None


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def targets(text: str) -> list[Target]:
    """Each target once, in the order of the text."""
    return list(dict.fromkeys(link.target for link in find(text)))


def find(text: str) -> list[Link]:
    """Code, HTML, images and front matter hold no links."""
    if not any(sign in text for sign in ("](", "[[", "]:")):
        return []
    reader = _Reader(_parseable(text))
    links = [*reader.markdown_links(), *reader.wiki_links()]
    return sorted((link for link in links if link.target.is_possible), key=lambda link: link.whole)


def declared_name(text: str) -> str:
    """The `name` in the front matter, by which `[[name]]` can know the memory too."""
    found = _DECLARED_NAME.search(text, 0, front_matter_end(text))
    name = found[1].strip().strip("\"'") if found else ""
    return name if name.isprintable() else ""


def mentioned_paths(text: str) -> set[Target]:
    """Whatever looks like a file's path, as an index often lists files without linking to them."""
    words = (word.rstrip(".") for word in _MENTION.findall(text))
    return {Target(word) for word in words if "." in word}


def _parseable(text: str) -> str:
    """Blanks what the parser should not see, and moves no byte."""
    start = front_matter_end(text) or int(text.startswith("\ufeff"))
    body = _LONE_CR.sub("\n", _SURROGATE.sub("\ufffd", text[start:])).replace("\0", "\x01")
    return "\n" * len(to_bytes(text[:start])) + body


def _path_span(found: re.Match[bytes] | None) -> Span | None:
    if found is None:
        return None
    return found.span("bare" if found["bracketed"] is None else "bracketed")


def _reference_key(label: str) -> str:
    return " ".join(label.split()).casefold()


class _Reader:
    def __init__(self, text: str) -> None:
        self._data = text.encode()
        # Marks the bytes that are code, HTML, or part of a link or an image.
        self._taken = bytearray(len(self._data))
        self._links: list[tuple[dict[str, Any], Span, int]] = []
        reached = 0
        opened = []
        event: Any
        for event, place in _PARSER.events_with_range(text):
            span = (place["start"], place["end"])
            if isinstance(event, str):
                continue
            [(name, value)] = event.items()
            starts = next(iter(value)) if name == "Start" and isinstance(value, dict) else ""
            if name in ("Code", "Html", "InlineHtml") or starts in ("CodeBlock", "Link", "Image"):
                self._taken[span[0] : span[1]] = b"\1" * (span[1] - span[0])
            if starts == "Link":
                opened.append(value["Link"])
            elif (name, value) == ("End", "Link"):
                self._links.append((opened.pop(), span, reached))
            reached = span[0] if name == "Start" else span[1]

    def markdown_links(self) -> Iterator[Link]:
        definitions = self._definitions()
        for link, (start, end), text_end in self._links:
            if link["link_type"] in ("Autolink", "Email"):
                continue
            label_end = self._data.find(b"]", text_end, end)
            if link["link_type"] == "Inline":
                destination = _path_span(_INLINE.match(self._data, label_end, end - 1))
            else:
                destination = definitions.get(_reference_key(link["id"]))
            if link["link_type"] == "Collapsed" and self._data.startswith(b"[]", end):
                end += 2
            yield Link(Target.of_url(link["dest_url"]), (start, end), (start + 1, label_end), destination)

    def wiki_links(self) -> Iterator[Link]:
        for found in _WIKI_LINK.finditer(self._data):
            if self._is_free(found):
                label = found.span("label" if found["label"] else "name")
                yield Link(Target.of_name(found["name"].decode()), found.span(), label, found.span("name"))

    def _definitions(self) -> dict[str, Span | None]:
        spans: dict[str, Span | None] = {}
        for found in filter(self._is_free, _DEFINITION.finditer(self._data)):
            spans.setdefault(_reference_key(found["id"].decode()), _path_span(found))
        return spans

    def _is_free(self, found: re.Match[bytes]) -> bool:
        return self._taken.find(1, *found.span()) < 0
