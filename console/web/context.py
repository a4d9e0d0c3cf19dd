"""What every page's frame needs."""

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from console.models import Role
from console.reports import findings, inbox

_COUNTS_KEY, _COUNTS_SECONDS, _COUNTS_MOST = "section-counts", 15, 99


def _counts() -> dict[str, str]:
    """The navigation's badges. Counting stops at the limit, and the answer serves many pages."""
    counts: dict[str, str] | None = cache.get(_COUNTS_KEY)
    if counts is None:
        lists = {"review": inbox.pending().values("id"), "findings": findings.values(findings.undismissed())}
        found = {name: len(rows[: _COUNTS_MOST + 1]) for name, rows in lists.items()}
        counts = {name: f"{_COUNTS_MOST}+" if n > _COUNTS_MOST else str(n) for name, n in found.items() if n}
        cache.set(_COUNTS_KEY, counts, _COUNTS_SECONDS)
    return counts


def recount() -> None:
    cache.delete(_COUNTS_KEY)


def page(request: HttpRequest) -> dict[str, object]:
    role = getattr(getattr(request, "user", None), "role", Role.NONE)
    writable = not settings.CONSOLE_READ_ONLY
    return {
        "sandbox": settings.CONSOLE_SANDBOX,
        "read_only": not writable,
        "capacity": settings.CONSOLE_STORE_CAPACITY,
        "section": request.path.split("/")[1],
        "section_counts": _counts,
        "has": {name: role >= Role[name.upper()] for name in ("viewer", "editor", "compliance", "admin")},
        "can": {
            "edit": writable and role >= Role.EDITOR,
            "redact": writable and role >= Role.COMPLIANCE,
            "retire": writable and role >= Role.ADMIN,
        },
    }
