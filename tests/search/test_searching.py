import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.mirror import candidates, hooks, prefilter
from console.models import ContentIndex, SavedSearch, Text
from tests.search.helpers import paths, search
from tests.support import command, synced, text_of, url_of, write_versions


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("refund days", ["/policy.md"]),
        ("policy REFUND", ["/policy.md"]),
        ('"refund days"', []),
        ('"30 days"', ["/policy.md"]),
        ("100%", ["/percent.md"]),
        ("a_b", ["/percent.md"]),
        ("%", ["/percent.md"]),
        ("it's", ["/percent.md"]),
        ("客户", ["/cjk.md"]),
        ("qx", ["/cjk.md"]),
        ("jose", ["/José.md"]),
        ("nul\0", []),
    ],
)
def test_ordinary_input_finds_what_it_means(viewer, workspace, store, either_way, query, found):
    texts = {
        "/policy.md": "Refunds: 30 days, 100 max, axb",
        "/percent.md": "it's 100% a_b",
        "/cjk.md": "老客户 qx",
    }
    for path, text in (texts | {"/José.md": ""}).items():
        workspace.create_memory(store, path, text)
    synced()
    assert paths(search(viewer, query)) == found


def test_each_text_is_in_one_half_of_a_divided_scan(viewer, monkeypatch):
    """Ids carry on from earlier tests, so texts that a sync keeps may all fall in the upper half."""
    monkeypatch.setattr(prefilter, "_WORTH_HALVING", 0)
    ids = list(range(1, 10))
    for text_id in ids:
        Text.objects.create(id=text_id, key=str(text_id), is_path=False, content="refund")
        ContentIndex.objects.create(text_id=text_id, form="refund")
    lower, upper = (
        sorted(ContentIndex.objects.filter(share).values_list("text_id", flat=True))
        for share in candidates._shares(candidates.Query("refund", history=True))
    )
    assert lower and upper and lower + upper == ids


def test_options_narrow_the_search(viewer, workspace, store, either_way):
    then = timezone.now() - timedelta(days=9)
    archived = workspace.create_store("Old desk")["id"]
    session = workspace.create_session(stores=[store])["id"]
    workspace.create_memory(archived, "/archived.md", "banner", at=then)
    workspace.archive_store(archived)
    write_versions(workspace, store, "/earlier.md", "ann", "nobody")
    workspace.delete_memory(store, workspace.create_memory(store, "/deleted.md", "ann")["id"])
    workspace.create_memory(store, "/agent.md", "ann", by=session)
    synced()
    assert paths(search(viewer, "ann")) == ["/agent.md", "/archived.md"]
    assert paths(search(viewer, "ann", history="on")) == [
        "/agent.md",
        "/deleted.md",
        "/earlier.md",
        "/archived.md",
    ]
    for option in (
        {"whole_words": "on"},
        {"store": store},
        {"author": "session_actor"},
        {"since": then.date() + timedelta(2)},
    ):
        assert paths(search(viewer, "ann", **option)) == ["/agent.md"]
    assert "Covers 2 of 2 stores (1 archived)" in text_of(search(viewer, "ann"))


def test_each_memory_comes_once_across_pages(viewer, workspace, store, either_way):
    made = [workspace.create_memory(store, f"/{n}.md", "needle") for n in range(45)]
    for memory in made:
        workspace.update_memory(store, memory["id"], content=f"needle {memory['id']}")
    synced()
    page, seen = search(viewer, "needle", history="on"), []
    assert text_of(viewer.get(f"{page.wsgi_request.path}count/")) == "45 memories"
    while page:
        seen += paths(page)
        more = re.search(r'href="([^"]+after=[^"]+)"', page.content.decode())
        page = more and viewer.get(more[1])
    assert seen == [f"/{n}.md" for n in reversed(range(45))]


def test_a_result_says_where_the_text_first_appeared_and_who_wrote_it(viewer, workspace, store):
    session = workspace.create_session(agent_name="Sales agent", stores=[store])["id"]
    memory, _ = write_versions(workspace, store, "/a.md", "nothing")
    first = workspace.update_memory(store, memory["id"], content="the needle", by=session)
    workspace.update_memory(store, memory["id"], content="still the needle")
    synced()
    hooks.read_recent_sessions(0)
    page = search(viewer, "needle")
    assert re.search(f'First seen in <a href="[^"]+{first["memory_version_id"]}/', page.content.decode())
    assert "by Sales agent" in text_of(page)
    assert re.search("<mark[^>]*>needle</mark>", page.content.decode())


def test_an_old_snippet_loads_only_after_a_live_check(viewer, workspace, store):
    _, ids = write_versions(workspace, store, "/a.md", "needle in hay", "clean")
    synced()
    page = search(viewer, "needle", history="on")
    assert "in hay" not in text_of(page)
    url = f"{page.wsgi_request.path}versions/{ids[0]}/"
    assert "needle in hay" in text_of(viewer.get(url))
    workspace.redact(store, ids[0])
    assert "hay" not in text_of(viewer.get(url))


def test_store_details_are_searched(viewer, workspace):
    workspace.create_store("Plain", "About Zoë", {"owner": "red team"})
    synced()
    assert "Store Plain" in text_of(search(viewer, "zoe red"))


def test_pasting_an_id_jumps_to_it(viewer, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "x")
    synced()
    places = {
        store: f"/stores/{store}/",
        f" `{memory['id']}` ": url_of(memory),
        ids[0]: url_of(memory, f"versions/{ids[0]}/"),
    }
    for pasted, url in (places | {"sesn_01abc": "/sessions/sesn_01abc/"}).items():
        assert viewer.post("/search/", {"q": pasted})["Location"] == url


def test_a_search_is_its_owners_and_expires(viewer, editor):
    url = viewer.post("/search/", {"q": "needle"})["Location"]
    assert b"needle" in viewer.get(url).content
    assert b"needle" not in editor.get(url).content
    SavedSearch.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert "expired" in text_of(viewer.get(url))
    worker.once(worker.Phase.TIDY)
    assert not SavedSearch.objects.exists()


def test_the_command_catches_up_and_prints_json_lines(workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "needle 1", "needle 2")
    ran = command("search", "--history", "--json", stdin="\ufeffNeedle\r\n")
    common = {"store_id": store, "memory_id": memory["id"]}
    assert [json.loads(line) for line in ran.out.splitlines()] == [
        common | {"version_id": ids[1], "current": True},
        common | {"version_id": ids[0], "current": False},
    ]
    assert "127.0.0.1" in ran.err
    assert command("search", stdin="").code == 2
    assert "not UTF-8" in command("search", stdin="needle".encode("utf-16")).err
