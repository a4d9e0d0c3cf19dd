import pytest

from console.models import Alert, AuditEvent, Unchecked
from console.watch import services as watch
from tests.erasure.people import EMAIL, NAME
from tests.support import submit, synced, text_of, url_of
from tests.watch.helpers import caught_up, erased


@pytest.fixture
def case(other):
    return erased(other)


WRITES = {
    "content": lambda workspace, writer: writer.put("/a.md", "ann%40example.com"),
    "path": lambda workspace, writer: writer.rename("/notes.md", "/people/AnnLeroux.md"),
    "history only": lambda workspace, writer: [writer.put("/a.md", text) for text in (NAME, "clean")],
    "a new store": lambda workspace, writer: workspace.create_store(NAME),
    "metadata": lambda workspace, writer: workspace.update_store(writer.store, metadata={"vip": EMAIL}),
}


@pytest.mark.parametrize("where", WRITES)
def test_it_is_noticed_wherever_it_comes_back(workspace, other, case, where):
    other.put("/b.md", "Joann Lerouxel")
    caught_up()
    assert not watch.is_reappeared(case)
    WRITES[where](workspace, other)
    caught_up()
    assert watch.is_reappeared(case)
    assert not Unchecked.objects.exists()


def test_many_writes_make_one_alert(other, case):
    for number in range(3):
        other.put(f"/{number}.md", NAME)
        caught_up()
    assert Alert.objects.get(kind="reappeared").count == 1
    assert AuditEvent.objects.filter(outcome="reappeared", target=case.id).count() == 1


def test_only_the_erasures_scope_is_watched(workspace, store, other):
    elsewhere = workspace.create_store("Sales")["id"]
    case = erased(other, "--store", store)
    workspace.create_memory(elsewhere, "/a.md", NAME)
    caught_up()
    assert not watch.is_reappeared(case)


def test_without_a_watch_nothing_is_queued(other):
    other.put("/a.md", "a")
    synced()
    assert not Unchecked.objects.exists()


def test_an_editor_is_not_told_of_the_erasure_and_compliance_is(editor, workspace, store, case):
    memory = workspace.create_memory(store, "/new.md", "hello")
    synced()
    page = text_of(submit(editor, editor.get(url_of(memory, "edit/")), content=f"Ask {EMAIL}"))
    assert "Compliance has asked" in page
    assert "PRIV-1" not in page
    assert "was erased" not in page
    assert AuditEvent.objects.get(outcome="held a write back").reference == "PRIV-1"
