"""Finds links to the person's own memories."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from console.text.structure import Part, PartKind

from .dossier import Claim
from .hits import Hit
from .others import PREAMBLE
from .page import Page

_LINK = re.compile(
    r"\[[^\[\]\n]{0,200}\]\(<?(?P<target>[^()<>#\n\"]+?)>?(?:#[^()\n]*)?(?: \"[^\"\n]*\")?\)"
    r"|\[\[(?P<wiki>[^\[\]|#\n]+)[^\[\]\n]*\]\]"
    r"|(?<![\w/.@%-])(?P<bare>[\w/.@%-]+\.(?:md|json|ya?ml|txt|csv))\b"
)


def links(page: Page, targets: Mapping[str, Claim]) -> Iterator[tuple[Hit, Part | None]]:
    """Each link to one of the paths, with the index line that it makes theirs, if any."""
    for found in _LINK.finditer(page.text):
        group = found.lastgroup or ""
        claim = _claim(unquote(found[group]), page.source.path, targets, is_wiki=group == "wiki")
        if claim:
            yield Hit(*found.span(group), "link", claim), _index_line(page, found)


def _claim(target: str, here: str, targets: Mapping[str, Claim], *, is_wiki: bool) -> Claim | None:
    if is_wiki:
        name = target.removesuffix(".md")
        return next(
            (claim for path, claim in targets.items() if _without_ending(path).endswith("/" + name)), None
        )
    options = [posixpath.join(posixpath.dirname(here), target), "/" + target.lstrip("/")]
    # Agents see a store under its mount point.
    options.append(re.sub(r"\A/mnt/memory/[^/]+", "", target))
    return next((targets[path] for path in map(posixpath.normpath, options) if path in targets), None)


def _without_ending(path: str) -> str:
    return posixpath.splitext(path)[0]


def _index_line(page: Page, link: re.Match[str]) -> Part | None:
    part = page.source.outline.at(link.start())
    if part.kind not in (PartKind.ITEM, PartKind.LINE, PartKind.ROW):
        return None
    start, end = (part.start, part.end) if part.kind == PartKind.ROW else part.head
    if len(_LINK.findall(page.text, start, end)) > 1 or page.other_names((start, link.start())):
        return None
    is_first = PREAMBLE.fullmatch(page.text, start, link.start())
    is_entry = part.kind != PartKind.LINE and len(page.text[start : link.start()].split()) <= 8
    is_other_subject = any(page.is_foreign(detail) for detail in page.details((start, link.start())))
    return part if (is_first or is_entry) and not is_other_subject else None
