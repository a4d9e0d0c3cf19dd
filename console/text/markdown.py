"""A Markdown preview in which nothing loads, no link leaves the store, and nothing hides unannounced.

The HTML is built here from the parser's events, so the only tags in it are the ones in this file.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape, unescape
from itertools import groupby, islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyromark import Markdown, Options

from console.text.links import WIKI_LINK, Target
from console.text.markup.inline import chip_painter, inline_html
from console.text.structure import front_matter

# Beyond these a browser struggles, and the text is shown as it is.
_MAX_EVENTS = 60_000
_MAX_TABLE_CELLS = 250_000

_PARSER = Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS)
_ELEMENTS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "Item": "li",
    "TableRow": "tr",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
}
_LITERAL = ("CodeBlock", "Link", "Image")
_BREAKS = {"SoftBreak": "<br />\n", "HardBreak": "<br />\n", "Rule": "<hr />\n"}
_OMITTED = '<span class="md-omitted"></span>'

_TAG = re.compile(r"<[^>]*>")
_ENTITY = re.compile(r"&#?\w{1,32};")
_LIST_NUMBER = re.compile(r"(?<!\d)\d{1,9}[.)](?!\S)")
_WORD = re.compile(r"[^\W_]+|[\U000e0000-\U000e0fff]")
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")


class Rendered(NamedTuple):
    html: str
    # The source holds something the preview does not show, such as a comment or a link definition.
    hid_markup: bool


def render(text: str, urls: Mapping[Target, str] | None = None) -> Rendered:
    """Only the targets in `urls` become links."""
    text = _NOT_TEXT.sub("\ufffd", text)
    if _may_be_huge_table(text):
        return _as_written(text)
    pairs, body = front_matter(text)
    events = list(islice(_PARSER.events(re.sub(r"\r\n?", "\n", body)), _MAX_EVENTS + 1))
    if len(events) > _MAX_EVENTS:
        return _as_written(text)
    writer = _HtmlWriter(urls or {})
    for event in _with_whole_texts(events):
        writer.write(event)
    html = _front_matter_table(pairs) + "".join(writer.parts)
    hid_markup = writer.left_something_out or _drops_text(text, html)
    html = chip_painter(html, str)(0, len(html))
    return Rendered(f'<div class="markdown">{html}</div>', hid_markup)


def _front_matter_table(pairs: list[tuple[str, str]]) -> str:
    if not pairs:
        return ""
    rows = "".join(
        f'<tr><th scope="row">{escape(key)}</th><td>{escape(value)}</td></tr>' for key, value in pairs
    )
    # YAML's escapes can spell any character.
    rows = _NOT_TEXT.sub("\ufffd", rows)
    return f'<div class="md-table md-front-matter" tabindex="0"><table><tbody>{rows}</tbody></table></div>'


def _with_whole_texts(events: Iterable[Any]) -> Iterator[Any]:
    """Joins neighbouring texts, as the parser splits them at every bracket."""
    for is_text, run in groupby(events, lambda event: _name_and_value(event)[0] == "Text"):
        if is_text:
            yield {"Text": "".join(event["Text"] for event in run)}
        else:
            yield from run


def _as_written(text: str) -> Rendered:
    return Rendered(f'<div class="markdown"><pre>\n{inline_html(text)}</pre></div>', False)


def _may_be_huge_table(text: str) -> bool:
    """Short rows are padded to the header's width, so a small text can make millions of cells."""
    lines = re.split(r"[\r\n]", text)
    return max(line.count("|") for line in lines) * len(lines) > _MAX_TABLE_CELLS


def _name_and_value(event: Any) -> tuple[str, Any]:
    """The parser gives an event or a tag either as its name or as `{name: value}`."""
    if isinstance(event, str):
        return event, None
    [(name, value)] = event.items()
    return name, value


