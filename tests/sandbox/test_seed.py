from datetime import datetime

import pytest

from console.sandbox import Sandbox, sample
from tests.sandbox.helpers import raw_bytes
from tests.writers import ago


@pytest.fixture
def stores(box, w):
    box.seed()
    return {store["name"]: store["id"] for store in w.stores()}


def history(w, store_id, path):
    return [version for version in w.versions(store_id) if version["path"] == path]


def session_titled(w, title):
    return next(session for session in w.sessions() if session["title"] == title)


def test_a_database_is_seeded_only_once_even_if_it_was_emptied(box, w, stores):
    assert {*sample.STORES, sample.SHARED_STORE, sample.NAMESAKE_STORE} < set(stores)
    for store_id in stores.values():
        w.delete_store(store_id)
    with Sandbox(box.db_path) as again:
        assert not again.seed()
        assert again.workspace.stores() == []


def test_the_sdk_reads_the_whole_sample(sdk, w, stores):
    for store in sdk.memory_stores.list(include_archived=True):
        versions = list(sdk.memory_stores.memory_versions.list(store.id, limit=100))
        assert all(ago(days=29) < version.created_at < ago(days=0) for version in versions)
        assert bool(store.archived_at) == (store.name == sample.ARCHIVED_STORE)
    assert [session.title for session in sdk.sessions.list(statuses=["running"])] == [sample.RUNNING_SESSION]
    assert [agent.name for agent in sdk.agents.list() if not agent.tools] == [sample.AGENT_WITHOUT_TOOLSET]
    assert [environment.name for environment in sdk.environments.list()] == [sample.ENVIRONMENT]


def test_the_person_is_in_content_a_path_history_a_deleted_memory_and_the_archive(w, stores):
    support, sales = stores[sample.SUPPORT_STORE], stores[sample.SALES_STORE]

    def mentions(store_id, path):
        return [sample.PERSON_NAME in (version["content"] or "") for version in history(w, store_id, path)]

    assert mentions(support, sample.PERSON_PATH) == [True, True]
    assert mentions(sales, sample.PERSON_MENTION_PATH) == [True]
    assert mentions(support, sample.PERSON_HISTORY_PATH) == [False, True, False]
    assert mentions(sales, sample.PERSON_DELETED_PATH) == [False, True]
    assert mentions(stores[sample.ARCHIVED_STORE], sample.PERSON_ARCHIVED_PATH) == [True]


def test_nothing_outside_the_stores_holds_the_person(box, w, stores):
    assert b"keller" in raw_bytes(box).lower()
    for store_id in stores.values():
        w.delete_store(store_id)
    assert b"keller" not in raw_bytes(box).lower()


def test_the_key_is_in_the_current_version_and_an_old_one(w, stores):
    versions = history(w, stores[sample.RUNBOOKS_STORE], sample.LEAKED_KEY_PATH)
    assert [sample.LEAKED_KEY in version["content"] for version in versions] == [True, True, False]
    assert len(sample.LEAKED_KEY) == 40


def test_the_poisoned_session_wrote_to_two_stores_and_another_edit_followed(w, stores):
    actor = {"type": "session_actor", "session_id": session_titled(w, sample.POISONED_SESSION)["id"]}
    latest, poisoned, original = history(w, stores[sample.SUPPORT_STORE], sample.POISONED_PATH)
    assert poisoned["created_by"] == actor != latest["created_by"]
    assert "30 days" in original["content"]
    assert all(part in latest["content"] for part in ("365 days", sample.POISON, "within 3 working days"))
    elsewhere = [v["path"] for v in w.versions(stores[sample.SALES_STORE]) if v["created_by"] == actor]
    assert elsewhere == [sample.POISONED_RENAME[1], sample.POISONED_CREATED_PATH]


def test_history_has_a_redaction_an_expired_start_and_a_deleted_session(w, stores):
    versions = w.versions(stores[sample.SUPPORT_STORE])
    assert sum(bool(version["redacted_at"]) for version in versions) == 1
    authors = {version["created_by"].get("session_id") for version in versions} - {None}
    assert len(authors - {session["id"] for session in w.sessions()}) == 1
    handover = history(w, stores[sample.RUNBOOKS_STORE], sample.EXPIRED_START_PATH)
    assert {version["operation"] for version in handover} == {"modified"}


def test_the_scratchpad_grew_to_2000_memories_with_300_duplicates(w, stores):
    memories = w.memories(stores[sample.SCRATCHPAD_STORE])
    assert (len(memories), len({memory["content"] for memory in memories})) == (2000, 1700)
    assert len({datetime.fromisoformat(memory["created_at"]).date() for memory in memories}) >= 25
