import threading

import pytest

from console.models import AuditEvent, Plan, Step, Store
from console.plans import executor
from console.sandbox import Fault
from console.thread_pool import parallel
from tests.cleanup.helpers import apply, plan_of, preview, prose, write
from tests.support import command, contents, synced, text_of, writes

MIXED = [
    ("/a/old.md", "alone", 50),
    ("/a/old-copy.md", "twice", 60),
    ("/a/new.md", "fresh", 1),
    ("/A/old-copy.md", "twice", 70),
    ("/ab/1.md", "thrice", 3),
    ("/ab/2.md", "thrice", 2),
    ("/ab/3.md", "thrice", 1),
    ("/.keep", "", 1),
    ("/ab/.keep", "", 1),
]


def deleted(workspace, store):
    return {path for path, _, _ in MIXED} - set(contents(workspace, store))


@pytest.mark.parametrize(
    ("fields", "gone"),
    [
        ({"folder": "a/"}, {"/a/old.md", "/a/old-copy.md", "/a/new.md"}),
        ({"folder": "/"}, {path for path, _, _ in MIXED}),
        ({"older_than": 55}, {"/a/old-copy.md", "/A/old-copy.md"}),
        ({"duplicates": "exact"}, {"/A/old-copy.md", "/ab/1.md", "/ab/2.md"}),
        ({"duplicates": "exact", "older_than": 30}, {"/A/old-copy.md"}),
        ({"duplicates": "exact", "folder": "/a"}, {"/a/old-copy.md"}),
        ({"folder": "/a", "older_than": 55}, {"/a/old-copy.md"}),
    ],
)
def test_criteria_narrow_one_another(editor, sandbox, workspace, store, fields, gone):
    write(workspace, store, *MIXED)
    page = preview(editor, store, **fields)
    assert writes(sandbox) == []
    assert "Finished" in text_of(apply(editor, page))
    assert deleted(workspace, store) == gone


def test_one_group_can_be_pruned_alone(editor, workspace, store):
    made = write(workspace, store, *MIXED)
    page = preview(editor, store, duplicates="exact", group=made["/ab/3.md"]["id"])
    assert text_of(page).count("The copy that stays: /ab/3.md") == 2
    apply(editor, page)
    assert deleted(workspace, store) == {"/ab/1.md", "/ab/2.md"}


def test_a_near_duplicate_goes_only_if_it_is_like_one_that_stays(editor, workspace, store):
    write(
        workspace, store, ("/1", prose(0), 1), ("/2", prose(8), 2), ("/3", prose(16), 3), ("/4", prose(16), 4)
    )
    apply(editor, preview(editor, store, duplicates="near"))
    assert set(contents(workspace, store)) == {"/1", "/3"}


@pytest.mark.parametrize("change", [{"content": "edited"}, {"path": "/renamed.md"}])
def test_a_memory_that_changed_after_the_preview_is_skipped(editor, workspace, store, change):
    made = write(workspace, store, *MIXED)
    page = preview(editor, store, older_than=55)
    workspace.update_memory(store, made["/a/old-copy.md"]["id"], **change)
    assert "1 done, 1 skipped" in text_of(apply(editor, page))
    assert len(contents(workspace, store)) == len(MIXED) - 1


def test_copies_stay_when_their_keeper_has_gone(editor, workspace, store):
    made = write(workspace, store, *MIXED)
    page = preview(editor, store, duplicates="exact", folder="/ab")
    workspace.delete_memory(store, made["/ab/3.md"]["id"])
    assert "0 done, 2 skipped" in text_of(apply(editor, page))
    assert deleted(workspace, store) == {"/ab/3.md"}


def test_two_prunes_at_once_with_different_keepers_leave_a_copy(editor, sandbox, workspace, store):
    write(workspace, store, ("/a/x", "same", 1), ("/b/x", "same", 2))
    plans = [plan_of(preview(editor, store, duplicates="exact", folder=folder)) for folder in ("/a", "/b")]
    # Both plans read their keeper, and then their own memory, in step.
    together = threading.Barrier(2, timeout=20)
    sandbox.faults.append(Fault(method="GET", path=r"/memories/mem_", hook=together.wait, times=4))
    parallel(lambda plan: executor.approve(plan, by=editor.user.actor), plans)
    assert "same" in contents(workspace, store).values()
    assert Step.objects.filter(code="keeper").exists()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Choose which memories"),
        ({"folder": "  "}, "Choose which memories"),
        ({"folder": "/missing"}, "no such folder"),
        ({"folder": "/a\0"}, "Null characters"),
        ({"older_than": -1}, "greater than or equal to 0"),
        ({"older_than": 10**12}, "less than or equal to 36500"),
        ({"older_than": 400}, "No memory meets"),
        ({"duplicates": "some"}, "Select a valid choice"),
        ({"folder": "/a", "action": "move"}, "Name the folder"),
        ({"folder": "/a", "action": "move", "to": "/x/../y"}, "cannot have"),
        ({"folder": "/a", "to": "/archive"}, "but chose Delete"),
    ],
)
def test_bad_choices_are_explained_and_plan_nothing(editor, workspace, store, fields, message):
    write(workspace, store, *MIXED[:2])
    assert message in text_of(preview(editor, store, **fields))
    assert not Plan.objects.exists()


