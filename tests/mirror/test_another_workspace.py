import pytest

from console import budget, worker
from console.api.errors import ApiError
from console.api.writer import Writer
from console.mirror import sessions, sync
from console.models import Memory, Session, Store, Workspace
from console.sandbox import Sandbox
from tests.mirror.comparing import assert_mirrors
from tests.support import command, synced, text_of, url_of, writes


@pytest.fixture(params=["named", "unnamed", "released", "released and unnamed"])
def bound(request, sandbox, workspace, store, session):
    """A synced database. The API may not name its workspace, and the release recorded none."""
    sandbox.quirks.workspace_header = "unnamed" not in request.param
    memory = workspace.create_memory(store, "/a.md", "ours", session)
    worker.once()
    if "released" in request.param:
        Workspace.objects.update(api_id="", key_fingerprint="")
    return memory


@pytest.fixture
def foreign(bound, sandbox, settings, tmp_path):
    """The console now has the key of another workspace, which has one store."""
    with Sandbox(tmp_path / "foreign.sqlite3") as box:
        box.record = True
        box.quirks.workspace_header = sandbox.quirks.workspace_header
        box.workspace.create_store("Theirs")
        settings.CONSOLE_API_URL = box.url
        settings.CONSOLE_API_KEY = "another-key"
        yield box


def test_nothing_is_read_from_another_workspace_or_purged_on_its_word(
    viewer, foreign, bound, workspace, session, sandbox, settings
):
    theirs = foreign.workspace.stores()[0]["id"]
    assert "another workspace" in text_of(viewer.get(f"/stores/{theirs}/"))
    viewer.get(url_of(bound))
    sessions.look_up(session)
    for args in (["search", "--store", theirs], ["sync", "--full"]):
        ran = command(*args, stdin="Ann Lee")
        assert ran.code == 1
        assert ran.err.count("another workspace") == 1
    erased = command("erase", "--reference", "R", "--apply", stdin="Ann Lee")
    assert erased.code == 1
    assert "another workspace" in erased.out + erased.err
    worker.once()
    assert_mirrors(workspace)
    assert not Session.objects.get().gone

    settings.CONSOLE_API_URL = sandbox.url
    settings.CONSOLE_API_KEY = "the-right-key"
    synced()
    assert_mirrors(workspace)


def test_nothing_is_written_to_another_workspace(foreign):
    with pytest.raises(ApiError, match="another workspace"):
        Writer(budget.get_client().transport).create_store(name="New", description="", metadata={})
    assert writes(foreign) == []


def test_a_rotated_key_reads_and_writes(bound, workspace, settings):
    settings.CONSOLE_API_KEY = "rotated-key"
    Writer(budget.get_client().transport).create_store(name="New", description="", metadata={})
    synced()
    assert_mirrors(workspace)


def test_a_rotated_key_works_when_its_first_call_is_for_a_new_store(bound, workspace, settings):
    settings.CONSOLE_API_KEY = "rotated-key"
    new = workspace.create_store("New")["id"]
    assert sync.run([new]).read == [new]


def test_the_workspace_is_recorded_once_the_api_names_it(bound, sandbox, workspace):
    sandbox.quirks.workspace_header = True
    synced()
    assert Workspace.get().api_id == workspace.id


def test_an_admin_can_remove_the_copy_only_if_the_api_does_not_name_another_workspace(admin, foreign):
    named_another = bool(Workspace.get().api_id)
    sync.run()
    assert ("Remove the copy" in text_of(admin.get("/sync/"))) != named_another
    admin.post("/sync/", {"do": "forget"})
    assert Memory.objects.exists() == named_another
    assert sync.run().complete != named_another


def test_a_key_tried_before_start_binds_nothing(viewer, store):
    Workspace.objects.update(started_at=None)
    viewer.get("/start/")
    assert Workspace.get().api_id == ""
    assert not Store.objects.exists()
