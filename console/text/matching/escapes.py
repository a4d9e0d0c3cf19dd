"""Decodes backslash, percent and HTML escapes, and remembers where each character came from."""

import re
from bisect import bisect_right
from functools import cached_property
from html import unescape
from html.entities import html5
from typing import NamedTuple

Span = tuple[int, int]

_DEPTH = 3  # JSON inside JSON inside a URL
_HEX = "[0-9a-fA-F]"


def _utf8(marker: str) -> str:
    more = f"(?:{marker}[89abAB]{_HEX})"
    return f"(?:[cdCD]{_HEX}{more}|[eE]{_HEX}{more}{{2}}|[fF][0-4]{more}{{3}}|{_HEX}{{2}})"


_SURROGATES = rf"u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"
_BACKSLASH = "|".join(
    [
        _SURROGATES,
        rf"u{_HEX}{{4}}|U00{_HEX}{{6}}|u\{{{_HEX}{{1,6}}\}}",
        "x" + _utf8(r"\\x"),
        r"3[0-7]{2}(?:\\2[0-7]{2}){1,3}",
        r"[nrtfv!-/:-@\[-`{-~]",
    ]
)
_WEB = rf"%{_utf8('%')}|&(?:#[0-9]{{1,7}}|#[xX]{_HEX}{{1,6}}|[A-Za-z][A-Za-z0-9]{{1,30}});"
_WEB_ESCAPE = re.compile(_WEB)
_ESCAPE = re.compile(rf"\\(?:{_BACKSLASH})|{_WEB}")
# After a second backslash, `u2026` is plain text.
_JSON_LETTER = re.compile(rf"(?<!\\)\\(?:{_SURROGATES}|u{_HEX}{{4}})")
# Tag characters are an invisible copy of ASCII, which a model can read.
_TAG = re.compile("[\U000e0020-\U000e007e]")
_ESCAPE_OR_TAG = re.compile(f"{_ESCAPE.pattern}|{_TAG.pattern}")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v"}


def _decode(found: re.Match[str]) -> str:
    escape = found[0]
    if len(escape) == 1:
        return chr(ord(escape) - 0xE0000)
    if len(escape) == 2:
        return _CONTROLS.get(escape[1], escape[1])
    if escape[0] == "&":
        if escape[1] == "#" or escape[1:] in html5:
            return unescape(escape) or escape
        return escape
    try:
        if escape[1] in "uU":
            return _decode_code_point(escape)
        return _decode_bytes(escape)
    except ValueError:
        return escape


def _decode_code_point(escape: str) -> str:
    if escape.count("\\") == 2:
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be")
    return chr(int(escape[2:].strip("{}"), 16))


def _decode_bytes(escape: str) -> str:
    if escape.startswith("\\3"):
        return bytes(int(octal, 8) for octal in escape[1:].split("\\")).decode()
    data = bytes.fromhex(escape.replace("%", "").replace("\\x", ""))
    if len(data) == 1:
        return data.decode("latin-1")
    return data.decode()


class _Edit(NamedTuple):
    start: int
    end: int
    decoded_start: int
    decoded_end: int

    @property
    def is_deliberate(self) -> bool:
        """Short escapes also arise by chance, as in `100%Deb` and `C:\\nancy`."""
        return self.end - self.start >= 5


class Layer:
    """A text as written, or the result of decoding another layer once."""

    def __init__(self, text: str, parent: "Layer | None" = None, escape: re.Pattern[str] = _ESCAPE) -> None:
        self.text = text
        self._parent = parent
        self._escape = escape
        self.reveals_tags = escape is _ESCAPE_OR_TAG

    def decoded(self, escape: re.Pattern[str]) -> "Layer | None":
        text = escape.sub(_decode, self.text)
        if text == self.text:
            return None
        return Layer(text, self, escape)

    def original_span(self, start: int, end: int) -> Span:
        if self._parent is None:
            return start, end
        return self._parent.original_span(self._source_of(start)[0], self._source_of(end - 1)[1])

    def was_tag(self, index: int) -> bool:
        """Whether a character of this layer was decoded from a tag character."""
        start, _ = self._source_of(index)
        return self._parent is not None and _TAG.match(self._parent.text, start) is not None

    def decodes(self, other: "Layer") -> bool:
        return self._parent is other

    def overrules(self, start: int, end: int) -> bool:
        """Whether a match in the parent misreads an escape: `Ann` in `Ann%C3%A9e`, `2019` in `\\u2019`."""
        after = bisect_right(self._edits, start, key=lambda edit: edit.end)
        touching = self._edits[max(after - 1, 0) : after + 1]
        for edit in touching:
            if edit.start < end and start < edit.end:
                return self._is_misread(edit, start, end)
        return any(edit.is_deliberate and (edit.end == start or edit.start == end) for edit in touching)

    def _is_misread(self, edit: _Edit, start: int, end: int) -> bool:
        if edit.end - edit.start == 2:  # `Ned` in `\nEd`
            return start > edit.start and self.text[edit.decoded_end : edit.decoded_end + 1].isupper()
        # Straight after the backslash a word may begin, as in `CORP\u12345`.
        return edit.is_deliberate and start > edit.start + 1 and end <= edit.end

    def _source_of(self, index: int) -> Span:
        count = bisect_right(self._edits, index, key=lambda edit: edit.decoded_start)
        if count:
            edit = self._edits[count - 1]
            if index < edit.decoded_end:
                return edit.start, edit.end
            index += edit.end - edit.decoded_end
        return index, index + 1

    @cached_property
    def _edits(self) -> list[_Edit]:
        if self._parent is None:
            return []
        edits = []
        saved = 0
        for found in self._escape.finditer(self._parent.text):
            decoded = _decode(found)
            if decoded != found[0]:
                start = found.start() - saved
                edits.append(_Edit(*found.span(), start, start + len(decoded)))
                saved += len(found[0]) - len(decoded)
        return edits


def layers(text: str) -> list[Layer]:
    """The text as written, then each of its decodings."""
    written = Layer(text)
    found = _unwrap(written, _DEPTH)
    if len(found) > 1 and "\\" in text:
        # In `C:\tom%20lee` the percent sign starts an escape and the backslash does not.
        web = written.decoded(_WEB_ESCAPE)
        if web and web.text != found[1].text:
            found += _unwrap(web, 1)
    return found


def json_letters(text: str) -> Layer:
    """The text with only its `\\u00e9` escapes decoded."""
    written = Layer(text)
    if "\\u" not in text:
        return written
    return written.decoded(_JSON_LETTER) or written


def _unwrap(layer: Layer, depth: int) -> list[Layer]:
    text = layer.text
    has_tags = not text.isascii() and _TAG.search(text)
    if depth and (has_tags or "\\" in text or "%" in text or "&" in text):
        decoded = layer.decoded(_ESCAPE_OR_TAG if has_tags else _ESCAPE)
        if decoded:
            return [layer, *_unwrap(decoded, depth - 1)]
    return [layer]
