import pytest

from tests.sandbox.helpers import INVALID, NOT_FOUND, ids, raw_bytes, refusal


@pytest.fixture
def dream(sdk, w, store_id):
    session_id = w.create_session("Earlier", [store_id])["id"]

    def dream(sessions=(session_id,), **options):
        inputs = [
            {"type": "memory_store", "memory_store_id": store_id},
            {"type": "sessions", "session_ids": list(sessions)},
        ]
        return sdk.dreams.create(**{"inputs": inputs, "model": "claude-sonnet-5-5", **options})

    return dream


def test_a_dream_ends_in_a_new_store_without_exact_duplicates(sdk, w, store_id, dream):
    for path, text in (("/first", "same"), ("/copy", "same"), ("/other", "different")):
        w.create_memory(store_id, path, text)
    created = dream()
    polls = [sdk.dreams.retrieve(created.id) for _ in range(3)]
    assert (created.status, created.outputs) == ("pending", [])
    assert (polls[0].status, polls[2].status) == ("running", "completed")
    output = polls[2].outputs[0].memory_store_id
    assert [memory["path"] for memory in w.memories(output)] == ["/first", "/other"]
    assert "No model ran" in w.store(output)["description"]
    assert len(w.memories(store_id)) == 3


def test_a_dream_that_nobody_polls_ends_with_time(sdk, box, dream):
    created = dream()
    box.quirks.clock_offset = 3
    assert ids(sdk.dreams.list(statuses=["completed"])) == [created.id]
    assert refusal(sdk.dreams.cancel, created.id) == INVALID


def test_a_canceled_dream_stays_canceled_and_can_then_be_archived(sdk, box, dream):
    created = dream()
    assert refusal(sdk.dreams.archive, created.id) == INVALID
    canceled = sdk.dreams.cancel(created.id)
    box.quirks.clock_offset = 3
    assert canceled.status == "canceled"
    assert sdk.dreams.retrieve(created.id) == sdk.dreams.cancel(created.id) == canceled
    assert sdk.dreams.archive(created.id).archived_at
    assert ids(sdk.dreams.list()) == []


@pytest.mark.parametrize("action", ["archive", "delete"])
def test_a_running_dream_fails_when_its_store_goes(sdk, box, store_id, dream, action):
    box.quirks.dreams_held = True
    running = sdk.dreams.retrieve(dream().id)
    getattr(sdk.memory_stores, action)(store_id)
    ended = sdk.dreams.retrieve(running.id)
    assert (ended.status, ended.error.type) == ("failed", "input_memory_store_unavailable")


@pytest.mark.parametrize("action", ["archive", "delete"])
def test_a_running_dream_fails_when_one_of_its_sessions_goes(sdk, box, w, dream, action):
    box.quirks.dreams_held = True
    session_id = w.create_session("Other")["id"]
    reading = dream(sessions=[session_id])
    unrelated = dream()
    getattr(sdk.sessions, action)(session_id)
    assert sdk.dreams.retrieve(reading.id).error.type == "input_session_unavailable"
    assert sdk.dreams.retrieve(unrelated.id).status == "running"


def test_a_held_dream_runs_in_its_own_session_until_it_is_let_go(sdk, box, dream):
    box.quirks.dreams_held = True
    created = dream(instructions="Keep prices")
    box.quirks.clock_offset = 3600
    (running,) = sdk.dreams.list(statuses=["pending", "running"])
    assert (running.id, running.instructions) == (created.id, "Keep prices")
    assert sdk.sessions.retrieve(running.session_id).status == "running"

    box.quirks.dreams_held = False
    assert sdk.dreams.retrieve(created.id).status == "completed"
    assert sdk.sessions.retrieve(running.session_id).archived_at


def test_a_dream_brings_back_text_that_was_erased_while_it_ran(box, w, store_id):
    memory = w.create_memory(store_id, "/a.md", "private")
    dream = w.create_dream(store_id, [w.create_session()["id"]])
    w.update_memory(store_id, memory["id"], "clean")
    w.redact(store_id, memory["memory_version_id"])

    output = w.finish_dream(dream["id"])["outputs"][0]["memory_store_id"]

    assert w.memory_at(output, "/a.md")["content"] == "private"
    w.delete_store(output)
    assert b"private" not in raw_bytes(box)


def test_bad_inputs_are_refused(w, store_id, dream):
    assert refusal(dream, sessions=[]) == refusal(dream, sessions=ids(w.sessions()) * 2) == INVALID
    assert refusal(dream, inputs=[]) == refusal(dream, instructions="") == INVALID
    assert refusal(dream, model={"id": "any", "speed": "fast"}) == INVALID
    assert refusal(dream, output_behavior={"type": "update_existing", "memory_store_id": store_id}) == INVALID
    assert refusal(dream, sessions=["sesn_missing"]) == NOT_FOUND
    w.archive_store(store_id)
    assert refusal(dream) == INVALID


def test_an_organisation_without_dreams_is_refused(box, dream):
    box.quirks.dreams_enabled = False
    assert refusal(dream) == (403, "permission_error")


def test_a_dream_saved_without_a_copy_of_its_input_fails_rather_than_ending_empty(w, dream):
    created = dream()
    with w.bulk():
        w.db.run("DELETE FROM counters WHERE name LIKE 'copied %'")
    assert w.finish_dream(created.id)["status"] == "failed"
