import pytest

from tests.sandbox.helpers import INVALID, NOT_FOUND, ago, ids, refusal


@pytest.fixture
def start(sdk, w):
    agent, environment = w.create_agent("Helper")["id"], w.create_environment("Test")["id"]

    def start(*store_ids, **options):
        resources = [{"type": "memory_store", "memory_store_id": store, **options} for store in store_ids]
        return sdk.sessions.create(agent=agent, environment_id=environment, title="A", resources=resources)

    return start


def test_a_new_session_is_idle_and_can_write_unless_told_otherwise(sdk, start, store_id):
    session = start(store_id)
    assert (session.status, session.resources[0].access) == ("idle", "read_write")
    assert start(store_id, access="read_only").resources[0].access == "read_only"
    assert sdk.agents.retrieve(session.agent.id).tools[0].type == "agent_toolset_20260401"
    assert sdk.environments.retrieve(session.environment_id).name == "Test"


def test_a_session_keeps_the_name_and_mount_path_its_store_had(sdk, w, start, store_id):
    earlier = start(store_id)
    w.update_store(store_id, name="Help & Care")
    (kept,) = sdk.sessions.retrieve(earlier.id).resources
    assert (kept.name, kept.mount_path) == ("Support desk", "/mnt/memory/support-desk")
    assert start(store_id).resources[0].mount_path == "/mnt/memory/help-care"


def test_up_to_eight_stores_attach_each_at_its_own_path(w, start):
    stores = ids(w.create_store("Same") for _ in range(9))
    assert len({resource.mount_path for resource in start(*stores[:8]).resources}) == 8
    assert refusal(start, *stores) == INVALID


def test_bad_attachments_are_refused(w, start, store_id):
    assert refusal(start, store_id, instructions="x" * 4097) == INVALID
    assert refusal(start, store_id, access="write") == refusal(start, store_id, store_id) == INVALID
    assert refusal(start, "memstore_missing") == NOT_FOUND
    w.archive_store(store_id)
    assert refusal(start, store_id) == INVALID
    assert w.sessions() == []


def test_each_filter_narrows_the_list(sdk, w, store_id):
    old = w.create_session("Old", [store_id], at=ago(5))["id"]
    running = w.create_session("Running", agent_name="Other", at=ago(3))
    new, archived = ids(w.create_session("New", [store_id], at=ago(1)) for _ in range(2))
    w.set_session_status(running["id"], "running")
    sdk.sessions.archive(archived)

    def listed(**filters):
        return ids(sdk.sessions.list(limit=1, **filters))

    assert listed() == listed(order="asc")[::-1] == [new, running["id"], old]
    assert listed(memory_store_id=store_id) == listed(statuses=["idle", "terminated"]) == [new, old]
    assert listed(agent_id=running["agent"]["id"], agent_version=1) == [running["id"]]
    assert listed(created_at_gt=running["created_at"]) == [new]
    assert listed(created_at_gte=ago(2), include_archived=True) == [archived, new]


def test_a_deleted_session_is_gone_but_its_writes_still_name_it(sdk, w, store_id):
    session_id = w.create_session("Short", [store_id])["id"]
    w.create_memory(store_id, "/a.md", "", by=session_id)
    assert sdk.sessions.delete(session_id).id == session_id
    assert refusal(sdk.sessions.retrieve, session_id) == NOT_FOUND
    assert w.versions(store_id)[0]["created_by"]["session_id"] == session_id
