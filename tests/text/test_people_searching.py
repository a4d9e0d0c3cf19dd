"""From a request's identifiers to its leads and namesakes, and what the search costs."""

import json

import pytest

from console.text.people import (
    Person,
    Request,
    Verdict,
    flag_answers,
    investigate,
    investigation,
)
from tests.customers.workspace import ListWorkspace
from tests.text.people_support import Shop, confirm_matches, everything, greta, labels, one_memory


@pytest.fixture
def shop():
    return Shop()


def test_an_unticked_lead_is_left_and_each_clue_has_its_hits(shop):
    report = shop.workspace.look(greta(phones=["+1 202 555 0111"]))
    hits = {clue.value: report.hits[clue.key] for clue in report.clues}
    assert hits["+1 202 555 0111"] == 0
    assert hits["gk84@example.net"] == 2
    assert not {"+1 202 555 0199", "LM-20931"} & hits.keys()
    assert "Koehler, Greta" in report.forms

    lead = next(clue for clue in report.clues if clue.value == "gk84@example.net")
    shop.workspace.erase(greta(unticked=[lead.key]))

    assert shop.text("/van.md") == "Nobody at [erased]. Told gk84@example.net.\n"


def test_an_address_that_a_flatmate_shares_is_asked_and_stays_in_his_profile(shop):
    profile = "# Omar Said\n- Address: 9 Larch Close, York YO1 7HH\n"
    shop.add("/files/said.md", profile)
    assert "9 Larch Close, York YO1 7HH" in labels(shop.workspace.look(greta()))

    shop.workspace.erase(greta(), confirm_matches)

    assert shop.text("/files/said.md") == profile
    assert "Larch" not in shop.text("/van.md")


def test_with_only_a_name_two_customers_of_that_name_are_both_asked_about(shop):
    shop.workspace.add_store("Greta Köhler", {"customer_id": "K-40417"})

    report = shop.workspace.look(Person(["Greta Köhler"]))

    assert not report.has_work
    assert flag_answers(report, delete_stores=True, possible=None) == {}


@pytest.mark.parametrize("remembered", [1, 100])
def test_many_requests_share_each_scan_and_get_the_same_answers(shop, monkeypatch, remembered):
    monkeypatch.setattr(investigation, "MOST_REMEMBERED", remembered)
    people = [
        greta(),
        Person(["Omar Said"]),
        *(Person([f"No{letter} Body{letter}"]) for letter in "abcdefgh"),
    ]
    alone = [shop.workspace.look(person) for person in people]
    shop.workspace.calls.clear()

    reports = investigate([Request(person) for person in people], shop.workspace)

    for report, expected in zip(reports, alone, strict=True):
        assert report.dossier == expected.dossier
        assert report.hits == expected.hits
        assert [place.finding.key for place in report.places()] == [
            place.finding.key for place in expected.places()
        ]
    assert shop.workspace.calls["scan"] == 2


def test_a_support_line_in_every_store_is_sampled_and_not_loaded_everywhere(shop):
    shop.add("/phones.md", "Phone: +1 202 555 0198\n", shop.own)
    for number in range(400):
        store_id = shop.workspace.add_store(f"user_{number}", {"customer_id": f"K-{50000 + number}"})
        shop.workspace.add_memory(store_id, "/a.md", f"Ring +1 202 555 0198, note {number}")

    report = shop.workspace.look(greta())

    assert "+1 202 555 0198" not in [clue.value for clue in report.clues]
    assert {memory.store_id for memory in report.memories} == {shop.own, shop.namesake, shop.shared}


def test_no_key_or_repr_gives_an_identifier_away(shop):
    report = shop.workspace.look(greta(salt="a"))
    other = shop.workspace.look(greta(salt="b"))

    assert not {each.key for each in report.questions} & {each.key for each in other.questions}
    assert "Köhler" not in repr([report, report.dossier, report.clues, report.questions, *report.places()])


