import anthropic
import pytest

from console.sandbox import api_key_id
from tests.sandbox.helpers import INVALID, KEY, NOT_FOUND, ids, refusal, sha

PATH_CONFLICT = (409, "memory_path_conflict_error")
STALE = (409, "memory_precondition_failed_error")


@pytest.fixture
def memories(sdk):
    return sdk.memory_stores.memories


@pytest.fixture
def note(w, store_id):
    return w.create_memory(store_id, "/notes/a.md", "one")["id"]


def seen(text):
    return {"type": "content_sha256", "content_sha256": sha(text)}


@pytest.mark.parametrize("text", ["", "\ufeffa\r\nb\n \x00 ", "e\u0301 😀", "é" * 51_200], ids=range(4))
def test_content_comes_back_byte_for_byte(memories, store_id, text):
    created = memories.create(store_id, path="/a.md", content=text)
    read = memories.retrieve(created.id, memory_store_id=store_id)
    assert (read.content, read.content_sha256) == (text, sha(text))
    assert read.content_size_bytes == len(text.encode())


def test_only_retrieve_shows_content_by_default(memories, store_id):
    created = memories.create(store_id, path="/a.md", content="one")
    updated = memories.update(created.id, memory_store_id=store_id, content="two")
    (listed,) = memories.list(store_id)
    basic = memories.retrieve(created.id, memory_store_id=store_id, view="basic")
    assert [item.content for item in (created, updated, listed, basic)] == [None] * 4
    assert (listed.content_sha256, listed.content_size_bytes) == (sha("two"), 3)
    assert memories.create(store_id, path="/b.md", content="full", view="full").content == "full"


@pytest.mark.parametrize("content", ["x" * 102_401, "é" * 51_201, None, 7], ids=range(4))
def test_content_over_the_byte_limit_or_not_text_is_refused(memories, store_id, content):
    assert refusal(memories.create, store_id, path="/a.md", content=content) == INVALID


@pytest.mark.parametrize(
    "path",
    ["a", "/", "/a/", "/a//b", "/../a", "/e\u0301", "/a\u200b", "/a\u2028", "/a" * 21, "/" + "x" * 1024],
)
def test_a_bad_path_is_refused_on_create_and_rename(memories, store_id, note, path):
    assert refusal(memories.create, store_id, path=path, content="") == INVALID
    assert refusal(memories.update, note, memory_store_id=store_id, path=path) == INVALID


@pytest.mark.parametrize("path", ["/notes/a.md", "/notes", "/notes/a.md/below"])
def test_a_taken_or_overlapping_path_conflicts_and_names_the_other_memory(memories, w, store_id, note, path):
    with pytest.raises(anthropic.ConflictError) as caught:
        memories.create(store_id, path=path, content="")
    error = caught.value.body["error"]
    assert (error["conflicting_memory_id"], error["conflicting_path"]) == (note, "/notes/a.md")
    other = w.create_memory(store_id, "/other.md", "")["id"]
    assert refusal(memories.update, other, memory_store_id=store_id, path=path) == PATH_CONFLICT


def test_paths_are_case_sensitive_and_freed_by_a_rename_or_delete(w, store_id, note):
    upper = w.create_memory(store_id, "/NOTES", "")["id"]
    w.update_memory(store_id, note, path="/moved/a.md")
    w.create_memory(store_id, "/notes", "")
    w.delete_memory(store_id, note)
    w.update_memory(store_id, upper, path="/moved")
    assert [memory["path"] for memory in w.memories(store_id)] == ["/moved", "/notes"]


def test_a_stale_hash_changes_nothing(memories, w, store_id, note):
    where = {"memory_store_id": store_id}
    assert refusal(memories.update, note, **where, content="two", precondition=seen("zero")) == STALE
    assert refusal(memories.delete, note, **where, expected_content_sha256=sha("zero")) == STALE
    assert [version["content"] for version in w.versions(store_id)] == ["one"]


def test_a_stale_hash_passes_when_the_memory_is_already_as_asked(memories, w, store_id, note):
    result = memories.update(note, memory_store_id=store_id, content="one", precondition=seen("zero"))
    assert ids(w.versions(store_id)) == [result.memory_version_id]


def test_the_precondition_misses_a_rename(memories, w, store_id, note):
    w.update_memory(store_id, note, path="/b.md")
    result = memories.update(note, memory_store_id=store_id, content="two", precondition=seen("one"))
    assert result.path == "/b.md"
    assert [version["content"] for version in w.versions(store_id)] == ["two", "one", "one"]


def test_a_delete_leaves_a_version_with_only_the_path_and_the_author(memories, w, store_id, note):
    assert memories.delete(note, memory_store_id=store_id, expected_content_sha256=sha("one")).id == note
    assert refusal(memories.retrieve, note, memory_store_id=store_id) == NOT_FOUND
    last = w.versions(store_id, note)[0]
    assert (last["operation"], last["path"]) == ("deleted", "/notes/a.md")
    assert (last["content"], last["content_sha256"], last["content_size_bytes"]) == (None, None, None)
    assert last["created_by"] == {"type": "api_actor", "api_key_id": api_key_id(KEY)}


def test_a_memory_is_not_found_through_another_store(memories, w, note):
    assert refusal(memories.retrieve, note, memory_store_id=w.create_store("Other")["id"]) == NOT_FOUND


@pytest.mark.parametrize("status", [400, 409])
def test_a_full_store_refuses_new_memories_but_not_edits(memories, box, store_id, note, status):
    box.quirks.capacity, box.quirks.refusal_status = 1, status
    assert refusal(memories.create, store_id, path="/b.md", content="")[0] == status
    memories.update(note, memory_store_id=store_id, content="two", path="/c.md")
    memories.delete(note, memory_store_id=store_id)
    assert memories.create(store_id, path="/b.md", content="").path == "/b.md"


def test_pages_hold_20_by_default_and_at_most_20_with_content(memories, w, store_id):
    created = [w.create_memory(store_id, f"/{number}.md", "x") for number in range(45)]
    assert len(memories.list(store_id).data) == 20
    assert len(memories.list(store_id, limit=100).data) == 45
    assert len(memories.list(store_id, limit=100, view="full").data) == 20
    assert sorted(ids(memories.list(store_id, limit=7))) == sorted(ids(created))


def test_a_prefix_matches_whole_segments_and_depth_one_rolls_up_folders(memories, w, store_id):
    for path in ("/n/a", "/n/d/b", "/n/d/c", "/n-old/e", "/top"):
        w.create_memory(store_id, path, "")

    def listed(**filters):
        return sorted(item.path for item in memories.list(store_id, limit=1, **filters))

    assert listed(path_prefix="/n/") == ["/n/a", "/n/d/b", "/n/d/c"]
    assert listed(path_prefix="/n/", depth=1) == ["/n/a", "/n/d/"]
    assert listed(depth=1) == ["/n-old/", "/n/", "/top"]
    assert refusal(listed, path_prefix="/n") == refusal(listed, depth=2) == INVALID
