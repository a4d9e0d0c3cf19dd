"""`OR`, and the command's `--show` and `--cached`."""

import json

import pytest

from console.mirror import scrub
from console.models import AuditEvent, SavedSearch, Store
from tests.forms import fields_of
from tests.search.helpers import paths, search
from tests.support import command, synced, text_of, write_versions
from tests.writers import ago

TEXTS = {"/a.md": "Ann Lee", "/b.md": "Bob Stone, $5", "/c.md": "Ann Stone in Portland OR", "/lee.md": "Bob"}


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ann lee OR bob stone", ["/a.md", "/b.md"]),
        ('"ann stone" OR "lee ann" OR bob lee', ["/c.md", "/lee.md"]),
        ("portland OR $", ["/b.md", "/c.md"]),
        ("portland OR", ["/c.md"]),
        ('"portland OR bob"', []),
        ("lee or stone", []),
    ],
)
def test_or_finds_either_side(viewer, workspace, store, query, found):
    for path, text in TEXTS.items():
        workspace.create_memory(store, path, text)
    synced()
    assert sorted(paths(search(viewer, query))) == found


def test_each_side_becomes_an_erasure_term(compliance, store):
    synced()
    assert fields_of(search(compliance, '"Ann Lee" OR Bob Stone'))["terms"] == ["Ann Lee\nBob Stone"]


def test_or_finds_stores_too(viewer, store):
    synced()
    assert "Store Support desk" in text_of(search(viewer, "sales OR support"))


def test_a_search_is_forgotten_when_one_side_is_redacted(viewer, workspace, store):
    _, ids = write_versions(workspace, store, "/a.md", "Ann and Bob", "Bob")
    synced()
    search(viewer, "Ann OR Bob")
    workspace.redact(store, ids[0])
    synced(full=True)
    scrub.run()
    assert not SavedSearch.objects.exists()


def test_show_adds_the_path_and_the_matching_lines(workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "old needle", "hay\r\nneedle \x1b[2J\r\nneedle 2")
    ran = command("search", "--history", "--show", stdin="needle")
    assert "\x1b" not in ran.out
    lines = ran.out.splitlines()
    assert lines[1].startswith("    2: needle ")
    assert lines[2] == "    3: needle 2"
    assert lines[3].endswith("/a.md  (old version)")
    assert lines[4] == "    1: old needle"
    assert AuditEvent.objects.get(action="shown").memory_id == memory["id"]

    row = json.loads(command("search", "--show", "--json", stdin="needle 2").out)
    assert row["path"] == "/a.md"
    assert row["lines"][1] == {"number": 3, "text": "needle 2"}


@pytest.mark.parametrize("arguments", [["search"], ["search", "--history", "--show"], ["scan"]])
def test_cached_makes_no_call_and_says_how_old_it_is(sandbox, workspace, store, arguments):
    known, _ = write_versions(workspace, store, "/a.md", "earlier ana@example.org", "ana@example.org")
    synced()
    Store.objects.update(caught_up_at=ago(hours=3))
    later = workspace.create_memory(store, "/b.md", "ana@example.org")
    sandbox.calls.clear()
    ran = command(*arguments, "--cached", stdin="ana@example.org")
    assert (ran.code, sandbox.calls) == (0, [])
    assert known["id"] in ran.out
    assert later["id"] not in ran.out
    assert "earlier" not in ran.out
    assert "3 hours old" in ran.err


def test_cached_is_incomplete_for_what_the_copy_lacks(workspace, store):
    assert command("search", "--cached", stdin="needle").code == 1
    synced()
    ran = command("search", "--cached", "--store", "memstore_unknown", stdin="needle")
    assert ran.code == 1
    assert "memstore_unknown" in ran.err
    Store.objects.update(history_synced=False)
    ran = command("search", "--cached", stdin="needle")
    assert ran.code == 1
    assert store in ran.err
