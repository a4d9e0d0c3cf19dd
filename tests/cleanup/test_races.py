"""An agent works on the store while it is pruned. No fact may lose its last copy."""

import random
import threading

import pytest

from console.models import Plan, Step
from console.sandbox import Fault
from tests.cleanup.helpers import apply, preview, undo, write
from tests.support import command, contents, submit, text_of, writes
from tests.writers import Writer

# Old enough for the API to expire them as they are deleted.
PAIR = [("/kept", "fact", 60), ("/spare", "fact", 61)]


def just_before_the_delete(sandbox, act):
    sandbox.faults.append(Fault(method="DELETE", hook=act))


@pytest.mark.parametrize("lag", [0, 0.3])
def test_a_copy_is_put_back_if_the_kept_one_was_deleted_meanwhile(
    editor, sandbox, workspace, store, agent, lag
):
    write(workspace, store, *PAIR, ("/another", "fact", 62))
    page = preview(editor, store, duplicates="exact")
    sandbox.quirks.listing_lag = lag
    just_before_the_delete(sandbox, lambda: agent.delete("/kept"))
    assert "Incomplete" in text_of(apply(editor, page))
    assert "fact" in contents(workspace, store).values()


@pytest.mark.parametrize(("text", "copies"), [("something else", 1), ("fact\nand more", 0)])
def test_an_edit_to_the_kept_copy_matters_if_it_drops_the_text(
    sandbox, workspace, store, agent, text, copies
):
    write(workspace, store, *PAIR)
    just_before_the_delete(sandbox, lambda: agent.put("/kept", text))
    assert command("prune", store, "--duplicates", "--apply").code == copies
    assert list(contents(workspace, store).values()).count("fact") == copies


@pytest.mark.parametrize("lag", [0, 0.3])
def test_a_memory_renamed_just_before_its_delete_is_put_back_at_its_new_path(
    sandbox, workspace, store, agent, lag
):
    write(workspace, store, ("/old", "fact", 100))
    sandbox.quirks.listing_lag = lag
    just_before_the_delete(sandbox, lambda: agent.rename("/old", "/needed"))
    ran = command("prune", store, "--older-than", 90, "--apply")
    assert ran.code == 1
    assert "renamed just before" in ran.out
    assert contents(workspace, store) == {"/needed": "fact"}


def test_a_delete_that_is_not_listed_in_time_is_not_confirmed(sandbox, settings, workspace, store):
    write(workspace, store, ("/old", "fact", 100))
    settings.LISTING_WAIT_SECONDS = 0
    sandbox.quirks.listing_lag = 20
    ran = command("prune", store, "--older-than", 90, "--apply")
    assert ran.code == 1
    assert "not listed" in ran.out


def test_a_lost_copy_that_cannot_be_put_back_is_named_and_undo_brings_it(
    editor, sandbox, workspace, store, agent
):
    write(workspace, store, *PAIR)
    page = preview(editor, store, duplicates="exact")
    just_before_the_delete(sandbox, lambda: agent.delete("/kept"))
    sandbox.faults.append(Fault(method="POST", status=403))
    result = apply(editor, page)
    assert "no copy is left" in text_of(result)
    assert "Finished. 1 done" in text_of(apply(editor, undo(editor, result)))
    assert contents(workspace, store) == {"/spare": "fact"}


def test_reading_back_takes_few_calls(sandbox, workspace, store):
    write(workspace, store, *((f"/{name}{n}", f"fact {n}", 1) for name in "ab" for n in range(30)))
    assert command("prune", store, "--duplicates", "--apply").code == 0
    assert len(sandbox.calls) - sandbox.calls.index(writes(sandbox)[-1]) <= 6


def test_retry_previews_again_what_still_meets_the_conditions(editor, workspace, store, agent):
    write(workspace, store, ("/x/edited", "a", 1), ("/x/moved", "b", 1), ("/x/same", "c", 1))
    page = preview(editor, store, folder="/x")
    agent.put("/x/edited", "changed")
    agent.rename("/x/moved", "/moved")
    again = submit(editor, apply(editor, page), do="retry")
    assert set(contents(workspace, store)) == {"/x/edited", "/moved"}
    assert "Finished. 1 done" in text_of(apply(editor, again))
    assert set(contents(workspace, store)) == {"/moved"}
    assert not Plan.objects.filter(unfinished=True).exists()


def test_a_move_is_read_back_by_path_and_retried_from_a_new_preview(editor, sandbox, workspace, store, agent):
    write(workspace, store, ("/x/a", "a", 1))
    page = preview(editor, store, folder="/x", action="move", to="/y")
    agent.put("/x/a", "edited first")
    again = submit(editor, apply(editor, page), do="retry")
    sandbox.faults.append(Fault(method="POST", after=lambda: agent.put("/y/a", "edited after")))
    result = apply(editor, again)
    assert "Finished" in text_of(result)

    sandbox.faults.append(Fault(method="POST", after=lambda: agent.rename("/x/a", "/z")))
    assert "moved again" in text_of(apply(editor, undo(editor, result)))


@pytest.mark.parametrize("seed", range(2))
def test_no_fact_is_lost_to_an_agent_that_races_under_a_real_budget(
    sandbox, settings, workspace, store, seed
):
    facts = range(30)
    made = write(workspace, store, *((f"/{age}/{n}", f"fact {n}", age) for age in (1, 2) for n in facts))
    agent = Writer(workspace, store, None)
    rng = random.Random(seed)
    one_at_a_time = threading.Lock()
    renamed = set()

    def race(number, deed):
        with one_at_a_time:
            if deed == "delete":
                agent.delete(f"/1/{number}")
            else:
                agent.rename(f"/2/{number}", f"/needed/{number}")
                renamed.add(f"/needed/{number}")

    for number in rng.sample(facts, 8):
        deed = rng.choice(["delete", "rename"])
        spare = made[f"/2/{number}"]["id"]
        hook = {rng.choice(["hook", "after"]): lambda number=number, deed=deed: race(number, deed)}
        sandbox.faults.append(Fault(method="GET", path=f"/memories/{spare}", **hook))
    settings.CONSOLE_READS_PER_MINUTE = 600
    settings.CONSOLE_WRITES_PER_MINUTE = 150

    assert command("prune", store, "--duplicates", "--apply").code == 1
    after = contents(workspace, store)
    assert set(after.values()) == {f"fact {n}" for n in facts}
    assert renamed <= set(after)
    assert len(after) == len(facts) + len(renamed)
    assert Step.objects.filter(state=Step.State.PUT_BACK).exists()
