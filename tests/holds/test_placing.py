import pytest

from console.holds import coverage, placing
from console.models import AuditEvent, Hold
from console.plans.draft import Invalid
from console.sandbox import Fault
from tests.holds.helpers import hold
from tests.support import command, synced, text_of, url_of, writes


def audited(action):
    return list(AuditEvent.objects.filter(action=action).values_list("actor", "store_id", "reference"))


def test_compliance_places_and_releases_a_hold_and_both_are_audited(compliance, sandbox, store):
    synced()
    page = compliance.post("/holds/new/", {"reference": " LIT-7 ", "store": store}, follow=True)
    assert "In force" in text_of(page) and "Support desk" in text_of(page)
    assert coverage.current().on(store) == ["LIT-7"]
    for _ in range(2):
        page = compliance.post(f"{Hold.objects.get().get_absolute_url()}release/", follow=True)
    assert "Released" in text_of(page)
    assert coverage.current().on(store) == []
    assert audited("place_hold") == audited("release_hold") == [(compliance.user.actor, store, "LIT-7")]
    assert writes(sandbox) == []


def test_memories_are_given_as_links_or_ids(compliance, workspace, store):
    first, second, third = (workspace.create_memory(store, f"/{name}.md", name) for name in "abc")
    synced()
    typed = f"https://console.example.com{url_of(first)}?tab=source\r\n\r\n {second['id']}, {first['id']}"
    compliance.post("/holds/new/", {"reference": "LIT-7", "memories": typed})
    held = coverage.current()
    assert [held.on(store, each["id"]) for each in (first, second, third)] == [["LIT-7"], ["LIT-7"], []]
    assert (held.on(store), held.within(store)) == ([], ["LIT-7"])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Choose at least one"),
        ({"store": "memstore_typo"}, "could not be found"),
        ({"memories": "mem_typo"}, "could not be found"),
        ({"memories": "/notes/a.md"}, "Line 1 is neither"),
    ],
)
def test_a_hold_that_would_protect_nothing_is_refused_and_the_form_is_kept(compliance, fields, message):
    page = compliance.post("/holds/new/", {"reference": "LIT-7", **fields})
    assert message in text_of(page) and b'value="LIT-7"' in page.content
    assert not Hold.objects.exists()


def test_the_same_reference_adds_to_its_hold(workspace, store):
    second = workspace.create_store("Sales")["id"]
    assert hold(store) == hold(second, reference="lit-7") == hold(store)
    assert Hold.objects.get().places.count() == len(audited("place_hold")) == 2


def test_an_editor_can_neither_place_nor_release(editor, store):
    with pytest.raises(Invalid, match="compliance"):
        placing.place("LIT-7", [placing.Place(store)], by=editor.user.actor)
    with pytest.raises(Invalid, match="compliance"):
        placing.release(hold(store), by=editor.user.actor)
    assert coverage.current().on(store) == ["LIT-7"]


def test_the_command_only_previews_until_it_is_told_to_apply(workspace, store):
    second = workspace.create_store("Sales")["id"]
    place = ("hold", "--reference", "LIT-7", "--store", store, second)
    assert (command(*place).code, Hold.objects.count()) == (0, 0)
    assert command(*place, "--apply").out.splitlines() == [f"held  {store}", f"held  {second}"]
    release = ("hold", "--reference", "LIT-7", "--release")
    assert (command(*release).code, coverage.current().on(second)) == (0, ["LIT-7"])
    assert (command(*release, "--apply").code, coverage.current().on(second)) == (0, [])
    assert command(*release, "--apply").code == 2


def test_the_command_holds_a_memory_that_was_not_synced_yet(workspace, store):
    memory = workspace.create_memory(store, "/a.md", "a")
    assert command("hold", "--reference", "LIT-7", "--memory", memory["id"], "--apply").code == 0
    assert coverage.current().on(store, memory["id"]) == ["LIT-7"]


@pytest.mark.parametrize("flags", [[], ["--store", "memstore_typo"], ["--release", "--store", "memstore_1"]])
def test_bad_usage_places_nothing(store, flags):
    assert command("hold", "--reference", "LIT-7", "--apply", *flags).code == 2
    assert not Hold.objects.exists()


def test_a_hold_is_in_force_although_the_api_is_down(sandbox, store):
    synced()
    sandbox.faults.append(Fault("GET", status=500, times=None))
    assert command("hold", "--reference", "LIT-7", "--store", store, "--apply").code == 1
    assert coverage.current().on(store) == ["LIT-7"]
