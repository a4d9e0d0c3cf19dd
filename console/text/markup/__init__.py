"""Memory text as escaped HTML, styled by text.css. Built here because templates are too slow per line."""

from console.text.markup.changes import diff_html
from console.text.markup.inline import Mark, inline_html
from console.text.markup.source import snippets_html, source_html

__all__ = ["Mark", "diff_html", "inline_html", "snippets_html", "source_html"]
