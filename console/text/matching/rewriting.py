"""Takes matches out of a text, until none is left."""

from collections.abc import Callable
from functools import partial

from .escapes import Span
from .matcher import Matcher, merge

REPLACEMENT = "[erased]"
REPLACEMENTS = (REPLACEMENT, "[x]", "*")
_ROUNDS = 8
_WINDOW = 400
# A window's edge can look like the end of a word, so matches this close to one are not trusted.
_MARGIN = 100

_Finder = Callable[[str], list[Span]]


def erase(matcher: Matcher, text: str, max_bytes: int) -> str:
    """Replaces every match with the longest marker that fits in `max_bytes`, or else with nothing."""
    for replacement in REPLACEMENTS:
        if not matcher.matches(replacement):
            result = _replace_all(matcher, text, replacement)
            if result is not None and len(result.encode("utf-8", "surrogatepass")) <= max_bytes:
                return result
    return _remove_all(matcher.spans, text)


def drop_lines(matcher: Matcher, text: str) -> str:
    """Removes every line that a match touches, with its line ending."""
    return _remove_all(partial(_matching_lines, matcher), text)


def _replace_all(matcher: Matcher, text: str, replacement: str) -> str | None:
    """The text with every match replaced, or None if replacing keeps forming new matches."""
    for _ in range(_ROUNDS):
        spans = matcher.spans(text)
        if not spans:
            return text
        text = _replace(text, spans, replacement)
    return None


def _replace(text: str, spans: list[Span], replacement: str) -> str:
    starts = [0, *(end for _, end in spans)]
    ends = [*(start for start, _ in spans), len(text)]
    return replacement.join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _remove_all(find: _Finder, text: str) -> str:
    text = _replace(text, find(text), "")
    while spans := find(text):
        text = _replace(text, merge(_with_nested(find, text, spans)), "")
    return text


def _with_nested(find: _Finder, text: str, spans: list[Span]) -> list[Span]:
    """Widens each span over the matches that removing it would form, as in `Ann Ann Ann Lee Lee Lee`.

    Looking only near the cut keeps deep nesting from costing a pass over the whole text per level.
    """
    widened: list[Span] = []
    for index, span in enumerate(spans):
        floor = widened[-1][1] if widened else 0
        ceiling = spans[index + 1][0] if index + 1 < len(spans) else len(text)
        while wider := _across_cut(find, text, *span):
            if wider[0] < floor or wider[1] > ceiling:
                break
            span = wider
        widened.append(span)
    return widened


def _across_cut(find: _Finder, text: str, start: int, end: int) -> Span | None:
    """The span widened to a match that removing it would form, if there is one."""
    before = text[max(start - _WINDOW, 0) : start]
    after = text[end : end + _WINDOW]
    cut = len(before)
    reach = _WINDOW - _MARGIN
    for first, last in find(before + after):
        if cut - reach < first < cut < last < cut + reach:
            return start - (cut - first), end + (last - cut)
    return None


def _matching_lines(matcher: Matcher, text: str) -> list[Span]:
    lines: list[Span] = []
    breaks = text.replace("\r\n", " \n").replace("\r", "\n")
    for start, end in matcher.spans(text):
        if not lines or end > lines[-1][1]:
            line_start = breaks.rfind("\n", 0, start) + 1
            line_end = breaks.find("\n", end - 1) + 1
            lines.append((line_start, line_end or len(text)))
    return merge(lines)
