import re

import pytest

from console.mirror import scrub
from console.models import AuditEvent, Session
from console.sandbox import Fault
from tests.sessions.helpers import look_further
from tests.support import files_holding, submit, synced, text_of
from tests.writers import ago

HOSTILE = '<img src=x hx-get="/stores/">'


def diffs(client, page):
    """What each of the page's lazy parts loads."""
    urls = re.findall(r'hx-get="(/sessions/[^"]+)"', page.content.decode())
    return [text_of(client.get(url, headers={"HX-Request": "true"})) for url in urls]


def test_the_page_describes_the_session_and_loads_each_write_as_a_diff(viewer, session, agent, other):
    other.put("/a.md", "earlier words\n")
    agent.put("/a.md", "later words\n")
    agent.rename("/a.md", "/b.md")
    agent.delete("/b.md")
    synced()
    page = viewer.get(f"/sessions/{session}/")
    for expected in ("Ticket 1", "Idle", "Support agent", "Read and write", "/mnt/memory/support-desk"):
        assert expected in text_of(page)
    assert "words" not in text_of(page)
    assert "Undo this session" not in text_of(page)
    deleted, renamed, edited = diffs(viewer, page)
    assert ("Deleted" in deleted, "later words" in deleted) == (True, True)
    assert "Renamed +0−0 Path changed from /a.md to /b.md" in renamed
    assert ("earlier words" in edited, "later words" in edited) == (True, True)
    assert AuditEvent.objects.filter(action="view", version_id__startswith="memver").count() == 3


def test_text_redacted_or_expired_elsewhere_is_not_shown(viewer, workspace, store, session, agent, other):
    other.put("/a", "oldest\n")
    expired = other.put("/a", "expired\n")
    agent.put("/a", "first\n")
    redacted = agent.put("/b", "hunter2secret\n")
    agent.put("/b", "second\n")
    synced()
    workspace.redact(store, redacted)
    workspace.expire([expired])
    second, secret, first = diffs(viewer, viewer.get(f"/sessions/{session}/"))
    assert ("whole text" in second, "hunter2" in second, "was redacted" in secret) == (True, False, True)
    assert ("whole text" in first, "oldest" in first) == (True, False)
    scrub.run()
    assert files_holding("hunter2secret") == []


def test_with_the_api_down_only_current_text_shows(viewer, sandbox, session, agent):
    agent.put("/a", "old text\n")
    agent.put("/a", "current text\n")
    synced()
    viewer.get(f"/sessions/{session}/")
    sandbox.faults.append(Fault(status=500, times=None))
    page = viewer.get(f"/sessions/{session}/")
    assert ("Ticket 1" in text_of(page), "what the console saw earlier" in text_of(page)) == (True, True)
    current, old = diffs(viewer, page)
    assert ("current text" in current, "old text" in current + old) == (True, False)
    for path in ("/sessions/", f"/sessions/{session}/readers/"):
        assert "may be incomplete" in text_of(viewer.get(path))


def test_a_deleted_session_still_has_a_page_in_pages(editor, workspace, session, agent):
    for number in range(21):
        agent.put(f"/note-{number:02}", "text")
    workspace.delete_session(session)
    synced()
    first = text_of(editor.get(f"/sessions/{session}/"))
    for expected in ("no longer has this session", "21 changes", "/note-20", "Undo this session"):
        assert expected in first
    assert re.findall(r"/note-\d+", text_of(editor.get(f"/sessions/{session}/?page=2"))) == ["/note-00"]


def test_an_unknown_session_is_not_found_and_leaves_no_row(viewer):
    assert viewer.get("/sessions/sesn_mistyped/").status_code == 404
    assert not Session.objects.exists()


