"""A question about a place outlasts the name in it, in every later case."""

import pytest

from console.models import Erasure, Watch
from tests.erasure.roeder import approve, erase_people, open_request, press
from tests.support import contents, text_of

LIST = "reference,name,email\nDSR-12,Tobias Röder,t.roeder@example.org\n"
HIRING = "## Hiring\n- Two offers\n"


@pytest.mark.parametrize("is_watched", [True, False])
@pytest.mark.parametrize("is_theirs", [True, False])
def test_a_follow_up_asks_again_about_a_section(admin, workspace, store, is_watched, is_theirs):
    workspace.create_memory(store, "/a.md", f"## Boiler (Tobias Röder)\n- Has asthma\n\n{HIRING}")
    assert erase_people(listed=LIST)[0]["status"] == "incomplete"
    if not is_watched:
        Watch.objects.all().delete()

    page = open_request(admin, f"/erasures/new/?follows={Erasure.objects.get().id}")
    (question,) = page.context["report"].open_questions
    receipt = approve(admin, press(admin, page, **{"yes" if is_theirs else "no": question.key}))

    assert receipt.context["case"].receipt["status"] == "complete"
    assert ("asthma" in str(workspace.versions(store))) != is_theirs
    assert HIRING in contents(workspace, store)["/a.md"]


def test_the_pages_say_when_no_name_was_looked_for(admin, workspace, store):
    workspace.create_memory(store, "/a.md", "Wrote to t.roeder@example.org today.\n")
    page = open_request(admin, names="")
    assert "No name was given or found" in text_of(page)
    assert "No name was given or found" in text_of(approve(admin, page))