def test_a_viewer_and_a_read_only_console_cannot_prune(viewer, editor, workspace, store, settings):
    write(workspace, store, *MIXED)
    assert preview(viewer, store, folder="/").status_code == 403
    settings.CONSOLE_READ_ONLY = True
    assert "read-only" in text_of(preview(editor, store, folder="/"))
    assert not Plan.objects.exists()


def test_the_preview_says_what_it_could_not_see_or_undo(editor, workspace, store):
    write(workspace, store, *MIXED)
    workspace.archive_store(store)
    synced()
    Store.objects.update(history_synced=False)
    page = text_of(preview(editor, store, older_than=55))
    assert "Incomplete" in page and "Undo cannot bring back 2 of these" in page
    assert "last written, not last used" in page


def test_a_search_prunes_current_matches_in_every_store(editor, viewer, workspace, store):
    other = workspace.create_store("Other")["id"]
    made = write(workspace, store, ("/hit", "Zanzibar", 1), ("/was", "Zanzibar once", 2), ("/miss", "x", 1))
    workspace.update_memory(store, made["/was"]["id"], content="no longer")
    write(workspace, other, ("/zanzibar.md", "by its path", 1))
    url = editor.post("/search/", {"q": "zanzibar", "history": "on"}).url + "prune/"
    assert "match zanzibar now" in text_of(editor.get(url))
    apply(editor, editor.post(url, {"action": "prune"}, follow=True))
    assert (set(contents(workspace, store)), contents(workspace, other)) == ({"/was", "/miss"}, {})
    assert "Deleted 1 memory" in text_of(editor.get(f"/stores/{other}/prunes/"))
    kept = [list(model.objects.values()) for model in (Plan, Step, AuditEvent)]
    assert "zanzibar" not in str(kept).lower()
    theirs = viewer.post("/search/", {"q": "x"}).url + "prune/"
    assert "expired, or is someone else's" in text_of(editor.post(theirs, {"action": "prune"}, follow=True))


def test_the_command_previews_then_prunes_exact_copies_only(sandbox, workspace, store):
    write(workspace, store, *MIXED, ("/near-1", prose(0), 80), ("/near-2", prose(1), 80))
    ran = command("prune", store, "--duplicates", "--older-than", 30)
    assert (ran.code, ran.out.split()[-1], writes(sandbox)) == (0, "/A/old-copy.md", [])
    assert "last written, not last used" in ran.err
    assert command("prune", store, "--duplicates", "--apply").code == 0
    assert len(contents(workspace, store)) == len(MIXED) + 2 - 3
    again = command("prune", store, "--duplicates", "--apply")
    assert (again.code, again.out) == (0, "")


@pytest.mark.parametrize("options", [[], ["--older-than", "-1"], ["--older-than", 10**12]])
def test_the_command_needs_a_sound_criterion(sandbox, store, options):
    assert command("prune", store, "--apply", *options).code == 2
    assert sandbox.calls == []


def test_the_command_fails_without_deleting_if_the_store_cannot_be_read(sandbox, workspace, store):
    write(workspace, store, *MIXED)
    sandbox.faults.append(Fault(path="memory_versions", status=403, times=None))
    assert command("prune", store, "--duplicates", "--apply").code == 1
    assert writes(sandbox) == []


def test_a_cancelled_plan_cannot_be_applied_by_retrying_it(sandbox, editor, workspace, store):
    write(workspace, store, *MIXED)
    url = plan_of(preview(editor, store, folder="/")).get_absolute_url()
    editor.post(url, {"do": "cancel"})
    assert "can be tried again" in text_of(editor.post(url, {"do": "retry"}))
    assert writes(sandbox) == []
