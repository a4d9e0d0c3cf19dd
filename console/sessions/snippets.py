"""The request that creates a session, as code to paste. The key is read from the environment."""

import json
import shlex
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings

from console.api import limits
from console.api.records import Json
from console.text.visible import hidden_runs

_KEY = "CONSOLE_API_KEY"


def python(request: Json) -> str:
    client = [f"api_key=os.environ[{_KEY!r}]", f"base_url={_base_url()!r}"]
    workspace = _workspace_header()
    if workspace:
        client.append(f"default_headers={workspace!r}")
    lines = [
        "import os\n\nimport anthropic\n",
        "client = anthropic.Anthropic(",
        *(f"    {argument}," for argument in client),
        ")\nsession = client.beta.sessions.create(",
        *(f"    {name}={value!r}," for name, value in request.items() if name != "resources"),
        "    resources=[",
    ]
    for resource in request["resources"]:
        lines.append("        {")
        lines += [f"            {name!r}: {value!r}," for name, value in resource.items()]
        lines.append("        },")
    return _spelled_out("\n".join([*lines, "    ],\n)\nprint(session.id)"]), ascii)


def curl(request: Json) -> str:
    headers = {
        "anthropic-version": limits.API_VERSION,
        "anthropic-beta": limits.AGENTS_BETA,
        **_workspace_header(),
        "content-type": "application/json",
    }
    arguments = [
        f"curl -sS {shlex.quote(f'{_base_url()}/v1/sessions')}",
        f'-H "Authorization: Bearer ${_KEY}"',
        *(f"-H {shlex.quote(f'{name}: {value}')}" for name, value in headers.items()),
        # The shell expands nothing under a quoted delimiter, and no line of JSON can equal it.
        "--data-binary @- <<'JSON'",
    ]
    body = _spelled_out(json.dumps(request, ensure_ascii=False, indent=2), json.dumps)
    return " \\\n  ".join(arguments) + f"\n{body}\nJSON"


def _base_url() -> str:
    url = urlsplit(settings.CONSOLE_API_URL)
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"


def _workspace_header() -> dict[str, str]:
    return {"anthropic-workspace-id": settings.CONSOLE_WORKSPACE_ID} if settings.CONSOLE_WORKSPACE_ID else {}


def _spelled_out(code: str, literal: Callable[[str], str]) -> str:
    """Hidden characters become escapes, so that what is pasted is what was read."""
    for start, end in reversed(list(hidden_runs(code))):
        code = code[:start] + literal(code[start:end])[1:-1] + code[end:]
    return code
