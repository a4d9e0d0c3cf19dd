import html
import os
import re
import subprocess
import sys

import pytest

from console.models import AuditEvent, Session
from console.sandbox import Fault
from tests.forms import fields_of
from tests.support import submit, synced, text_of, writes

HOSTILE = "It's \"$(touch ran)\" `touch ran` \\n '''\nJSON\n</pre><b>é\u202e\ufe0f\U000e0041 ${HOME}"


@pytest.fixture
def form(editor, workspace, store):
    workspace.create_agent("Helpdesk agent")
    workspace.create_environment("Default")
    synced()
    return editor.get(f"/sessions/new/?store={store}")


def test_a_store_is_attached_read_only_and_the_mount_path_is_the_apis(
    sandbox, editor, form, workspace, store
):
    done = submit(editor, form, do="start")
    [session] = workspace.sessions()
    assert [(r["memory_store_id"], r["access"]) for r in session["resources"]] == [(store, "read_only")]
    assert session["status"] == "idle" and [call.path for call in writes(sandbox)] == ["/v1/sessions"]
    assert "Read only /mnt/memory/support-desk" in text_of(done)
    assert AuditEvent.objects.get(action="create_session", outcome="done").target == session["id"]


def test_stores_are_added_and_removed_without_losing_what_was_typed(editor, form, workspace, store):
    second, third = (workspace.create_store(name)["id"] for name in ("Second", "Third"))
    synced()
    form = submit(editor, form, store=second, **{f"instructions-{store}": "One\r\nTwo"})
    form = submit(editor, form, store=third, **{f"access-{store}": "read_write"})
    form = submit(editor, form, remove=second)
    assert workspace.sessions() == []
    submit(editor, form, do="start")
    attached = [
        (r["memory_store_id"], r["access"], r["instructions"]) for r in workspace.sessions()[0]["resources"]
    ]
    assert attached == [(store, "read_write", "One\nTwo"), (third, "read_only", None)]


def test_an_agent_without_the_toolset_gets_a_warning_before_and_after(editor, form, workspace):
    warned = submit(editor, form, do="start", agent=workspace.create_agent("Chat", toolset=False)["id"])
    assert "cannot reach the stores" in text_of(warned) and workspace.sessions() == []
    assert "cannot reach the stores" in text_of(submit(editor, warned, do="start"))
    assert len(workspace.sessions()) == 1


def test_the_apis_limits_are_explained_before_anything_is_sent(sandbox, editor, form, workspace, store):
    nine = [workspace.create_store(f"Store {n}")["id"] for n in range(9)]
    workspace.archive_store(nine[0])
    synced()
    for changes, cause in (
        ({"attached": nine}, "between 1 and 8 stores"),
        ({"attached": None}, "between 1 and 8 stores"),
        ({"store": nine[0]}, "archived store cannot"),
        ({"agent": ""}, "Choose an agent and"),
        ({"title": "x" * 501}, "The title is 501 characters long"),
        ({f"instructions-{store}": "x" * 4097}, "the limit is 4,096"),
    ):
        assert cause in text_of(submit(editor, form, do="start", **changes))
    assert writes(sandbox) == []


def test_a_lost_reply_never_starts_a_second_session(sandbox, editor, form, workspace):
    sandbox.faults.append(Fault(method="POST", drop="after"))
    page = submit(editor, form, do="start", title="Mine")
    assert "not known whether" in text_of(page) and fields_of(page)["title"] == ["Mine"]
    assert len(workspace.sessions()) == 1


def test_both_snippets_repeat_the_request_exactly_and_hold_no_key(
    sandbox, editor, form, workspace, store, settings, tmp_path
):
    page = submit(editor, form, do="start", title='Bob\'s "run"', **{f"instructions-{store}": HOSTILE})
    settings.CONSOLE_WORKSPACE_ID = sandbox.quirks.required_workspace = workspace.id
    source = editor.get(page.wsgi_request.path).content.decode()
    assert settings.CONSOLE_API_KEY not in source and "\u202e" not in source and "<b>" not in source
    python, curl = map(html.unescape, re.findall(r"<pre[^>]*>(.*?)</pre>", source, re.DOTALL))

    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "CONSOLE_API_KEY": "made-up"}
    for command in ([sys.executable, "-c", python], ["sh", "-c", curl]):
        subprocess.run(command, env=environment, cwd=tmp_path, check=True, capture_output=True)

    made = [
        (s["title"], s["resources"][0]["access"], s["resources"][0]["instructions"])
        for s in workspace.sessions()
    ]
    assert made == [('Bob\'s "run"', "read_only", HOSTILE)] * 3
    assert not (tmp_path / "ran").exists()


def test_a_session_that_an_erasure_matched_is_not_shown_again(editor, form):
    path = submit(editor, form, do="start", title="Quillon").wsgi_request.path
    Session.objects.update(erased=True, title="")
    assert editor.get(path).url == path.removesuffix("attached/")


def test_viewers_and_a_read_only_console_start_nothing(sandbox, viewer, editor, form, settings):
    assert submit(viewer, form, do="start").status_code == 403
    settings.CONSOLE_READ_ONLY = True
    assert "read-only (CONSOLE_READ_ONLY)" in text_of(submit(editor, form, do="start"))
    assert writes(sandbox) == []
