"""Matching lines of a text, highlighted."""

from typing import Any

from django.utils.safestring import SafeString, mark_safe

from console.models import Version
from console.text.markup import Mark, inline_html, snippets_html
from console.text.matching import Matcher


def highlighted(matcher: Matcher, text: str) -> SafeString:
    return mark_safe(f"<bdi>{inline_html(text, _marks(matcher, text))}</bdi>")


def quote(matcher: Matcher, version: Version, marks: list[Mark] | None = None) -> dict[str, Any] | None:
    """The `quote` of `parts/quote.html`."""
    if version.redacted_at:
        return None
    content = version.content or ""
    if marks is None:
        marks = _marks(matcher, content)
    lines = [(number, mark_safe(html)) for number, html in snippets_html(content, marks)]
    if lines:
        return {"version": version, "lines": lines}
    return {"version": version, "path": highlighted(matcher, version.path or "")}


def _marks(matcher: Matcher, text: str) -> list[Mark]:
    return [Mark(*span) for span in matcher.spans(text)]
