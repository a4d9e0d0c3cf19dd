import pytest

from console.sandbox import Fault
from tests.forms import fields_of
from tests.support import contents, history_of, submit, synced, text_of, url_of, writes


@pytest.fixture
def memory(workspace, store):
    made = workspace.create_memory(store, "/notes/a.md", "one\n")
    synced()
    return made


def create(client, store, **fields):
    return client.post(f"/stores/{store}/memories/new/", {"content": "my draft", **fields}, follow=True)


@pytest.mark.parametrize("typed", ["caf\u00e9.md", "/cafe\u0301.md", "  /caf\u00e9.md "])
def test_a_path_just_works_as_people_type_it(editor, workspace, store, typed):
    page = create(editor, store, path=typed, content="a\r\nb")
    assert contents(workspace, store) == {"/caf\u00e9.md": "a\nb"}
    assert "editor-person, in this console" in text_of(page)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("", "Give the memory a path"),
        ("/a/../b", "“..”"),
        ("/a//b", "two slashes"),
        ("/a/", "file name"),
        ("/a\u200b", "U+200B"),
        ("/a\0", "U+0000"),
        ("/" + "é" * 512, "1,025 bytes"),
        ("/a" * 21, "21 levels"),
        ("/notes/a.md", "Another memory has this path"),
        ("/notes", "Another memory has this path"),
    ],
)
def test_a_bad_path_names_the_cause_and_keeps_the_text(editor, store, memory, path, cause):
    page = create(editor, store, path=path)
    assert cause in text_of(page)
    assert fields_of(page)["content"] == ["my draft"]


def test_the_limit_is_102400_bytes(editor, workspace, store, memory):
    form = editor.get(url_of(memory, "edit/"))
    page = submit(editor, form, content="é" * 51_200 + "x")
    assert "102,401 bytes" in text_of(page)
    assert fields_of(page)["content"] == ["é" * 51_200 + "x"]
    submit(editor, form, content="é" * 51_200)
    assert workspace.memory(store, memory["id"])["content_size_bytes"] == 102_400


@pytest.mark.parametrize("status", [400, 409])
def test_a_full_or_archived_store_says_so_with_either_status(
    editor, sandbox, workspace, store, memory, status
):
    sandbox.quirks.capacity, sandbox.quirks.refusal_status = 1, status
    assert "store is full" in text_of(create(editor, store, path="/b.md"))
    form = editor.get(url_of(memory, "edit/"))
    workspace.archive_store(store)
    page = submit(editor, form, content="my draft")
    assert "archived" in text_of(page)
    assert fields_of(page)["content"] == ["my draft"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 401}, "did not accept the key"),
        ({"status": 429, "retry_after": 40}, "rate limit"),
        ({"status": 429}, "spend"),
        ({"html": True}, "HTTP 502"),
        (None, "could not be reached"),
    ],
)
def test_an_api_fault_names_the_cause_and_keeps_the_text(editor, sandbox, store, memory, fault, cause):
    form = editor.get(url_of(memory, "edit/"))
    sandbox.faults.append(Fault(times=None, **fault)) if fault else sandbox.stop()
    for page in (submit(editor, form, content="my draft"), create(editor, store, path="/b.md")):
        assert cause in text_of(page) or "gave no usable answer" in text_of(page)
        assert fields_of(page)["content"] == ["my draft"]
    shown = text_of(editor.get(url_of(memory)))
    assert all(words in shown for words in (cause, "one", "the console's copy as of"))


@pytest.mark.parametrize("lag", [0, 30])
@pytest.mark.parametrize("fault", [{"drop": "after"}, {"drop": "before"}, {"status": 500, "apply": True}])
def test_a_lost_reply_ends_in_exactly_one_write(editor, sandbox, workspace, store, memory, fault, lag):
    sandbox.quirks.listing_lag = lag
    sandbox.faults.append(Fault("POST", **fault))
    assert "Saved" in text_of(submit(editor, editor.get(url_of(memory, "edit/")), content="two"))
    assert history_of(workspace, memory) == ["one\n", "two"]
    sandbox.faults.append(Fault("POST", **fault))
    assert create(editor, store, path="/b.md").redirect_chain
    sandbox.faults.append(Fault("DELETE", **fault))
    assert "was deleted" in text_of(submit(editor, editor.get(url_of(memory, "delete/"))))
    assert contents(workspace, store) == {"/b.md": "my draft"}


def test_changes_can_be_seen_before_saving(editor, sandbox, memory):
    page = submit(editor, editor.get(url_of(memory, "edit/")), content="one\r\ntwo\r\n", do="diff")
    assert "+1−0" in text_of(page)
    assert writes(sandbox) == []


def test_a_rename_shows_in_the_timeline(editor, memory):
    page = submit(editor, editor.get(url_of(memory, "edit/")), path="/b.md")
    assert "2 · Renamed Current from /notes/a.md" in text_of(page)


def test_an_expired_login_does_not_eat_a_draft(editor, workspace, store, memory):
    form = editor.get(url_of(memory, "edit/"))
    editor.logout()
    page = submit(editor, form, content="my draft")
    assert page.status_code == 401
    editor.force_login(editor.user, "django.contrib.auth.backends.ModelBackend")
    submit(editor, page)
    assert contents(workspace, store) == {"/notes/a.md": "my draft"}


def test_a_read_only_console_refuses_every_plan(admin, sandbox, settings, store, memory):
    settings.CONSOLE_READ_ONLY = True
    assert "read-only" in text_of(create(admin, store, path="/b.md"))
    assert "read-only" in text_of(admin.post(f"/stores/{store}/archive/"))
    assert writes(sandbox) == []
