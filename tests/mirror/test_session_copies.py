from console import budget, worker
from console.mirror import coverage, sessions
from console.models import Attachment, Session
from tests.support import synced
from tests.writers import ago


def test_a_title_is_dropped_after_thirty_days_and_read_again_on_demand(session):
    worker.once()
    Session.objects.update(copied_at=ago(days=29))
    worker.once(worker.Phase.TIDY)
    assert Session.objects.get().title == "Ticket 1"

    Session.objects.update(copied_at=ago(days=31))
    worker.once(worker.Phase.TIDY)
    assert Session.objects.get().title == ""
    assert Session.objects.get().agent_name == "Support agent"
    assert Attachment.objects.get().mount_path == ""

    assert sessions.fetch(session).title == "Ticket 1"
    assert Attachment.objects.get().mount_path


def test_a_list_notices_a_deleted_session(workspace, store, session):
    kept = workspace.create_session("Ticket 2", [store])["id"]
    worker.once()
    workspace.delete_session(session)
    sessions.refresh()
    deleted = Session.objects.get(id=session)
    assert deleted.gone
    assert deleted.status == ""
    assert deleted.title == ""
    assert not Session.objects.get(id=kept).gone


def test_a_list_that_misses_nothing_is_one_call(sandbox, workspace, store, session):
    workspace.create_session("Elsewhere", [])
    worker.once()
    sandbox.calls.clear()
    sessions.refresh(store)
    assert len(sandbox.calls) == 1


def test_a_filter_by_agent_is_incomplete_until_every_session_has_a_name(agent):
    agent.put("/a.md", "a")
    synced()
    assert coverage.of(author="session_actor").complete
    assert not coverage.of(author="agent:agent_1").complete
    sessions.catch_up(budget.get_client())
    assert coverage.of(author="agent:agent_1").complete
