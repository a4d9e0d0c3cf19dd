"""What other features may use."""

from collections.abc import Sequence

from console.findings import highlights, scanning
from console.findings.highlights import Highlights
from console.findings.queries import undismissed
from console.models import Version

__all__ = ["Highlights", "count_unscanned", "highlights_of", "undismissed"]


def highlights_of(version: Version, order: Sequence[str]) -> Highlights:
    return highlights.of(version, order)


def count_unscanned() -> int:
    return scanning.waiting().count()
