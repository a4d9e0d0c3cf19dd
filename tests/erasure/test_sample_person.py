from console.models import Erasure, Memory
from console.sandbox import sample
from tests.erasure.roeder import approve, erase_people, open_request, press, say
from tests.support import contents, text_of

LIST = f"reference,name,email,phone\nR-1,{sample.PERSON_NAME},{sample.PERSON_EMAIL},{sample.PERSON_PHONE}\n"


def test_the_sample_person_is_erased_and_her_namesake_and_her_panel_stay(sandbox):
    sandbox.seed()
    workspace = sandbox.workspace
    stores = {store["name"]: store["id"] for store in workspace.stores()}
    namesake = contents(workspace, stores[sample.NAMESAKE_STORE])

    erase_people("--delete-stores", listed=LIST)

    assert {store["name"] for store in workspace.stores()} == stores.keys() - {sample.PERSON_STORE}
    assert contents(workspace, stores[sample.NAMESAKE_STORE]) == namesake
    panel = contents(workspace, stores[sample.SHARED_STORE])
    assert "wheelchair" not in panel[sample.PERSON_SECTION_PATH]
    assert "Likes the new lamp" in panel[sample.PERSON_SECTION_PATH]
    assert "Ms Keller" in panel["/calls.md"]
    assert (
        "- Buyer: [erased], [erased]\n"
        in contents(workspace, stores[sample.SALES_STORE])[sample.PERSON_MENTION_PATH]
    )


def test_the_answers_in_the_guide_lead_to_a_complete_receipt(sandbox, admin):
    sandbox.seed()
    given = {"names": sample.PERSON_NAME, "emails": sample.PERSON_EMAIL, "phones": sample.PERSON_PHONE}
    page = open_request(admin, **given, ids="")
    assert page.context["open_count"] == 3
    page = say(admin, page, store=True, extent=True, match=True)

    (further,) = [card.question for card in page.context["questions"] if card.question.is_open]
    assert (further.kind, further.label) == ("extent", "Ms Keller")
    page = press(admin, page, no=further.key)
    assert "Every question is answered" in text_of(page)

    archived = Memory.objects.get(path="/tickets/3107.md").id
    approve(admin, press(admin, page, do="delete", listed=archived, ticked=archived))
    assert Erasure.objects.get().receipt["status"] == "complete"
