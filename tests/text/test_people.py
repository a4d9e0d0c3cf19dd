"""What an erasure does to a small workspace, and what it remembers for later checks."""

import json

import pytest

from console.text.people import (
    Dossier,
    Judge,
    Verdict,
    Version,
    flag_answers,
    passages,
)
from tests.customers.workspace import ListWorkspace
from tests.text.people_support import Shop, confirm_matches, greta, labels


@pytest.fixture
def shop():
    return Shop()


def test_a_person_is_erased_and_everyone_else_is_left(shop):
    before = {path: shop.text(path) for path in shop.ids}

    check = shop.workspace.erase(greta())

    assert {path: shop.text(path) for path in shop.ids} == {
        **before,
        "/profile.md": None,
        "/orders.md": None,
        "/files/k-40417.md": None,
        "/MEMORY.md": "- [Omar](files/omar.md): content\n",
        "/day.md": "# Day\n\n## Omar Said\n- Quote\n",
        "/van.md": "Nobody at [erased]. Told [erased].\n",
        "/duty.md": '---\nbackup: "[erased] (nights)"\n---\nTry **[erased]**.\n',
        "/phone.json": '{"redial": "[erased]", "tries": 3}\n',
    }
    assert {store.name: store.metadata for store in shop.workspace.all_stores.values()} == {
        "Customer: Greta Köhler": {"customer_id": "K-77001"},
        "Desk notes": {"owner": "[erased]"},
    }
    assert labels(check) == ["Ms Köhler", "ORD-7730012"]
    assert not check.is_complete


def test_answers_given_after_her_store_is_gone_complete_the_case(shop):
    answers = {}
    first = shop.workspace.erase(greta(), answers=answers)
    stored = Dossier.from_data(json.loads(json.dumps(first.dossier.to_data())))

    check = shop.workspace.erase(greta(), confirm_matches, answers, stored)

    assert check.is_complete
    assert shop.text("/calls.md") == "[erased] rang.\n[erased] came back.\nLM-20931 is sold out.\n"
    assert "Greta Köhler" in shop.text("/about.md")


def test_a_follow_up_with_a_new_salt_still_knows_the_leads_and_the_namesake(shop):
    earlier = shop.workspace.erase(greta(), confirm_matches).dossier
    shop.add("/new.md", "Mail to gk84@example.net bounced.\nWe met Greta Köhler.\n")

    check = shop.workspace.erase(greta(salt="new"), earlier=earlier)

    assert shop.text("/new.md") == "Mail to [erased] bounced.\nWe met Greta Köhler.\n"
    assert labels(check) == ["Greta Köhler"]


def test_a_store_is_never_deleted_unasked(shop):
    report = shop.workspace.look(greta())

    assert [(each.kind, each.label) for each in report.questions][0] == ("store", "user_91be07")
    assert not any(store.delete for store in report.stores)
    assert flag_answers(report, delete_stores=False, possible=True).keys() == {
        question.key for question in report.questions if question.kind == "match"
    }


def test_identical_matches_are_one_question_and_can_be_answered_apart(shop):
    shop.add("/more.md", "Ms Köhler wants a lamp, says g.koehler@example.com.\nFrau Koehler is a supplier.\n")
    question = next(each for each in shop.workspace.look(greta()).questions if each.label == "Ms Köhler")
    supplier = max(question.places, key=lambda place: place.finding.start)
    assert len(question.places) == 3

    shop.workspace.erase(greta(), answers={question.key: True, supplier.finding.key: False})

    assert shop.text("/more.md").startswith("[erased] wants a lamp")
    assert shop.text("/more.md").endswith("Frau Koehler is a supplier.\n")


def test_a_section_can_be_kept_without_its_mentions(shop):
    places = shop.workspace.look(greta()).places()
    section = next(place.finding for place in places if place.finding.kind == "section")

    shop.workspace.erase(greta(), answers={section.key: False})

    assert "## [erased] ([erased])\n- Born" in shop.text("/day.md")


