"""Bad settings, reported as Django system checks."""

from django.conf import settings
from django.core.checks import CheckMessage, Error

from console.api.transport import url_problem


def api_settings(**_: object) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    if not settings.CONSOLE_SANDBOX and (problem := url_problem(settings.CONSOLE_API_URL)):
        found.append(Error(f"CONSOLE_API_URL {problem}.", id="console.E001"))
    for name in ("CONSOLE_API_KEY", "CONSOLE_WORKSPACE_ID"):
        if not all("!" <= char <= "~" for char in getattr(settings, name)):
            found.append(Error(f"{name} holds a space or a character that is not ASCII.", id="console.E002"))
    return found
