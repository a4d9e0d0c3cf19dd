import pytest

from tests.sandbox.helpers import INVALID, NOT_FOUND, ids, refusal
from tests.writers import ago


def test_an_update_merges_metadata_and_null_removes_a_key(sdk):
    store = sdk.memory_stores.create(name="One", description="Text", metadata={"a": "1", "b": "2"})
    updated = sdk.memory_stores.update(store.id, name="Two", metadata={"a": None, "c": "3"})
    assert (updated.name, updated.description, updated.metadata) == ("Two", "Text", {"b": "2", "c": "3"})
    assert updated.updated_at > store.updated_at
    assert sdk.memory_stores.update(store.id, description="").description == ""


@pytest.mark.parametrize(
    "fields",
    [
        {"name": ""},
        {"name": "x" * 256},
        {"name": "a\nb"},
        {"description": "x" * 1025},
        {"metadata": {str(number): "" for number in range(17)}},
        {"metadata": {"k" * 65: ""}},
        {"metadata": {"": ""}},
        {"metadata": {"k": "v" * 513}},
    ],
)
def test_fields_past_their_limits_are_refused(sdk, store_id, fields):
    assert refusal(sdk.memory_stores.create, **{"name": "Fine", **fields}) == INVALID
    assert refusal(sdk.memory_stores.update, store_id, **fields) == INVALID


def test_writing_a_memory_does_not_move_the_stores_updated_at(sdk, w, store_id):
    before = sdk.memory_stores.retrieve(store_id)
    w.create_memory(store_id, "/a.md", "")
    assert sdk.memory_stores.retrieve(store_id) == before


def test_the_list_is_newest_first_and_hides_archived_stores(sdk, w):
    new, middle, old = ids(w.create_store("Same name", at=ago(days=days)) for days in (1, 3, 5))
    sdk.memory_stores.archive(middle)
    assert ids(sdk.memory_stores.list(limit=1)) == [new, old]
    assert ids(sdk.memory_stores.list(include_archived=True)) == [new, middle, old]
    assert ids(sdk.memory_stores.list(created_at_lte=ago(days=2))) == [old]


@pytest.mark.parametrize("expected", [INVALID, (409, "conflict_error")])
def test_an_archived_store_refuses_writes_but_allows_deletes_and_redactions(sdk, box, w, store_id, expected):
    box.quirks.refusal_status = expected[0]
    stores, memory = sdk.memory_stores, w.create_memory(store_id, "/a.md", "one")
    assert stores.archive(store_id) == stores.archive(store_id)
    assert refusal(stores.update, store_id, name="New") == expected
    assert refusal(stores.memories.create, store_id, path="/b.md", content="") == expected
    assert refusal(stores.memories.update, memory["id"], memory_store_id=store_id, content="") == expected
    stores.memories.delete(memory["id"], memory_store_id=store_id)
    assert stores.memory_versions.redact(memory["memory_version_id"], memory_store_id=store_id).redacted_at
    assert stores.delete(store_id).id == store_id


def test_deleting_a_store_takes_its_memories_and_versions(sdk, w, store_id):
    w.create_memory(store_id, "/a/b.md", "one")
    sdk.memory_stores.delete(store_id)
    assert refusal(sdk.memory_stores.retrieve, store_id) == NOT_FOUND
    assert refusal(sdk.memory_stores.memory_versions.list, store_id) == NOT_FOUND
    successor = w.create_store("Next")["id"]
    w.create_memory(successor, "/a", "")
    assert len(w.versions(successor)) == len(w.memories(successor)) == 1