class _HtmlWriter:
    def __init__(self, urls: Mapping[Target, str]) -> None:
        self._urls = urls
        # Inside code, a link or an image, brackets are only text.
        self._literal_depth = 0
        self.parts: list[str] = []
        self.left_something_out = False
        self._closing: list[str] = []
        self._alignments: tuple[str, ...] = ()
        self._cell_tag = "td"
        self._column = 0

    def write(self, event: Any) -> None:
        name, value = _name_and_value(event)
        match name:
            case "Text":
                self._write_text(value)
            case "Start":
                tag, details = _name_and_value(value)
                self._literal_depth += tag in _LITERAL
                opening, closing = self._tags(tag, details)
                self.parts.append(opening)
                self._closing.append(closing)
            case "End":
                self._literal_depth -= _name_and_value(value)[0] in _LITERAL
                self.parts.append(self._closing.pop())
            case "Code":
                self.parts.append(f"<code>{escape(value)}</code>")
            case "TaskListMarker":
                mark = "x" if value else " "
                self.parts.append(f'<span class="md-task">[{mark}]</span> ')
            case "InlineHtml":
                self.left_something_out = True
                self.parts.append(_OMITTED)
            case "Html":
                self.left_something_out = True
            case _:
                self.parts.append(_BREAKS[name])

    def _write_text(self, text: str) -> None:
        reached = 0
        if self._urls and not self._literal_depth:
            for found in WIKI_LINK.finditer(text):
                if url := self._urls.get(Target.of_name(found["name"])):
                    self.parts.append(escape(text[reached : found.start()]))
                    self.parts.append(f'<a href="{escape(url)}">{escape(found[0])}</a>')
                    reached = found.end()
        self.parts.append(escape(text[reached:]))

    def _link_tags(self, name: str, link: Any) -> tuple[str, str]:
        self.left_something_out |= bool(link["title"])
        url = self._urls.get(Target.of_url(link["dest_url"]))
        if url and name == "Link" and link["link_type"] != "Email" and self._literal_depth == 1:
            # The target is part of the link, which may have no words of its own.
            return f'<a href="{escape(url)}">', f"{_shown_target(link)}</a>"
        return f'<span class="md-{name.lower()}">', _after_link(name, link)

    def _tags(self, name: str, value: Any) -> tuple[str, str]:
        """The HTML before and after an element's content."""
        if name in _ELEMENTS:
            if name == "TableRow":
                self._start_row("td")
            return f"<{_ELEMENTS[name]}>", f"</{_ELEMENTS[name]}>"
        match name:
            case "Heading":
                # The page's own title is the h1.
                level = min(int(value["level"][1]) + 1, 6)
                return f"<h{level}>", f"</h{level}>"
            case "List":
                return _list_tags(value)
            case "CodeBlock":
                return f"<pre>{_language(value)}<code>", "</code></pre>"
            case "Link" | "Image":
                return self._link_tags(name, value)
            case "Table":
                self._alignments = value
                # A region that scrolls must be reachable by keyboard.
                return '<div class="md-table" tabindex="0"><table>', "</tbody></table></div>"
            case "TableHead":
                self._start_row("th")
                return "<thead><tr>", "</tr></thead><tbody>"
            case "TableCell":
                return self._cell_tags()
            case _:
                return _OMITTED, ""

    def _start_row(self, cell_tag: str) -> None:
        self._cell_tag = cell_tag
        self._column = 0

    def _cell_tags(self) -> tuple[str, str]:
        alignment = self._alignments[self._column].lower()
        self._column += 1
        attribute = "" if alignment == "none" else f' class="md-{alignment}"'
        return f"<{self._cell_tag}{attribute}>", f"</{self._cell_tag}>"


def _list_tags(first_number: int | None) -> tuple[str, str]:
    if first_number is None:
        return "<ul>", "</ul>"
    return f'<ol start="{first_number}">', "</ol>"


def _language(block: Any) -> str:
    _, info = _name_and_value(block)
    words = (info or "").split()
    if not words:
        return ""
    return f'<span class="md-language">{escape(words[0])}</span>'


def _after_link(name: str, link: Any) -> str:
    """Shows where a link or an image points, unless its text says so already."""
    if not link["dest_url"] or link["link_type"] in ("Autolink", "Email"):
        return "</span>"
    target = _shown_target(link)
    if name == "Image":
        return f"{target}</span>"
    return f"</span>{target}"


def _shown_target(link: Any) -> str:
    return f' <span class="md-target">({escape(link["dest_url"])})</span>'


def _drops_text(source: str, html: str) -> bool:
    """The parser leaves no trace of link definitions or surplus table cells, so their words are counted."""
    shown = unescape(_TAG.sub(" ", html))
    if source.count("]:") > shown.count("]:"):
        return True
    return bool(_words(_LIST_NUMBER.sub(" ", source)) - _words(shown))


def _words(text: str) -> Counter[str]:
    decoded = unquote(_ENTITY.sub(lambda entity: unescape(entity[0]), text))
    return Counter(_WORD.findall(decoded.lower()))
