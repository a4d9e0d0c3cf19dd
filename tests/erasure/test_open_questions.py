"""A question about a place outlasts the name in it, in every later case."""

import pytest

from console.models import Erasure
from console.sandbox import Fault
from tests.erasure.roeder import approve, erase_people, follow_up, open_request, press, say, store_ids
from tests.support import contents, text_of
from tests.writers import Writer

LIST = "reference,name,email\nDSR-12,Tobias Röder,t.roeder@example.org\n"
HIRING = "## Hiring\n- Two offers\n"
TIED = {
    "quotation": "E-mail from Tobias Röder:\n\n> Bad asthma\n",
    "list": "Tobias Röder:\n\n- Bad asthma\n",
    "letter": "From: t.roeder@example.org\nSubject: Boiler\n\nBad asthma\n",
    "signature": "Bad asthma\n\n— Tobias Röder\n",
}


@pytest.mark.parametrize("is_watched", [True, False])
@pytest.mark.parametrize("is_theirs", [True, False])
@pytest.mark.parametrize(
    "place", ["section", "passage", "beside", "column", "rows", "memory", "store", *TIED]
)
def test_a_follow_up_asks_again(admin, workspace, store, place, is_watched, is_theirs):
    workspace.create_memory(store, "/a.md", HIRING)
    if place == "section":
        Writer(workspace, store, None).put("/a.md", f"## Boiler (Tobias Röder)\n- Has asthma\n\n{HIRING}")
    elif place == "passage":
        Writer(workspace, store, None).put("/a.md", f"Tobias Röder rang. He has asthma.\n\n{HIRING}")
    elif place == "beside":
        workspace.create_memory(store, "/b.html", "<ul><li>Bins<li>Tobias Röder<br>Bad asthma<li>Lift")
    elif place == "column":
        workspace.create_memory(store, "/b.csv", "Field,Tobias Röder\nHealth,asthma\n")
    elif place == "rows":
        workspace.create_memory(store, "/b.csv", "Name,Note\nIda Holm,lamp\nTobias Röder,rang\n,asthma\n")
    elif place in TIED:
        workspace.create_memory(store, "/b.md", f"# Day\n\nIda Holm wants a lamp.\n\n{TIED[place]}")
    elif place == "memory":
        workspace.create_memory(store, "/lead-tobias-roeder.md", "Has asthma")
    else:
        workspace.create_memory(workspace.create_store("Lead: Tobias Röder")["id"], "/b.md", "Has asthma")
    assert erase_people(listed=LIST)[0]["status"] == "incomplete"

    page = follow_up(admin, Erasure.objects.get(), is_watched=is_watched)
    (question,) = page.context["report"].open_questions
    receipt = approve(admin, press(admin, page, **{"yes" if is_theirs else "no": question.key}))

    assert receipt.context["case"].receipt["status"] == "complete"
    assert ("asthma" in str([workspace.versions(each) for each in store_ids(workspace)])) != is_theirs
    assert ("was kept in 1 place" in receipt.context["case"].receipt["statement"]) != is_theirs
    assert HIRING in contents(workspace, store)["/a.md"]


def test_a_fact_that_an_agent_adds_during_the_erasure_is_asked_about(admin, sandbox, workspace, store):
    memory = workspace.create_memory(store, "/a.md", "Wrote to t.roeder@example.org today.\n")
    page = open_request(admin)

    def write():
        workspace.update_memory(store, memory["id"], content=memory["content"] + "Moving to York.\n")

    sandbox.faults.append(Fault("POST", memory["id"], hook=write))
    page = approve(admin, page)
    (question,) = page.context["report"].open_questions
    receipt = approve(admin, press(admin, page, yes=question.key))

    assert receipt.context["case"].receipt["status"] == "complete"
    assert "York" not in str(workspace.versions(store))


def test_a_yes_does_not_erase_a_sentence_that_an_agent_adds_afterwards(admin, sandbox, workspace, store):
    memory = workspace.create_memory(
        store, "/a.md", "Wrote to t.roeder@example.org today.\nMoving to York.\n"
    )
    page = say(admin, open_request(admin), extent=True)

    def write():
        workspace.update_memory(store, memory["id"], content=memory["content"] + "The boiler leaks.\n")

    sandbox.faults.append(Fault("POST", memory["id"], hook=write))
    page = approve(admin, page)

    assert contents(workspace, store)["/a.md"] == "Wrote to [erased] today.\n[erased].\nThe boiler leaks.\n"
    assert approve(admin, say(admin, page, extent=False)).context["case"].receipt["status"] == "complete"


def test_the_pages_say_when_no_name_was_looked_for(admin, workspace, store):
    workspace.create_memory(store, "/a.md", "Wrote to t.roeder@example.org today.\n")
    page = open_request(admin, names="")
    assert "No name was given or found" in text_of(page)
    assert "No name was given or found" in text_of(approve(admin, page))
