"""What every page's frame needs."""

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from console.models import Role
from console.web import navigation


def page(request: HttpRequest) -> dict[str, object]:
    role = getattr(getattr(request, "user", None), "role", Role.NONE)
    writable = not settings.CONSOLE_READ_ONLY
    return {
        "sandbox": settings.CONSOLE_SANDBOX,
        "read_only": not writable,
        "capacity": settings.CONSOLE_STORE_CAPACITY,
        "time_zone": timezone.get_current_timezone_name(),
        "section": request.path.split("/")[1],
        "section_counts": navigation.counts,
        "has": {name: role >= Role[name.upper()] for name in ("viewer", "editor", "compliance", "admin")},
        "can": {
            "edit": writable and role >= Role.EDITOR,
            "redact": writable and role >= Role.COMPLIANCE,
            "retire": writable and role >= Role.ADMIN,
        },
    }
