"""Differences between two texts, ready for a page."""

from typing import Any

from django.utils.safestring import SafeString, mark_safe

from console.text.diff import compare
from console.text.markup import Mark, diff_html


def diff(old: str, new: str, *, marks: list[Mark] | None = None, **layout: Any) -> dict[str, Any]:
    """The `diff` of `parts/diff.html`."""
    found = compare(old, new)
    html: SafeString = mark_safe(diff_html(found, marks=marks or (), **layout))
    return {"html": html, "added": found.added, "removed": found.removed, "same": found.same}
