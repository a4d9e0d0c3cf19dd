"""Takes a matcher's terms out of a memory, keeping it readable for the scripts that use it."""

from collections.abc import Callable

from console.text import matching
from console.text.matching import REPLACEMENT, Matcher

from .outline import Outline, outline
from .parts import Part, PartKind, Span, line_end, line_start
from .regions import front_matter_end
from .rewriting import rewrite
from .tables import is_ruler

_MARKERS = (REPLACEMENT, "[x]", "*", "")
_ROUNDS = 8


def fit(write: Callable[[str], str], max_bytes: int) -> str:
    """What `write` makes of the longest marker with which the result fits, or else of an empty one."""
    for marker in _MARKERS:
        result = write(marker)
        if _size(result) <= max_bytes:
            break
    return result


def _size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))


def erase(matcher: Matcher, text: str, max_bytes: int, *, path: str) -> str:
    """Like `matching.erase`. Where a term is itself part of the syntax, the term still goes."""
    for marker in _MARKERS:
        if matcher.matches(marker):
            continue
        result = text
        for _ in range(_ROUNDS):
            shorter = rewrite(path, result, replace=matcher.spans(result), marker=marker)
            if shorter == result:
                break
            result = shorter
        if _size(result) <= max_bytes and not matcher.matches(result):
            return result
    return matching.erase(matcher, text, max_bytes)


def drop_lines(matcher: Matcher, text: str, *, path: str) -> str:
    """Like `matching.drop_lines`, but data loses whole entries, and headers and keys above others stay."""
    found = outline(path, text)
    if not found.regions and not any(part.kind == PartKind.ROW for part in found.root.walk()):
        return matching.drop_lines(matcher, text)
    spans = matcher.spans(text)
    remove = [part for span in spans for part in _dropped(found, text, span)]
    result = rewrite(path, text, remove=remove, replace=spans)
    return erase(matcher, result, max(_size(text), _size(result)), path=path)


def _dropped(found: Outline, text: str, span: Span) -> list[Part]:
    start = line_start(text, span[0])
    end = line_end(text, span[1] - 1)
    part = found.at(span[0])
    in_data = any(region.start <= span[0] < region.end for region in found.regions)
    if in_data:
        holders = [part, *part.ancestors()]
        on_line = [each for each in holders if start <= each.start and each.end <= end]
        removable = [each for each in on_line if _is_removable(each, found)]
        if removable:
            return removable[-1:]
        return [part] if part.kind in (PartKind.VALUE, PartKind.ROW) and _is_removable(part, found) else []
    if is_ruler(text, end, line_end(text, end)) or start < front_matter_end(text):
        return []
    return [Part(PartKind.LINE, start, end, (start, end))]


def _is_removable(part: Part, found: Outline) -> bool:
    if part.is_entry or part.kind == PartKind.ROW:
        return True
    lines_of_json = (region for region in found.regions if region.placing == "line")
    return part.parent is not None and any(region.start == part.start for region in lines_of_json)
