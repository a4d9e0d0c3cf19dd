"""The sessions that may have read what one wrote, on a store with more of them than a request reads."""

import re

import pytest

from console.sandbox import Fault
from tests.sessions.helpers import look_further
from tests.support import synced, text_of
from tests.writers import ago


@pytest.fixture
def url(session, agent):
    agent.put("/a", "text")
    synced()
    return f"/sessions/{session}/readers/"


def add_sessions(workspace, store, count, title, at=None):
    with workspace.bulk():
        for number in range(count):
            workspace.create_session(f"{title} {number}", [store], at=at)


def test_a_busy_store_gives_a_whole_first_page_in_one_call(viewer, sandbox, workspace, store, url):
    add_sessions(workspace, store, 510, "Reader")
    sandbox.calls.clear()
    first = text_of(viewer.get(url))
    assert len(sandbox.calls) == 1
    assert re.findall(r"Reader (\d+)", first) == [str(number) for number in range(509, 459, -1)]
    assert "Incomplete" not in first
    assert "Still looking" not in first

    last = text_of(look_further(viewer, url, viewer.get(url, {"page": 11})))
    assert re.findall(r"Reader (\d+)", last) == [str(number) for number in range(9, -1, -1)]
    assert "Still looking" not in last


def test_an_old_session_that_resumed_is_found_behind_hundreds_that_did_not(
    viewer, sandbox, workspace, store, url
):
    resumed = workspace.create_session("Resumed", [store], at=ago(days=90))["id"]
    workspace.set_session_status(resumed, "running")
    workspace.set_session_status(resumed, "idle")
    for days in range(40, 47):
        add_sessions(workspace, store, 100, "Finished", at=ago(days=days))
    page = viewer.get(url)
    for _ in range(2):
        assert "Still looking" in text_of(page)
        assert "No other session" not in text_of(page)
        sandbox.calls.clear()
        page = look_further(viewer, url, page)
        assert len(sandbox.calls) <= 5
    assert re.findall("Resumed|Finished|Still looking", text_of(page)) == ["Resumed"]


def test_the_search_ends_though_every_session_has_the_same_start(viewer, workspace, store, url):
    add_sessions(workspace, store, 510, "Finished", at=ago(days=40))
    page = look_further(viewer, url, viewer.get(url))
    assert "No other session" in text_of(page)


def test_a_failure_further_on_is_not_taken_for_the_end(viewer, sandbox, workspace, store, url):
    add_sessions(workspace, store, 101, "Finished", at=ago(days=40))
    page = viewer.get(url)
    sandbox.faults.append(Fault(status=403, times=None))
    said = text_of(look_further(viewer, url, page))
    assert "may be incomplete" in said
    assert "No other session" not in said
