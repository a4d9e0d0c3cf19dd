"""Points links somewhere else, or takes them out, and changes no other byte."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from .reading import Link, Span, Target, find, targets, to_bytes

_UNSAFE_IN_BRACKETS = re.compile(r"""[<>#?%\\&|:"`]""")
_UNSAFE = re.compile(rf"[\s()]|{_UNSAFE_IN_BRACKETS.pattern}")
_BULLET = re.compile(rb"(?P<indent>[ \t]*)(?:[-*+]|\d{1,9}[.)])[ \t]+[*_]{0,3}")
_INDENT = re.compile(rb"[ \t]*")


def mend(text: str, new: Mapping[Target, Target | None], *, index: bool = False) -> str | None:
    """Gives links their new targets. None for a target leaves only the link's words.

    In an `index`, a list entry that is about such a link alone goes altogether.
    Returns None if the links would not read as intended afterwards.
    """
    data = to_bytes(text)
    links = find(text)
    edits: dict[Span, bytes] = {}
    for link in links:
        if link.target not in new:
            continue
        target = new[link.target]
        if target is None and index and (entry := _entry(data, link)):
            edits[entry] = b""
        elif target is None:
            edits[link.whole] = data[slice(*link.label)]
        elif link.destination:
            edits[link.destination] = _written(target, bracketed=data[link.destination[0] - 1] == ord("<"))
    mended = _edited(data, edits).decode(errors="surrogatepass")
    expected = {new.get(link.target, link.target) for link in links} - {None}
    return mended if set(targets(mended)) == expected else None


def _written(target: Target, *, bracketed: bool) -> bytes:
    if target.wiki:
        return to_bytes(target.name)
    unsafe = _UNSAFE_IN_BRACKETS if bracketed else _UNSAFE
    return to_bytes(unsafe.sub(lambda found: quote(found[0]), target.name))


def _entry(data: bytes, link: Link) -> Span | None:
    """The line of a list that starts with this link, if it has no other link and nothing nested."""
    start = data.rfind(b"\n", 0, link.whole[0]) + 1
    end = data.find(b"\n", link.whole[1]) + 1 or len(data)
    bullet = _BULLET.fullmatch(data, start, link.whole[0])
    rest = data[link.whole[1] : end].rstrip()
    if bullet is None or b"[" in rest or b"\r" in rest:
        return None
    next_indent = _INDENT.match(data, end)
    if next_indent and len(next_indent[0]) > len(bullet["indent"]):
        return None
    return start, end


def _edited(data: bytes, edits: Mapping[Span, bytes]) -> bytes:
    parts = []
    reached = 0
    for (start, end), replacement in sorted(edits.items()):
        parts += [data[reached:start], replacement]
        reached = end
    return b"".join([*parts, data[reached:]])