def test_a_stored_dossier_applies_to_a_head_that_has_changed(shop):
    dossier = Dossier.from_data(shop.workspace.look(greta()).dossier.to_data())
    head = Version(
        "new", shop.shared, shop.ids["/van.md"], "/van.md", "New. Told gk84@example.net.\n", None, True
    )

    result = Judge(dossier, {}).memory([head])

    assert result.content == "New. Told [erased].\n"
    assert result.redact == ["new"]


def test_the_question_about_a_crowded_part_outlasts_the_name_in_it(shop):
    shop.add("/shelf.md", "| Item | Wished for |\n|-|-|\n| Lamp | K-40417 |\n| Rug | nobody |\n")
    answers = {}
    check = shop.workspace.erase(greta(), answers=answers)
    assert "| Lamp | [erased] |" in shop.text("/shelf.md")
    assert "extent" in [question.kind for question in check.open_questions]

    shop.workspace.erase(greta(), confirm_matches, answers, check.dossier)

    assert shop.text("/shelf.md") == "| Item | Wished for |\n|-|-|\n| Rug | nobody |\n"


def test_a_renamed_memory_stays_hers_and_a_reused_one_does_not(shop):
    renamed = shop.add("/notes/k-40417.md", "Allergic to wool.\n")
    shop.workspace.write(renamed, path="/old/17.md")
    reused = shop.add("/current.md", "# Greta Köhler (K-40417)\nIs upset.\n")
    shop.workspace.write(reused, "# Omar Said\nIs upset.\n")

    shop.workspace.erase(greta())

    assert shop.workspace.memories[renamed] == []
    assert [version.content for version in shop.workspace.memories[reused]] == ["# Omar Said\nIs upset.\n"]


def test_an_index_line_goes_though_it_does_not_name_her(shop):
    shop.add("/cases/17.md", "---\ncustomer_id: K-40417\n---\nAsthma.\n")
    shop.add("/cases/index.md", "- [The wool case](17.md): asthma\n- [Another](18.md)\n")

    shop.workspace.erase(greta())

    assert shop.text("/cases/index.md") == "- [Another](18.md)\n"


def test_a_session_loses_her_identifiers_and_a_namesakes_keeps_its_title(shop):
    hers = shop.workspace.add_session("Greta Köhler: lamp", {"customer_id": "K-40417", "queue": "b"})
    other = shop.workspace.add_session("Greta Köhler: rug", {}, [shop.namesake])

    shop.workspace.erase(greta(), confirm_matches)

    assert shop.workspace.sessions[hers].title == "[erased]: lamp"
    assert shop.workspace.sessions[hers].metadata == {"customer_id": "[erased]", "queue": "b"}
    assert shop.workspace.sessions[other].title == "Greta Köhler: rug"


@pytest.mark.parametrize("sign", ["people", "companions"])
def test_a_store_that_looks_shared_is_kept(sign):
    workspace = ListWorkspace()
    store_id = workspace.add_store("Desk of K-40417")
    if sign == "people":
        workspace.add_memory(store_id, "/a.md", "## Omar Said\nx\n## Ida Holm\ny\n## K-50001\nz\n")
    for number in range(10 * (sign == "companions")):
        workspace.add_session("Chat", {}, [store_id, workspace.add_store(f"other {number}")])

    assert workspace.erase(greta()).is_complete
    assert workspace.all_stores[store_id].name == "Desk of [erased]"


def test_the_access_document_has_her_places_and_nobody_elses_details(shop):
    shop.workspace.write(shop.ids["/files/k-40417.md"], "")
    shop.add("/meet.md", "K-40417 met Omar Said (omar@example.org, K-50001) and Zebedee Quill.\n")

    found = passages(shop.workspace.look(greta()))

    document = "\n".join(passage.text for passage in found)
    for hers in ("Lost her job", "Born 1984-06-02", "ORD-7730012: lamp", "gk84@example.net", "Gretl"):
        assert hers in document
    for others in ("Omar", "omar@", "K-50001", "Quill", "greta@example.com", "K-77001", "Ms Köhler"):
        assert others not in document
    assert [passage.is_current for passage in found if "Lost her job" in passage.text] == [False]


def test_someone_elses_places_are_listed(shop):
    kept = [
        place for place in shop.workspace.look(greta()).places() if place.finding.verdict == Verdict.OTHER
    ]
    assert {place.store_id for place in kept} == {shop.namesake}
