"""Counts, coverage and results claim no more than the console knows."""

import html
import json
import re

import pytest

from console.mirror import hooks, search, sync
from console.models import AuditEvent
from console.sandbox import Fault
from tests.search.helpers import paths
from tests.search.helpers import search as run
from tests.support import command, synced, text_of, write_versions
from tests.writers import ago

SECRET = "/patients/ida-lund-hiv.md"


def counted(client, page):
    """Follows the count as a browser does, until it has an answer."""
    url = f"{page.wsgi_request.path}count/"
    while True:
        answer = client.get(url)
        following = re.search(r'hx-get="([^"]+)"', answer.content.decode())
        if not following:
            return text_of(answer)
        url = html.unescape(following[1])


@pytest.mark.parametrize(
    ("symbol", "texts"),
    [
        ("$", ["It costs $5", "＄5", "%245", "\0 $5"]),
        ("%", ["5%", "5 &#37;"]),
        ("€", ["5 €", r"5 \u20ac"]),
        ("->", ["a -> b", "a –&gt; b"]),
        ("\u200b", ["no\u200bspace", "\u200b"]),
    ],
)
def test_a_symbol_is_found_behind_many_newer_memories(viewer, workspace, store, monkeypatch, symbol, texts):
    monkeypatch.setattr(search, "_REJECTIONS", 5)
    for number, text in enumerate([*texts, *["plain"] * 30]):
        workspace.create_memory(store, f"/{number}.md", text)
    synced()
    for options in ({}, {"history": "on"}):
        page = run(viewer, symbol, **options)
        assert sorted(paths(page)) == [f"/{number}.md" for number in range(len(texts))]
        assert counted(viewer, page) == f"{len(texts)} memories"


def test_a_count_goes_on_past_many_near_misses(viewer, workspace, store, monkeypatch):
    monkeypatch.setattr(search, "_REJECTIONS", 2)
    for number, text in enumerate(["Ann", *["planning"] * 30, "Ann"]):
        workspace.create_memory(store, f"/{number}.md", text)
    synced()
    assert counted(viewer, run(viewer, "ann", whole_words="on")) == "2 memories"


@pytest.mark.parametrize("fault", [{"status": 529}, {"drop": "before"}])
def test_one_stores_search_is_incomplete_while_the_api_is_down(viewer, sandbox, store, settings, fault):
    synced()
    settings.OUTAGE_AFTER_SECONDS = 0
    sandbox.faults.append(Fault(times=None, **fault))
    sync.run()
    said = text_of(run(viewer, "needle", store=store))
    assert "Incomplete" in said
    assert "Covers 1 of 1" not in said


def test_the_agent_filter_says_when_names_are_still_loading(viewer, workspace, session, agent):
    agent.put("/a.md", "needle")
    synced()
    assert "may miss some changes" in text_of(run(viewer, "needle", author="agent:any"))
    hooks.read_recent_sessions(0)
    assert "may miss some changes" not in text_of(run(viewer, "needle", author="agent:any"))


@pytest.fixture
def redacted_elsewhere(workspace, store):
    """A deleted memory, all of it redacted since the last sync."""
    memory = workspace.create_memory(store, SECRET, "diagnosis", at=ago(days=3))
    workspace.delete_memory(store, memory["id"], at=ago(days=2))
    workspace.create_memory(store, "/later.md", "text")
    synced()
    for version in workspace.versions(store, memory["id"]):
        workspace.redact(store, version["id"])


@pytest.mark.parametrize("words", ["patients", "diagnosis"])
def test_what_was_redacted_elsewhere_is_no_result(viewer, redacted_elsewhere, words):
    said = text_of(run(viewer, words, history="on"))
    assert "ida-lund" not in said
    assert "0 memories" in said
    assert "Nothing found" in said


def test_the_command_leaves_it_out_too(redacted_elsewhere):
    ran = command("search", "--history", stdin="diagnosis")
    assert (ran.code, ran.out) == (0, "")


def test_it_is_not_counted_on_a_later_page_either(viewer, workspace, store, redacted_elsewhere):
    for number in range(22):
        workspace.create_memory(store, f"/{number}.md", "diagnosis")
    synced()
    assert counted(viewer, run(viewer, "diagnosis", history="on")) == "22 memories"


def test_an_older_match_takes_the_place_of_a_redacted_one(viewer, workspace, store):
    _, ids = write_versions(workspace, store, "/a.md", "needle 1", "needle 2", "clean")
    synced()
    workspace.redact(store, ids[1])
    page = run(viewer, "needle", history="on").content.decode()
    assert ids[0] in page
    assert ids[1] not in page


def test_old_versions_are_withheld_while_the_api_cannot_confirm_them(viewer, sandbox, workspace, store):
    workspace.delete_memory(store, workspace.create_memory(store, SECRET, "needle")["id"])
    workspace.create_memory(store, "/current.md", "needle")
    synced()
    sandbox.faults.append(Fault(path="memory_versions/memver", status=500, times=None))
    page = run(viewer, "needle", history="on")
    assert paths(page) == ["/current.md"]
    assert "Earlier versions and deleted memories are left out" in text_of(page)
    assert counted(viewer, page) == "At least 1 memory"
    ran = command("search", "--history", "--json", stdin="needle")
    assert ran.code == 1
    assert [json.loads(line)["current"] for line in ran.out.splitlines()] == [True]


def test_current_text_is_searched_without_a_call(viewer, sandbox, workspace, store):
    write_versions(workspace, store, "/a.md", "needle 1", "needle 2")
    synced()
    sandbox.calls.clear()
    assert paths(run(viewer, "needle", history="on")) == ["/a.md"]
    assert sandbox.calls == []


def test_each_memory_in_the_results_is_in_the_audit_log(viewer, workspace, store):
    found = workspace.create_memory(store, "/a.md", "needle")
    workspace.create_memory(store, "/b.md", "hay")
    synced()
    run(viewer, "needle")
    rows = AuditEvent.objects.filter(action="shown").values_list("actor", "memory_id")
    assert list(rows) == [(viewer.user.actor, found["id"])]
