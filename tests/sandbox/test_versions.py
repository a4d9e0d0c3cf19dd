import pytest

from console.sandbox import Refusal
from tests.sandbox.helpers import INVALID, NOT_FOUND, ids, refusal
from tests.writers import ago


@pytest.fixture
def versions(sdk):
    return sdk.memory_stores.memory_versions


def write_history(w, store_id, days, path="/a.md"):
    """Returns the memory's id, and its versions' ids from oldest to newest."""
    states = [w.create_memory(store_id, path, "first", at=ago(days=days[0]))]
    states += [w.update_memory(store_id, states[0]["id"], str(day), at=ago(days=day)) for day in days[1:]]
    return states[0]["id"], [state["memory_version_id"] for state in states]


@pytest.mark.parametrize("short_pages", [False, True])
def test_versions_with_equal_times_are_paged_once_each_in_order_of_id(
    versions, box, w, store_id, short_pages
):
    box.quirks.short_pages, at = short_pages, ago(days=1)
    made = [w.create_memory(store_id, f"/{number}", "", at=at)["memory_version_id"] for number in range(25)]
    listed = versions.list(store_id, limit=4, created_at_gte=at, created_at_lte=at)
    assert ids(listed) == sorted(made, reverse=True)
    assert len(listed.data) == (0 if short_pages else 4)


def test_quick_writes_get_strictly_increasing_times(w, store_id):
    memory_id = w.create_memory(store_id, "/a.md", "0", at=ago(days=-1))["id"]
    for number in range(1, 50):
        w.update_memory(store_id, memory_id, str(number))
    assert [int(version["content"]) for version in w.versions(store_id)] == list(range(49, -1, -1))


def test_each_filter_narrows_the_list(versions, w, store_id):
    key = {"type": "api_actor", "api_key_id": "apikey_1"}
    account = {"type": "service_account_actor", "service_account_id": "svac_1"}
    first = w.create_memory(store_id, "/a", "a", by="sesn_1", at=ago(days=5))["id"]
    w.update_memory(store_id, first, "b", by=key, at=ago(days=3))
    w.create_memory(store_id, "/c", "c", by=account, at=ago(days=1))

    def texts(**filters):
        return "".join(version.content for version in versions.list(store_id, view="full", **filters))

    assert texts() == "cba"
    assert texts(memory_id=first) == "ba"
    assert texts(operation="created") == "ca"
    assert texts(session_id="sesn_1") == texts(memory_id=first, operation="created") == "a"
    assert (
        texts(api_key_id="apikey_1") == texts(created_at_gte=ago(days=4), created_at_lte=ago(days=2)) == "b"
    )
    assert texts(service_account_id="svac_1") == "c"
    assert refusal(texts, operation="renamed") == INVALID


def test_redaction_keeps_only_who_and_when(versions, w, store_id):
    _, (old, _) = write_history(w, store_id, [2, 1])
    before = versions.retrieve(old, memory_store_id=store_id)
    after = versions.redact(old, memory_store_id=store_id)
    assert (before.content, before.created_at) == ("first", after.created_at)
    assert (after.content, after.path, after.content_sha256, after.content_size_bytes) == (None,) * 4
    assert after.redacted_by.type == "api_actor"
    assert versions.retrieve(old, memory_store_id=store_id) == after


def test_a_head_can_be_redacted_only_once_its_memory_is_deleted(versions, w, store_id):
    memory_id, (head,) = write_history(w, store_id, [1])
    assert refusal(versions.redact, head, memory_store_id=store_id) == INVALID
    w.delete_memory(store_id, memory_id)
    assert versions.redact(head, memory_store_id=store_id).redacted_at


def test_redacting_twice_changes_nothing_or_fails(versions, box, w, store_id):
    _, (old, _) = write_history(w, store_id, [2, 1])
    assert versions.redact(old, memory_store_id=store_id) == versions.redact(old, memory_store_id=store_id)
    box.quirks.redact_twice_fails = True
    assert refusal(versions.redact, old, memory_store_id=store_id) == INVALID


def test_a_deleted_version_may_or_may_not_be_redactable(versions, box, w, store_id):
    w.delete_memory(store_id, write_history(w, store_id, [1])[0])
    deletion = w.versions(store_id)[0]["id"]
    box.quirks.deleted_versions_redactable = False
    assert refusal(versions.redact, deletion, memory_store_id=store_id) == INVALID
    box.quirks.deleted_versions_redactable = True
    assert versions.redact(deletion, memory_store_id=store_id).path is None


def test_a_lagging_version_can_be_fetched_before_it_is_listed(versions, box, w, store_id):
    memory_id, listed = write_history(w, store_id, [1])
    box.quirks.listing_lag = 60
    late = w.update_memory(store_id, memory_id, "late")["memory_version_id"]
    assert ids(versions.list(store_id)) == listed
    assert versions.retrieve(late, memory_store_id=store_id).content == "late"
    box.quirks.clock_offset = 61
    assert ids(versions.list(store_id)) == [late, *listed]


def test_old_versions_expire_but_for_a_live_memorys_latest_three(versions, w, store_id):
    memory_id, made = write_history(w, store_id, [90, 80, 70, 60, 50])
    gone, _ = write_history(w, store_id, [45], path="/gone.md")
    w.delete_memory(store_id, gone, at=ago(days=40))
    assert w.expire_old() == 4
    assert ids(w.versions(store_id)) == made[:1:-1]
    assert refusal(versions.retrieve, made[0], memory_store_id=store_id) == NOT_FOUND
    with pytest.raises(Refusal):
        w.expire([w.memory(store_id, memory_id)["memory_version_id"]])


def test_deleting_an_old_memory_expires_its_text_at_once(w, store_id):
    w.delete_memory(store_id, write_history(w, store_id, [40, 31])[0])
    assert [version["operation"] for version in w.versions(store_id)] == ["deleted"]
