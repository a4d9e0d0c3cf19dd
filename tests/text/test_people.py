import json

import pytest

from console.text.people import (
    Dossier,
    Judge,
    Person,
    Request,
    Verdict,
    Version,
    flag_answers,
    investigate,
    investigation,
    passages,
)
from tests.customers.workspace import ListWorkspace


def greta(**changes):
    given = {"emails": ["g.koehler@example.org"], "phones": ["+1 202 555 0142"], "ids": ["K-40417"]}
    return Person(**{"names": ["Greta Köhler"], **given, **changes})


class Shop:
    """Greta's store, a namesake's, and a shared one that she owns."""

    def __init__(self):
        self.workspace = workspace = ListWorkspace()
        self.own = workspace.add_store("user_91be07", {"customer_id": "K-40417"})
        self.namesake = workspace.add_store("Customer: Greta Köhler", {"customer_id": "K-77001"})
        self.shared = workspace.add_store("Desk notes", {"owner": "g.koehler@example.org"})
        self.ids = {}
        self.add(
            "/profile.md",
            "- Name: Greta Köhler (goes by Gretl)\n- Address: 9 Larch Close, York YO1 7HH\n"
            "- Other e-mail: gk84@example.net\n- Was given the helpline, +1 202 555 0199\n",
            self.own,
        )
        self.add("/orders.md", "- ORD-7730012: lamp LM-20931\n", self.own)
        self.add(
            "/about.md", "- Name: Greta Köhler\n- E-mail: greta@example.com\n- Has LM-20931\n", self.namesake
        )
        self.add("/MEMORY.md", "- [G. Köhler](files/k-40417.md): asthma\n- [Omar](files/omar.md): content\n")
        self.add("/files/k-40417.md", "Asthma. Lost her job.\n")
        self.add("/files/omar.md", "# Omar Said\nomar@example.org. The helpline is +1 202 555 0199.\n")
        self.add(
            "/day.md", "# Day\n\n## Koehler, Greta (K-40417)\n- Born 1984-06-02\n\n## Omar Said\n- Quote\n"
        )
        self.add("/van.md", "Nobody at 9 Larch Close, York YO1 7HH. Told gk84@example.net.\n")
        self.add(
            "/duty.md", "---\nbackup: g.koehler@example.org (nights)\n---\nTry **g.koehler@example.org**.\n"
        )
        self.add("/phone.json", '{"redial": 2025550142, "tries": 3}\n')
        self.add("/calls.md", "Ms Köhler rang.\nORD-7730012 came back.\nLM-20931 is sold out.\n")

    def add(self, path, text, store_id=None):
        self.ids[path] = self.workspace.add_memory(store_id or self.shared, path, text)
        return self.ids[path]

    def text(self, path):
        head = self.workspace.head(self.ids[path])
        return head and head.content


@pytest.fixture
def shop():
    return Shop()


def labels(report):
    return sorted(question.label for question in report.open_questions)


def say(answer):
    return lambda report: {question.key: answer for question in report.open_questions}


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

    check = shop.workspace.erase(greta(), say(True), answers, stored)

    assert check.is_complete
    assert shop.text("/calls.md") == "[erased] rang.\n[erased] came back.\nLM-20931 is sold out.\n"
    assert "Greta Köhler" in shop.text("/about.md")


def test_a_follow_up_with_a_new_salt_still_knows_the_leads_and_the_namesake(shop):
    earlier = shop.workspace.erase(greta(), say(True)).dossier
    shop.add("/new.md", "Mail to gk84@example.net bounced.\nWe met Greta Köhler.\n")

    check = shop.workspace.erase(greta(salt="new"), earlier=earlier)

    assert shop.text("/new.md") == "Mail to [erased] bounced.\nWe met Greta Köhler.\n"
    assert labels(check) == ["Greta Köhler"]


def test_a_store_is_never_deleted_unasked(shop):
    report = shop.workspace.look(greta())

    assert [(each.kind, each.label) for each in report.questions][0] == ("store", "user_91be07")
    assert not any(store.delete for store in report.stores)
    assert flag_answers(report, delete_stores=False, possible=True).keys() == {
        question.key for question in report.questions[1:]
    }


def test_identical_matches_are_one_question_and_can_be_answered_apart(shop):
    shop.add("/more.md", "Ms Köhler wants a lamp, says g.koehler@example.com.\nFrau Koehler is a supplier.\n")
    question = next(each for each in shop.workspace.look(greta()).questions if each.label == "Ms Köhler")
    supplier = max(question.places, key=lambda place: place.finding.start)
    assert len(question.places) == 3

    shop.workspace.erase(greta(), answers={question.key: True, supplier.finding.key: False})

    assert shop.text("/more.md").startswith("[erased] wants a lamp")
    assert shop.text("/more.md").endswith("Frau Koehler is a supplier.\n")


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

    shop.workspace.erase(greta(), say(True), answers, check.dossier)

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

    shop.workspace.erase(greta(), say(True))

    assert shop.workspace.sessions[hers].title == "[erased]: lamp"
    assert shop.workspace.sessions[hers].metadata == {"customer_id": "[erased]", "queue": "b"}
    assert shop.workspace.sessions[other].title == "Greta Köhler: rug"


def test_an_address_that_a_flatmate_shares_is_asked_and_stays_in_his_profile(shop):
    profile = "# Omar Said\n- Address: 9 Larch Close, York YO1 7HH\n"
    shop.add("/files/said.md", profile)
    assert "9 Larch Close, York YO1 7HH" in labels(shop.workspace.look(greta()))

    shop.workspace.erase(greta(), say(True))

    assert shop.text("/files/said.md") == profile
    assert "Larch" not in shop.text("/van.md")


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


def test_someone_elses_places_are_listed(shop):
    kept = [
        place for place in shop.workspace.look(greta()).places() if place.finding.verdict == Verdict.OTHER
    ]
    assert {place.store_id for place in kept} == {shop.namesake}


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

    shop.workspace.erase(greta(), say(True))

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

    workspace.erase(Person(["Greta Köhler"], ["g.koehler@example.org"]), say(True))

    assert workspace.head(memory_id).content == table
