"""Matching lines of a text, highlighted."""

from typing import Any

from django.utils.safestring import SafeString, mark_safe

from console.models import Version
from console.text.markup import Mark, inline_html, snippets_html
from console.text.matching import Matcher


def highlighted(matcher: Matcher, text: str) -> SafeString:
    return mark_safe(f"<bdi>{inline_html(text, [Mark(*span) for span in matcher.spans(text)])}</bdi>")


def quote(matcher: Matcher, version: Version, marks: list[Mark] | None = None) -> dict[str, Any] | None:
    """The `quote` of `parts/quote.html`."""
    if version.redacted_at:
        return None
    content, path = version.content or "", version.path or ""
    marks = [Mark(*span) for span in matcher.spans(content)] if marks is None else marks
    lines = [(number, mark_safe(html)) for number, html in snippets_html(content, marks)]
    return {"version": version, "lines": lines, "path": highlighted(matcher, path) if not lines else None}
