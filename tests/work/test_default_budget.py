"""Work that outlasts a burst of the default budget, while an agent writes."""

import pytest

from console import worker
from console.models import Plan
from console.sandbox import Fault
from tests.redacting import redacted
from tests.support import command, contents, history_of, synced, write_versions

COUNT = 16
PHONE = "202-555-0143"


@pytest.fixture
def paced(settings, patient):
    def start():
        synced()
        settings.CONSOLE_READS_PER_MINUTE = 600
        settings.CONSOLE_WRITES_PER_MINUTE = 150

    return start


def late_in_the_run(sandbox, deed):
    """By then the burst is spent, and the other writes are waiting for their turns."""
    sandbox.faults.append(Fault("POST", skip=12, after=deed))


def test_a_redaction_leaves_no_version_and_keeps_the_agents_write(
    compliance, sandbox, workspace, store, agent, paced
):
    memory, _ = write_versions(workspace, store, "/a.md", *(f"{PHONE}\n{n}" for n in range(COUNT)))
    paced()
    late_in_the_run(sandbox, lambda: agent.put("/a.md", "theirs"))
    redacted(compliance, memory, content="clean")
    worker.once(worker.Phase.CHANGE)
    assert history_of(workspace, memory) == [None] * COUNT + ["clean", "theirs"]
    assert Plan.objects.filter(state=Plan.State.ENDED, unfinished=False).count() == 1


def test_a_replacement_keeps_what_an_agent_adds(sandbox, workspace, store, agent, paced):
    paths = [f"/{n}.md" for n in range(COUNT)]
    for path in paths:
        agent.put(path, "Price €49\n")
    paced()

    def add_a_line_everywhere():
        for path in paths:
            memory = workspace.memory_at(store, path)
            workspace.update_memory(store, memory["id"], content=f"{memory['content']}theirs\n")

    late_in_the_run(sandbox, add_a_line_everywhere)
    assert command("replace_text", "--apply", stdin="€49\n€59\n").code == 0
    assert contents(workspace, store) == dict.fromkeys(paths, "Price €59\ntheirs\n")


def test_an_import_spares_what_an_agent_renames(sandbox, workspace, store, agent, paced, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    for number in range(COUNT):
        agent.put(f"/{number}.md", "old")
        (folder / f"{number}.md").write_text("new")
    paced()
    kept = {}

    def rename_everything():
        for path in contents(workspace, store):
            agent.rename(path, f"/kept{path}")
        kept.update(contents(workspace, store))

    late_in_the_run(sandbox, rename_everything)
    assert command("import_store", store, folder, "--overwrite", "--apply").code == 1
    assert "old" in kept.values()
    assert contents(workspace, store) == kept
    assert Plan.objects.get().unfinished
