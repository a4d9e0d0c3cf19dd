import anthropic
import anyio
import pytest
from anthropic.lib.tools._memories import SessionMemoryStores

from console.models import Alert, Erasure, Step
from console.plans import executor
from console.watch import services as watch
from tests.erasure.people import EMAIL, NAME, erase, finish, traces
from tests.forms import fields_of
from tests.plans.building import approved, create
from tests.support import SYSTEM, command, contents, submit, synced, text_of, url_of, writes
from tests.transfer.archives import upload
from tests.watch.helpers import caught_up, erased
from tests.writers import ago

HELD_BACK = "Compliance has asked that something in this text is not stored"


@pytest.fixture
def case(other):
    return erased(other)


def test_the_sdks_worker_brings_a_deleted_memory_back_and_a_follow_up_erases_it_again(
    compliance, sandbox, workspace, store, other, tmp_path
):
    sandbox.quirks.mount_root = str(tmp_path / "mounts")
    session = workspace.create_session("Ticket 2", [store])["id"]
    other.put("/ann-leroux.md", f"{NAME} likes tea.\n")

    async def work():
        options = {"base_url": sandbox.url, "http_client": anthropic.DefaultAsyncHttpxClient(trust_env=False)}
        async with anthropic.AsyncAnthropic(api_key="made-up-key", **options) as client:
            local_copy = SessionMemoryStores(client, workdir=tmp_path)
            await local_copy.download(await client.beta.sessions.retrieve(session))
            receipt = await anyio.to_thread.run_sync(erase, "--delete-named")
            assert (receipt["status"], traces(workspace)) == ("complete", [])
            file = local_copy.roots[0] / "ann-leroux.md"
            file.write_text(file.read_text() + "And cake.\n")
            await local_copy.finish()

    anyio.run(work)
    case = Erasure.objects.get()
    caught_up()

    assert "Reappeared" in text_of(compliance.get(case.get_absolute_url()))
    assert Alert.objects.get(kind="reappeared").link == case.get_absolute_url()
    preview = compliance.get(case.follow_ups.get().get_absolute_url())
    choices = {f"choice-{match.id}": "delete" for match in case.follow_ups.get().matches.all()}
    finish(compliance, preview, **choices)
    caught_up()
    assert traces(workspace) == []
    assert not watch.is_reappeared(case) and watch.is_active(case)


def test_an_import_holds_back_only_the_files_with_erased_text(editor, workspace, store, case):
    files = {"a.md": b"mail ANN@example.com", "ann_leroux.md": b"likes tea", "fine.md": b"fine"}
    preview = upload(editor, store, files)
    assert text_of(preview).count(HELD_BACK) == 2
    assert not Step.objects.filter(state="held").exclude(content=None).exists()
    assert "Incomplete" in text_of(submit(editor, preview, do="apply"))
    assert (traces(workspace), contents(workspace, store)["/fine.md"]) == ([], "fine")


def test_the_import_command_previews_what_it_would_hold_back(store, case, tmp_path):
    (tmp_path / "a.md").write_text(EMAIL)
    for flags in ([], ["--apply"]):
        ran = command("import_store", store, tmp_path / "a.md", *flags)
        assert (ran.code, HELD_BACK in ran.out) == (1, True)


@pytest.mark.parametrize("how", ["rollback", "undelete"])
def test_an_old_version_is_not_brought_back_even_on_insisting(
    editor, sandbox, workspace, store, other, case, how
):
    version = other.put("/back.md", f"{NAME} again")
    memory = workspace.memory_at(store, "/back.md")
    if how == "undelete":
        other.delete("/back.md")
    else:
        other.put("/back.md", "clean")
    synced()
    sandbox.calls.clear()
    page = submit(editor, editor.get(url_of(memory, f"versions/{version}/rollback/")), insist="on")
    assert (HELD_BACK in text_of(page), writes(sandbox)) == (True, [])


@pytest.mark.parametrize("how", ["undo", "restore"])
def test_undo_and_restore_hold_back_erased_text_and_do_the_rest(
    workspace, store, other, agent, session, case, how
):
    other.put("/back.md", f"{NAME} again")
    other.put("/fine.md", "as it was")
    arguments = {
        "undo": ["undo_session", session],
        "restore": ["restore_store", store, "--to", ago().isoformat()],
    }
    agent.put("/back.md", "clean")
    agent.put("/fine.md", "spoilt")
    for flags in ([], ["--apply"]):
        ran = command(*arguments[how], *flags)
        assert (ran.code, HELD_BACK in ran.out) == (1, True)
    now = contents(workspace, store)
    assert (now["/back.md"], now["/fine.md"]) == ("clean", "as it was")


def test_a_replacement_cannot_put_it_together_again(workspace, other, case):
    other.put("/a.md", "Call Ann Smith")
    ran = command("replace_text", "--apply", stdin="Smith\nLeroux\n")
    assert (ran.code, HELD_BACK in ran.out, traces(workspace)) == (1, True, [])


def test_a_plan_that_was_approved_before_the_erasure_ended_is_stopped_too(workspace, store, other, case):
    plan = approved(create(store, "/a.md", "later"))
    plan.steps.update(content=EMAIL)
    assert (executor.run(plan).first.code, traces(workspace)) == ("watched", [])


def test_the_editor_warns_keeps_the_draft_and_saves_only_on_insisting(editor, workspace, store, case):
    form = editor.get(url_of(workspace.memory_at(store, "/notes.md"), "edit/"))
    warned = submit(editor, form, content=f"Ask {NAME}.")
    assert HELD_BACK in text_of(warned) and fields_of(warned)["content"] == [f"Ask {NAME}."]
    assert traces(workspace) == []
    submit(editor, warned, insist="on")
    assert contents(workspace, store)["/notes.md"] == f"Ask {NAME}."
    caught_up()
    assert watch.is_reappeared(case)


def test_a_memory_that_holds_it_already_can_be_edited(editor, workspace, store, other, case):
    other.put("/back.md", f"{NAME}, typo")
    synced()
    submit(
        editor, editor.get(url_of(workspace.memory_at(store, "/back.md"), "edit/")), content=f"{NAME}, fixed"
    )
    assert contents(workspace, store)["/back.md"] == f"{NAME}, fixed"


def test_the_store_form_warns(editor, workspace, store, case):
    page = submit(editor, editor.get(f"/stores/{store}/edit/"), description=f"For {NAME}")
    assert (HELD_BACK in text_of(page), traces(workspace)) == (True, [])


def test_nothing_is_held_back_once_the_watch_is_ended(workspace, store, case):
    watch.set_days(case, 0, by=SYSTEM)
    assert executor.run(approved(create(store, "/a.md", NAME))).complete
