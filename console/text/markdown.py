"""A Markdown preview in which nothing loads, nothing can be clicked, and nothing hides unannounced."""

import re
from collections import Counter
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from console.text import cmark
from console.text.markup.inline import chip_painter, inline_html

# Beyond this a browser struggles, and the text is shown as it is.
_MAX_TAGS = 40_000
_MAX_TABLE_CELLS = 250_000


# These read cmark's safe output, where every <, > and " of the text is already escaped.
_OMITTED = "<!-- raw HTML omitted -->"
_TAG = re.compile(r"<[^>]*>")
_TITLE = re.compile(r'<(?:a|img) [^>]* title="')
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_LINK_EDGE = re.compile(r'<a href="([^"]*)"[^>]*>(?:([^<]*)</a>)?|</a>')
_CHECKBOX = re.compile(r'<input type="checkbox"( checked="")?[^>]*>')
_HEADING = re.compile(r"<(/?)h([1-5])>")
_ALIGNMENT = re.compile(r'<(t[hd]) align="(\w+)">')
_LANGUAGE = re.compile(r'<pre><code class="language-([^"]*)">')

_ENTITY = re.compile(r"&#?\w{1,32};")
_LIST_NUMBER = re.compile(r"(?<!\d)\d{1,9}[.)](?!\S)")
_WORD = re.compile(r"[^\W_]+|[\U000e0000-\U000e0fff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Rendered(NamedTuple):
    html: str
    # The source holds something the preview does not show, such as a comment or a link definition.
    hid_markup: bool


def render(text: str) -> Rendered:
    text = _SURROGATE.sub("\ufffd", text)
    raw = None if _may_be_huge_table(text) else cmark.to_html(text)
    if raw is None or raw.count("<") > _MAX_TAGS:
        return Rendered(f'<div class="markdown"><pre>\n{inline_html(text)}</pre></div>', False)
    html = _inert(raw)
    hid = _OMITTED in raw or bool(_TITLE.search(raw)) or _drops_text(text, html)
    html = chip_painter(html, str)(0, len(html))
    return Rendered(f'<div class="markdown">{html}</div>', hid)


def _may_be_huge_table(text: str) -> bool:
    """Short rows are padded to the header's width, so a small text can make millions of cells."""
    lines = re.split(r"[\r\n]", text)
    return max(line.count("|") for line in lines) * len(lines) > _MAX_TABLE_CELLS


def _inert(html: str) -> str:
    html = _IMAGE.sub(lambda m: f'<span class="md-image">{m[2]}{_target(m[1])}</span>', html)
    html = _links_as_text(html)
    html = _CHECKBOX.sub(lambda m: f'<span class="md-task">[{"x" if m[1] else " "}]</span>', html)
    html = _HEADING.sub(lambda m: f"<{m[1]}h{int(m[2]) + 1}>", html)
    html = _ALIGNMENT.sub(r'<\1 class="md-\2">', html)
    html = _LANGUAGE.sub(r'<pre><span class="md-language">\1</span><code>', html)
    # A region that scrolls must be reachable by keyboard.
    html = html.replace("<table>", '<div class="md-table" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>")
    return html.replace(_OMITTED, '<span class="md-omitted"></span>')


def _links_as_text(html: str) -> str:
    # A stack, because an autolink may sit inside another link's text.
    open_targets: list[str] = []

    def replace(edge: re.Match[str]) -> str:
        url, label = edge.groups()
        if url is None:
            return f"</span>{_target(open_targets.pop())}"
        if label is None:
            open_targets.append(url)
            return '<span class="md-link">'
        return f'<span class="md-link">{label}</span>{"" if label == url else _target(url)}'

    return _LINK_EDGE.sub(replace, html)


def _target(url: str) -> str:
    return f' <span class="md-target">({url})</span>' if url else ""


def _drops_text(source: str, html: str) -> bool:
    """cmark leaves no trace of link definitions, surplus table cells or unsafe URLs: look for their words."""
    shown = unescape(_TAG.sub(" ", html))
    return source.count("]:") > shown.count("]:") or bool(
        _words(_LIST_NUMBER.sub(" ", source)) - _words(shown)
    )


def _words(text: str) -> Counter[str]:
    decoded = unquote(_ENTITY.sub(lambda entity: unescape(entity[0]), text))
    return Counter(_WORD.findall(decoded.lower()))
