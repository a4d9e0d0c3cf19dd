"""Small helpers that tests share."""

import html
import io
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import connections

from console.mirror import sync
from console.text.matching import search_form
from tests import postgres
from tests.forms import fields_of
from tests.writers import ago

PASSWORD = "correct horse battery"
SYSTEM = "system:tests"
# Texts that browsers and form fields would alter.
AWKWARD = [
    "one\r\nMIDDLE\r\nthree\r\n",
    "one\nMIDDLE\r\nthree\rfour",
    "\n\nMIDDLE  \t\n  ",
    "\ufeffMIDDLE\n",
    "a\0b MIDDLE\n\0",
    "e\u0301 MIDDLE &amp; </textarea> \u2028\x85",
]


def synced(*, full=False):
    outcome = sync.run(full=full)
    assert outcome.complete, outcome


def write_versions(workspace, store, path, *texts, **options):
    """Makes a memory with one version per text. Returns it, and the versions' ids, oldest first."""
    memory = workspace.create_memory(store, path, texts[0], **options)
    ids = [memory["memory_version_id"]]
    for text in texts[1:]:
        memory = workspace.update_memory(store, memory["id"], content=text, **options)
        ids.append(memory["memory_version_id"])
    return memory, ids


def write_burst(workspace, store):
    """Over two pages of versions, all recent enough for a catch-up to list them again."""
    began = ago(seconds=5)
    with workspace.bulk():
        for number in range(210):
            at = began + timedelta(milliseconds=number)
            workspace.create_memory(store, f"/burst/{number}.md", "Nothing.", at=at)


def url_of(memory, rest=""):
    return f"/stores/{memory['memory_store_id']}/memories/{memory['id']}/{rest}"


def contents(workspace, store):
    return {memory["path"]: memory["content"] for memory in workspace.memories(store)}


def history_of(workspace, memory):
    """Each version's content, oldest first. A redacted or `deleted` version has None."""
    return [v["content"] for v in reversed(workspace.versions(memory["memory_store_id"], memory["id"]))]


def writes(sandbox):
    return [call for call in sandbox.calls if call.method != "GET"]


def text_of(response):
    """What a person reads on the page."""
    assert response.status_code < 500
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.content.decode())).split())


def submit(client, response, **changes):
    """Posts the page's form back with these fields changed, and follows redirects."""
    fields = {name: value for name, value in (fields_of(response) | changes).items() if value is not None}
    return client.post(response.wsgi_request.get_full_path(), fields, follow=True)


@dataclass
class Ran:
    code: int
    out: str
    err: str


def command(*args, stdin=""):
    out = io.StringIO()
    err = io.StringIO()
    real_stdin = sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    try:
        call_command(*map(str, args), stdout=out, stderr=err)
    except CommandError as error:
        return Ran(error.returncode, out.getvalue(), f"{err.getvalue()}{error}")
    finally:
        sys.stdin = real_stdin
    return Ran(0, out.getvalue(), err.getvalue())


def _database_files():
    for connection in connections.all():
        name = Path(connection.settings_dict["NAME"])
        yield from name.parent.glob(f"{name.name}*")


def files_holding(secret, folder=None):
    """The files that hold the secret as written or in search form: a folder's, or else the database's."""
    needles = (secret.encode(), search_form(secret).encode())
    if not folder and connections["default"].vendor == "postgresql":
        return postgres.files_holding(needles)
    files = Path(folder).rglob("*") if folder else set(_database_files())
    return sorted(f.name for f in files if f.is_file() and any(n in _read_apart(f) for n in needles))


def _read_apart(file):
    """In another process, as closing a file here would drop every lock that SQLite holds on it."""
    return subprocess.run(["cat", file], capture_output=True, check=False).stdout