def test_the_lists_are_fresh_filtered_and_narrowed_to_a_store(viewer, workspace, store, agent):
    agent.put("/a", "text")
    synced()
    workspace.create_session("Reader", [store], access="read_only", status="running", at=ago(days=90))
    workspace.create_session("Unrelated")

    def titles(path):
        return re.findall("Ticket 1|Reader|Unrelated", text_of(viewer.get(path)))

    assert titles(f"/stores/{store}/sessions/") == ["Ticket 1", "Reader"]
    assert "Running Read only No changes" in text_of(viewer.get(f"/stores/{store}/sessions/"))
    assert titles("/sessions/") == ["Unrelated", "Ticket 1", "Reader"]
    assert titles("/sessions/?status=running") == ["Reader"]
    assert titles("/sessions/?wrote=on") == ["Ticket 1"]
    assert titles(f"/sessions/?agent={Session.objects.get(title='Ticket 1').agent_id}") == ["Ticket 1"]
    assert titles("/sessions/?status=%00x&page=x") == []


def test_markup_from_the_api_stays_text(viewer, workspace):
    store = workspace.create_store(HOSTILE)["id"]
    session = workspace.create_session(HOSTILE, [store], HOSTILE)["id"]
    version = workspace.create_memory(store, "/<img src=x>", HOSTILE, session)["memory_version_id"]
    synced()
    here = f"/sessions/{session}/"
    for path in ("/sessions/", here, f"{here}versions/{version}/", f"/stores/{store}/sessions/"):
        page = viewer.get(path)
        assert (b"<img" in page.content, HOSTILE in text_of(page)) == (False, True)


def test_a_session_deleted_since_it_was_seen_is_listed_as_deleted(viewer, sandbox, workspace, store, session):
    workspace.create_session("Stays", [store])
    viewer.get("/sessions/")
    workspace.delete_session(session)
    listed = text_of(viewer.get("/sessions/"))
    assert (listed.count("Deleted"), listed.count("Idle No changes")) == (1, 1)
    sandbox.calls.clear()
    viewer.get("/sessions/")
    assert len(sandbox.calls) == 1


def test_an_undone_session_says_so_and_a_previewed_one_does_not(editor, session, agent):
    agent.put("/a", "text")
    synced()
    preview = editor.post(f"/sessions/{session}/undo/", follow=True)
    assert "Undone" not in text_of(editor.get("/sessions/"))
    submit(editor, preview, do="apply")
    assert "Idle Undone" in text_of(editor.get("/sessions/"))
    assert "This session was undone" in text_of(editor.get(f"/sessions/{session}/"))


@pytest.fixture
def many_sessions(workspace, store):
    """One that wrote and has ended, behind more than a page of others."""
    ended = workspace.create_session("Ended", [store], status="terminated", at=ago(days=90))["id"]
    workspace.create_memory(store, "/a.md", "text", ended)
    with workspace.bulk():
        for minutes in range(110):
            workspace.create_session("Finished", [store], at=ago(days=40, minutes=minutes))
    synced()


@pytest.mark.parametrize("path", ["/sessions/", "/stores/{store}/sessions/"])
def test_a_filtered_list_reads_on_until_it_is_whole(viewer, store, many_sessions, path):
    url = path.format(store=store) + "?wrote=on"
    assert "Still looking" not in text_of(viewer.get(path.format(store=store)))
    first = viewer.get(url)
    assert re.findall("Ended|No session matches|Still looking", text_of(first)) == ["Still looking"]
    assert f'hx-post="{url}"' in first.content.decode()
    assert re.findall("Ended|Finished|Still looking", text_of(look_further(viewer, url, first))) == ["Ended"]


def test_a_status_is_looked_for_in_one_call(viewer, sandbox, many_sessions):
    viewer.get("/sessions/")
    sandbox.calls.clear()
    found = text_of(viewer.get("/sessions/?status=terminated"))
    assert re.findall("Ended|Finished|Still looking", found) == ["Ended"]
    assert len(sandbox.calls) == 1


def test_a_session_that_has_stopped_is_not_listed_as_running(viewer, workspace, session):
    synced()
    workspace.set_session_status(session, "running")
    assert "Ticket 1" in text_of(viewer.get("/sessions/?status=running"))
    workspace.set_session_status(session, "idle")
    assert "No session matches" in text_of(viewer.get("/sessions/?status=running"))
