"""What any plan's page says about its state."""

from console.models import Plan, Step
from console.plans import executor
from console.sandbox import Fault
from tests.plans.building import approved, delete
from tests.replace.helpers import apply, preview, undo
from tests.support import synced, text_of


def test_a_result_says_that_it_was_undone_and_links_to_that(editor, agent):
    agent.put("/a.md", "Basic: €49")
    result = apply(editor, preview(editor, "€49", "€59"))
    url = result.wsgi_request.path
    undo_preview = undo(editor, result)
    assert "Undo was used" not in text_of(editor.get(url))
    undone = apply(editor, undo_preview)
    assert "Undo was used" in text_of(editor.get(url))
    assert undone.wsgi_request.path in editor.get(url).content.decode()


def test_after_the_last_step_it_says_that_the_result_is_being_checked(editor, agent):
    agent.put("/a.md", "a")
    synced()
    url = approved(delete("/a.md")).get_absolute_url()
    assert "Checking the result" not in text_of(editor.get(url))
    Step.objects.update(state=Step.State.DONE)
    assert "Checking the result" in text_of(editor.get(url))


def test_it_says_why_a_deleted_memorys_path_is_withheld(editor, sandbox, agent):
    agent.put("/a.md", "a")
    synced()
    executor.run(approved(delete("/a.md")))
    sandbox.faults.append(Fault(status=529, times=None))
    said = text_of(editor.get(Plan.objects.get().get_absolute_url()))
    assert "/a.md" not in said
    assert "shows once the API can confirm" in said
