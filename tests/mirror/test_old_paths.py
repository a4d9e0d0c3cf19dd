from console.mirror import old_paths
from console.models import Memory, Version
from console.sandbox import Fault
from tests.support import command, synced
from tests.writers import Writer, ago

SECRET = "/patients/ida-lund-hiv.md"


def paths_of(rows):
    return [row.path for row in rows]


def newest_first():
    return list(Version.objects.select_related("memory").order_by("-created_at"))


def test_a_page_of_versions_is_checked_in_one_call(sandbox, workspace, store, agent):
    redacted = agent.put(SECRET, "a")
    agent.rename(SECRET, "/a.md")
    for number in range(48):
        agent.put("/b.md", str(number))
    synced()
    workspace.redact(store, redacted)
    sandbox.calls.clear()
    checked = old_paths.check_versions(newest_first())
    assert paths_of(checked.items) == ["/b.md"] * 48 + ["/a.md", None]
    assert checked.items[-1].redacted_at
    assert len(sandbox.calls) == 1
    assert Version.objects.get(id=redacted).path is None


def test_versions_far_apart_cost_a_call_each_at_most(sandbox, workspace, store, agent):
    first = agent.put("/a.md", "first")
    with workspace.bulk():
        ids = [agent.put("/a.md", str(number)) for number in range(250)]
    synced()
    sandbox.calls.clear()
    checked = old_paths.check_versions(Version.objects.filter(id__in=[first, *ids[-3:]]))
    assert paths_of(checked.items) == ["/a.md"] * 4
    assert len(sandbox.calls) == 2


def test_an_expired_version_is_left_out(workspace, agent):
    expired = agent.put("/a.md", "a", ago(days=40))
    agent.put("/a.md", "b")
    synced()
    workspace.expire([expired])
    assert len(old_paths.check_versions(newest_first()).items) == 1


def test_a_path_that_cannot_be_checked_is_withheld(sandbox, agent):
    agent.put(SECRET, "a")
    agent.rename(SECRET, "/a.md")
    synced()
    sandbox.faults.append(Fault(status=529, times=None))
    checked = old_paths.check_versions(newest_first())
    assert paths_of(checked.items) == ["/a.md", old_paths.UNCHECKED]
    assert checked.error


def test_deleted_memories_are_checked_in_one_call(sandbox, agent):
    for number in range(20):
        agent.put(f"/{number}.md", "a")
        agent.delete(f"/{number}.md")
    synced()
    sandbox.calls.clear()
    checked = old_paths.check_memories(Memory.objects.order_by("deleted_at"))
    assert paths_of(checked.items) == [f"/{number}.md" for number in range(20)]
    assert len(sandbox.calls) == 1


def test_a_deleted_memory_does_not_fall_back_on_another_redacted_path(workspace, store, agent):
    agent.put("/a.md", "a")
    agent.rename("/a.md", SECRET)
    agent.put(SECRET, "b")
    agent.delete(SECRET)
    synced()
    for version in workspace.versions(store)[:3]:
        workspace.redact(store, version["id"])
    assert paths_of(old_paths.check_memories(Memory.objects.all()).items) == ["/a.md"]


def test_a_versions_deleted_memory_shows_no_unchecked_path(workspace, store, agent):
    first = agent.put("/a.md", "a")
    agent.rename("/a.md", SECRET)
    agent.delete(SECRET)
    synced()
    [version] = old_paths.check_versions(Version.objects.filter(id=first).select_related("memory")).items
    assert version.memory.path == "/a.md"


def test_a_command_does_not_print_a_deleted_memorys_path_that_was_redacted_elsewhere(workspace):
    old = workspace.create_store("Old", at=ago(days=9))["id"]
    writer = Writer(workspace, old, None)
    for path in (SECRET, "/harmless.md"):
        writer.put(path, "a", at=ago(days=8))
        writer.put(path, "b", at=ago(days=7))
        writer.delete(path, at=ago(days=2))
    synced()
    for version in workspace.versions(old):
        if version["path"] == SECRET:
            workspace.redact(old, version["id"])
    ran = command("restore_store", old, "--to", ago(days=5).isoformat())
    assert "/harmless.md" in ran.out, ran
    assert SECRET not in ran.out
