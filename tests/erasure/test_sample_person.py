from console.sandbox import sample
from tests.erasure.roeder import erase_people
from tests.support import contents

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
