import anthropic
import anyio
import pytest
from anthropic.lib.tools._memories import SessionMemoryStores

from tests.sandbox.helpers import INVALID, KEY, NOT_FOUND, ids, refusal
from tests.writers import ago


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
    old = w.create_session("Old", [store_id], at=ago(days=5))["id"]
    running = w.create_session("Running", agent_name="Other", at=ago(days=3))
    new, archived = ids(w.create_session("New", [store_id], at=ago(days=1)) for _ in range(2))
    w.set_session_status(running["id"], "running")
    sdk.sessions.archive(archived)

    def listed(**filters):
        return ids(sdk.sessions.list(limit=1, **filters))

    assert listed() == listed(order="asc")[::-1] == [new, running["id"], old]
    assert listed(memory_store_id=store_id) == listed(statuses=["idle", "terminated"]) == [new, old]
    assert listed(agent_id=running["agent"]["id"], agent_version=1) == [running["id"]]
    assert listed(created_at_gt=running["created_at"]) == [new]
    assert listed(created_at_gte=ago(days=2), include_archived=True) == [archived, new]


def test_a_deleted_session_is_gone_but_its_writes_still_name_it(sdk, w, store_id):
    session_id = w.create_session("Short", [store_id])["id"]
    w.create_memory(store_id, "/a.md", "", by=session_id)
    assert sdk.sessions.delete(session_id).id == session_id
    assert refusal(sdk.sessions.retrieve, session_id) == NOT_FOUND
    assert w.versions(store_id)[0]["created_by"]["session_id"] == session_id


def test_an_update_replaces_the_title_and_merges_metadata(sdk, start):
    session_id = start().id
    sdk.sessions.update(session_id, metadata={"kept": "1", "gone": "2"})
    assert sdk.sessions.retrieve(session_id).title == "A"
    sdk.sessions.update(session_id, title="B", metadata={"gone": None})
    updated = sdk.sessions.retrieve(session_id)
    assert (updated.title, updated.metadata) == ("B", {"kept": "1"})


def test_a_running_session_can_be_neither_archived_nor_deleted(sdk, box, w):
    session_id = w.create_session(status="running")["id"]
    assert refusal(sdk.sessions.archive, session_id) == INVALID
    assert refusal(sdk.sessions.delete, session_id) == INVALID
    assert sdk.sessions.update(session_id, title="B").title == "B"
    box.quirks.strict_session_updates = True
    assert refusal(sdk.sessions.update, session_id, title="C") == INVALID


def test_archiving_a_store_pauses_the_deployments_that_use_it(sdk, w, store_id):
    using = w.create_deployment("Nightly", [store_id])["id"]
    other = w.create_deployment("Weekly", [w.create_store("Other")["id"]])["id"]
    assert ids(sdk.deployments.list(limit=1, status="active")) == [other, using]

    sdk.memory_stores.archive(store_id)

    assert ids(sdk.deployments.list(status="paused")) == [using]
    paused = sdk.deployments.retrieve(using)
    assert paused.paused_reason.error.type == "memory_store_archived_error"
    assert paused.resources[0].memory_store_id == store_id


def test_the_sdks_self_hosted_worker_brings_back_a_memory_deleted_under_it(box, w, start, store_id, tmp_path):
    box.quirks.mount_root = str(tmp_path / "mounts")
    memory = w.create_memory(store_id, "/a.md", "old")
    session = start(store_id)

    async def work():
        http_client = anthropic.DefaultAsyncHttpxClient(trust_env=False)
        async with anthropic.AsyncAnthropic(api_key=KEY, base_url=box.url, http_client=http_client) as client:
            worker = SessionMemoryStores(client, workdir=tmp_path)
            await worker.download(session)
            w.delete_memory(store_id, memory["id"])
            file = worker.roots[0] / "a.md"
            file.write_text(file.read_text() + " and new")
            await worker.finish()

    anyio.run(work)

    assert w.memory_at(store_id, "/a.md")["content"] == "old and new"