@pytest.mark.parametrize(
    ("person", "problem"),
    [
        (Person(names=[" "]), "Enter at least one"),
        (Person(ids=["7"]), "An id is too short"),
        (Person(emails=["greta@"]), "not complete"),
        (Person(phones=["555"]), "fewer than 7 digits"),
        (Person(names=["a" * 301]), "longer than 300"),
    ],
)
def test_a_request_that_cannot_be_searched_for_says_why(person, problem):
    assert problem in person.problems()[0]


def test_a_typed_identifier_is_sorted_by_its_looks():
    person = Person()
    for typed in ("Greta K", "g@example.org", "+1 202 555 0142", "K-40417", "9 Larch Close, York YO1 7HH"):
        person.add(typed)
    assert [kind for kind, _ in person.identifiers()] == ["name", "email", "phone", "id", "address"]


def test_a_second_account_under_her_address_is_asked_about_and_a_households_is_not(shop):
    shop.workspace.add_store("second", {"customer_id": "K-50001", "email": "g.koehler@example.org"})
    shop.workspace.add_store("husband", {"customer_id": "K-50002", "phone": "202-555-0142"})

    report = shop.workspace.look(greta())

    asked = {each.label: each.places[0].finding.verdict for each in report.questions if each.kind == "store"}
    assert asked == {"user_91be07": Verdict.SURE, "second": Verdict.POSSIBLE}


def test_a_customer_number_from_her_profile_leads_to_the_record_that_it_keys(shop):
    shop.add("/account.md", "Customer number: CUST55012\n", shop.own)
    shop.add("/state.json", '{"CUST55012": {"ill": true}, "CUST55999": {"ill": false}}')
    assert "CUST55012" in labels(shop.workspace.look(greta()))

    shop.workspace.erase(greta(), confirm_matches)

    assert shop.text("/state.json") == '{"CUST55999": {"ill": false}}'


def test_with_only_an_id_her_name_is_taken_from_her_own_places(shop):
    check = shop.workspace.erase(Person(ids=["K-40417"]))

    assert shop.own not in shop.workspace.all_stores
    assert shop.text("/day.md") == "# Day\n\n## Omar Said\n- Quote\n"
    assert "Ms Köhler" in labels(check)
    assert "Greta Köhler" in shop.text("/about.md")


def test_a_yes_to_her_name_does_not_take_in_a_namesake_known_by_an_id_that_was_not_given():
    workspace = ListWorkspace()
    workspace.add_store("user_1", {"customer_id": "K-40417", "email": "g.koehler@example.org"})
    table = "| Customer | Id |\n|-|-|\n| Greta Köhler | K-77001 |\n"
    memory_id = workspace.add_memory(workspace.add_store("Notes"), "/a.md", table + "| Greta Köhler | |\n")

    workspace.erase(Person(["Greta Köhler"], ["g.koehler@example.org"]), confirm_matches)

    assert workspace.head(memory_id).content == table


@pytest.mark.parametrize(
    ("rows", "nicknames"),
    [("| | |\n|-|-|\n| **Known as** | Gitta |\n", ["Gitta"]), ("| Nickname | Town |\n|-|-|\n", [])],
)
def test_a_nickname_is_taken_from_a_table_of_labels_but_not_from_a_header(rows, nicknames):
    report = one_memory("/K-40417.md", f"# Greta Köhler\n\n{rows}").look(greta())
    assert [clue.value for clue in report.clues if clue.kind == "nickname"] == nicknames


def test_an_address_that_json_escapes_leads_to_where_it_is_written_plainly():
    profile = {"name": "Greta Köhler", "notiz": "Sie wohnt in der Hauptstraße 5, 50667 Köln"}
    workspace = one_memory("/K-40417.json", json.dumps(profile))
    workspace.add_memory("store0", "/van.md", "Hauptstraße 5, 50667 Köln\n")
    assert workspace.erase(greta()).is_complete
    assert everything(workspace) == "[erased]\n"
