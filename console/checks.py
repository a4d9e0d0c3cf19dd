"""Bad settings, reported as Django system checks."""

import ipaddress
from difflib import get_close_matches

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning

from console.api.transport import url_problem


def api_settings(**_: object) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    problem = not settings.CONSOLE_SANDBOX and url_problem(settings.CONSOLE_API_URL)
    if problem:
        found.append(Error(f"CONSOLE_API_URL {problem}.", id="console.E001"))
    for name in ("CONSOLE_API_KEY", "CONSOLE_WORKSPACE_ID"):
        if not all("!" <= char <= "~" for char in getattr(settings, name)):
            found.append(Error(f"{name} holds a space or a character that is not ASCII.", id="console.E002"))
    return found


def proxy_settings(**_: object) -> list[CheckMessage]:
    proxy = settings.CONSOLE_TRUSTED_PROXY
    if not proxy:
        return []
    if not settings.CONSOLE_PUBLIC_URL:
        return [Error("CONSOLE_TRUSTED_PROXY needs CONSOLE_PUBLIC_URL.", id="console.E003")]
    try:
        if proxy != "*":
            ipaddress.ip_address(proxy)
    except ValueError:
        return [Error("CONSOLE_TRUSTED_PROXY must be one IP address, or *.", id="console.E004")]
    return []


def misspelt_names(**_: object) -> list[CheckMessage]:
    """A misspelt CONSOLE_API_KEY or CONSOLE_READ_ONLY would otherwise be ignored in silence."""
    found: list[CheckMessage] = []
    for name in sorted(settings.NAMES_GIVEN - settings.NAMES_KNOWN):
        if not name.upper().startswith("CONSOLE"):
            continue
        for meant in get_close_matches(name.upper(), settings.NAMES_KNOWN, n=1, cutoff=0.85):
            message = f"{name} is not a setting, and is ignored. Did you mean {meant}?"
            found.append(Warning(message, id="console.W001"))
    return found
