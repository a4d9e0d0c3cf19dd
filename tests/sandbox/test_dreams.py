import pytest

from tests.sandbox.helpers import INVALID, NOT_FOUND, ids, refusal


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


def test_a_dream_fails_if_its_input_is_deleted(sdk, box, w, store_id, dream):
    created = dream()
    w.delete_store(store_id)
    box.quirks.clock_offset = 3
    ended = sdk.dreams.retrieve(created.id)
    assert (ended.status, ended.error.type) == ("failed", "input_memory_store_unavailable")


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
