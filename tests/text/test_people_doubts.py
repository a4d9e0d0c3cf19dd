"""Where a place may or may not be theirs, nothing but the name goes unasked, and the case stays open."""

import json
import tomllib

import pytest

from console.text.people import Person, passages
from tests.text.people_support import everything, one_memory, priya, say_yes

FACT = "asthma"


def only_an_address():
    return Person(emails=["priya@example.org"])


def assert_it_is_asked_about(workspace, person):
    answered = workspace.copy()
    assert not workspace.erase(person).is_complete
    assert FACT in everything(workspace)
    assert answered.erase(person, say_yes).is_complete
    assert FACT not in everything(answered)


@pytest.mark.parametrize(
    ("name", "metadata"),
    [
        ("Agent memory Priya Raman", {}),
        ("support-agent-CU-20418", {}),
        ("user_priya@example.org", {}),
        ("Lead: Priya Raman", {}),
        ("wa_447700900412", {}),
        ("Priya Raman handover", {}),
        ("Spring campaign (Priya Raman)", {}),
        ("mem-1", {"contact_id": "CU-20418"}),
        ("mem-1", {"support_customer": "CU-20418"}),
    ],
)
def test_a_store_that_they_may_only_work_in(name, metadata):
    assert_it_is_asked_about(one_memory("/notes.md", f"Has {FACT}.\n", name, metadata), priya())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/leads/lead-priya-raman.md", "Has asthma.\n"),
        ("/priya-raman/customers/tom-baker.md", "Tom Baker has asthma.\n"),
        ("/a.md", "## Spring campaign (Priya Raman)\n- About asthma\n\n## Hiring\n- None\n"),
        ("/a.md", "# Handover from Priya Raman\n- The caller has asthma\n"),
        ("/a.md", "## Priya Raman\nLikes tea.\n\n---\n\nThe asthma leaflet is out.\n"),
        ("/a.md", "## Priya Raman\nLikes tea.\n\nTom Baker rang about his asthma.\n"),
        ("/a.md", "| Contact | Note |\n|---|---|\n| Priya Raman | asthma |\n| Tom Baker | none |\n"),
        ("/a.md", "| From | To | For |\n|---|---|---|\n| Priya Raman | Tom Baker | asthma |\n"),
        ("/a.json", '[{"lead": "Priya Raman", "note": "asthma"}, {"lead": "Tom Baker"}]'),
        (
            "/a.json",
            '{"customer": {"name": "Priya Raman"}, "engineer": {"name": "Tom Baker"}, "note": "asthma"}',
        ),
    ],
)
def test_a_memory_or_a_part_that_may_hold_more_than_them(path, text):
    assert_it_is_asked_about(one_memory(path, text), priya())


@pytest.mark.parametrize(
    "text",
    [
        "## Priya Raman\nHer email is priya@example.org. Has asthma.\n\n## Tom Baker\nNone.\n",
        "## Zuleika Vantongeren\nWrites from priya@example.org. Has asthma.\n",
        "## Anna Berg\nEmail: priya@example.org\nHas asthma.\n\n## Anna Holm\nEmail: priya@example.org\n",
        "The user is Zuleika Vantongeren.\nShe writes from priya@example.org, and has asthma.\n",
    ],
)
def test_a_named_place_with_their_address_when_the_request_has_no_name(text):
    assert_it_is_asked_about(one_memory("/a.md", text), only_an_address())


def test_a_yes_to_such_a_place_gives_the_name():
    workspace = one_memory("/a.md", "## Zuleika Vantongeren\nWrites from priya@example.org.\n")
    workspace.add_memory("store0", "/b.md", "- Zuleika Vantongeren: asthma\n- Tom Baker: none\n")
    workspace.erase(only_an_address(), say_yes)
    assert everything(workspace).strip() == "- Tom Baker: none"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/a.md", "## Mitglied M-060544\n* asthma\n\n## Mitglied M-011708\n* Urlaub\n"),
        ("/a.toml", '[owing.M-060544]\nwhy = "asthma"\n\n[owing.M-011708]\nwhy = "away"\n'),
        ("/a.jsonl", '{"member_id": "M-060544", "note": "asthma"}\n{"member_id": "M-011708"}\n'),
    ],
)
def test_a_part_under_a_member_number_that_their_own_place_gives(path, text):
    workspace = one_memory(path, text)
    workspace.add_memory("store0", "/priya-raman.md", "Karte M-060544 ausgegeben.\n")
    assert_it_is_asked_about(workspace, priya())


def test_indented_lines_go_with_the_name_above_them():
    workspace = one_memory("/a.md", "Priya Raman:\n  health: asthma\nTom Baker:\n  health: fine\n")
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == "Tom Baker:\n  health: fine\n"


@pytest.mark.parametrize(("name", "key"), [("mem", "user_ids"), ("Family Raman", "members")])
def test_a_store_that_lists_several_customers_is_shared(name, key):
    workspace = one_memory("/a.md", FACT, name, {key: "CU-20418, CU-20419"})
    workspace.erase(priya(), say_yes)
    assert workspace.all_stores["store0"].metadata == {key: "[erased], CU-20419"}


def test_records_with_no_blank_line_between_them_are_told_apart():
    others = "Customer: Tom Baker\nIssue: gout\n"
    workspace = one_memory("/a.md", f"Customer: Priya Raman\nIssue: asthma\n{others}")
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == others


def test_another_persons_message_to_them_is_not_removed_unasked():
    lines = '{"from": "priya@example.org", "to": "tom@example.org"}\n'
    lines += '{"from": "tom@example.org", "to": "priya@example.org", "body": "gout"}\n'
    workspace = one_memory("/a.jsonl", lines)
    workspace.erase(priya())
    assert "gout" in everything(workspace)


def test_a_note_that_gives_the_name_another_address_shows_a_namesake():
    text = "Priya Raman is allergic to nuts.\nEmail: praman@example.com\n"
    workspace = one_memory("/a.md", text)
    workspace.erase(priya())
    assert everything(workspace) == text


def test_a_yes_to_one_line_does_not_pass_to_its_twin():
    line = "Ms Raman says that a screw is missing.\n"
    workspace = one_memory("/a.md", line)
    workspace.write("memory0", line + line)
    (question,) = workspace.look(priya()).questions
    answers = {place.finding.key: place.finding.start == 0 for place in question.places}
    workspace.erase(priya(), answers=answers)
    assert everything(workspace) == line.replace("Ms Raman", "[erased]") + line


def test_their_own_store_introduces_them_in_any_memory():
    workspace = one_memory("/facts.md", "User is Zuleika Vantongeren.\n", "assistant-CU-20418")
    workspace.add_memory(workspace.add_store("Team"), "/a.md", "- Zuleika Vantongeren: asthma\n")
    workspace.erase(Person(ids=["CU-20418"]))
    assert FACT not in everything(workspace)


def test_two_sections_with_the_same_heading_are_answered_apart():
    relatives = "## Ms Raman\n- gout\n"
    workspace = one_memory("/a.md", f"## Ms Raman\n- asthma\n\n{relatives}")
    (question,) = workspace.look(priya()).questions
    answers = {place.finding.key: place.finding.start == 0 for place in question.places}
    assert workspace.erase(priya(), answers=answers).is_complete
    assert everything(workspace) == relatives


def test_a_neighbours_flat_and_a_guarantors_phone_are_not_theirs():
    own = "# Priya Raman\nAddress: Flat 7, 2 Alder Road, Leeds LS7 7QT\nBacker: Leila Dunmore, 07700 900540\n"
    others = "Key at Flat 1, 2 Alder Road, Leeds LS7 7QT. Ring 07700 900540.\n"
    workspace = one_memory("/a.md", own)
    workspace.add_memory("store0", "/will-raman.md", others)
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == others


def test_toml_still_parses():
    workspace = one_memory(
        "/a.toml", 'dialled = 7700900412\nnote = "ring 7700900412"\n\n[seen]\nCU-20418 = true\n'
    )
    workspace.erase(priya())
    expected = {"dialled": "[erased]", "note": "ring [erased]", "seen": {}}
    assert tomllib.loads(everything(workspace)) == expected


def test_an_access_document_leaves_out_the_rest_of_another_persons_entry():
    workspace = one_memory("/a.md", "- Tom Baker (brother of Priya Raman): has asthma\n")
    assert [passage.text for passage in passages(workspace.look(priya()))] == ["… brother of Priya Raman …"]


@pytest.mark.parametrize("name", ["August Winter", "April Love", "May Okafor"])
def test_an_entry_under_a_name_that_is_also_a_word_is_not_part_of_their_section(name):
    others = f"**{name}** <{name.split()[1].lower()}7@example.org>\n- gout\n"
    workspace = one_memory("/a.md", f"# Cases\n\n## Priya Raman\n\nHas asthma.\n\n{others}")
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == f"# Cases\n\n{others}"


def test_an_address_in_a_section_of_another_persons_profile_is_not_surely_theirs():
    address = "## Address\n12 Elm Grove, Bath BA1 5HG\n"
    relatives = f"## Identity\n- Name: Xiuying Raman\n- Customer id: CU-31177\n\n{address}"
    workspace = one_memory("/notes/a.md", relatives)
    workspace.add_memory(workspace.add_store("CU-20418"), "/profile.md", f"# Priya Raman\n\n{address}")
    workspace.erase(priya())
    assert everything(workspace) == relatives


@pytest.mark.parametrize("second", ["- Priya Raman: asthma\n", "- Priya Raman: asthma\n  - since May\n"])
def test_namesakes_items_that_start_alike_are_answered_apart(second):
    first = "- Priya Raman: asthma\n"
    rest = "- Priya Raman (CU-31177): gout\n"
    workspace = one_memory("/a.md", first + rest)
    workspace.write("memory0", first + rest + second)

    def only_the_first(report):
        places = [place for question in report.open_questions for place in question.places]
        return {place.finding.key: place.finding.start == 0 for place in places}

    assert workspace.erase(priya(), only_the_first).is_complete
    assert everything(workspace) == rest + second


@pytest.mark.parametrize("name", ["Goran Raman", "Priya Raman"])
def test_a_relatives_or_a_namesakes_entry_is_not_part_of_their_section(name):
    others = f"**{name}** <raman7@example.org>\n- gout\n"
    workspace = one_memory("/a.md", f"# Fälle\n\n## CU-20418\n\nDie Person hat asthma.\n\n{others}")
    workspace.erase(priya())
    assert everything(workspace) == f"# Fälle\n\n{others}"


@pytest.mark.parametrize("relative", ["Parvaneh Raman", "Raman, Parvaneh"])
def test_an_initial_is_not_sure_if_a_rare_given_name_shares_it(relative):
    text = f"{relative} wants a refund.\n\nGood review from P. Raman.\n"
    workspace = one_memory("/a.md", text)
    assert not workspace.erase(priya()).is_complete
    assert everything(workspace) == text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_long_line_does_not_run_on_past_a_blank_one(newline):
    theirs = "Yesterday the courier lost the second parcel of the month for Priya Raman\n\n"
    workspace = one_memory("/a.md", (theirs + "Ms Raman has gout.\n").replace("\n", newline))
    workspace.erase(priya())
    assert "Ms Raman has gout." in everything(workspace)


def test_another_persons_middle_initial_is_not_surely_theirs():
    text = "The invoice was made out to Hugh P. Raman by mistake.\n"
    workspace = one_memory("/a.md", text)
    workspace.erase(priya())
    assert everything(workspace) == text


@pytest.mark.parametrize("path", ["/profile.json", "/data.json"])
def test_an_address_that_is_nested_in_anothers_record_is_asked_about(path):
    address = "6 Mill Lane, Leeds LS1 4AB"
    workspace = one_memory("/priya.md", f"name: Priya Raman\nemail: priya@example.org\naddress: {address}\n")
    record = {"contact": {"email": "kite@example.net"}, "addresses": [{"type": "home", "value": address}]}
    workspace.add_memory(workspace.add_store("Other"), path, json.dumps(record, indent=1))
    assert not workspace.erase(priya()).is_complete
    assert address in everything(workspace)


@pytest.mark.parametrize(
    ("heading", "rest"),
    [
        ("554 – Chase Raman – late delivery", "**Priya Raman** <priya@example.org>\n- wants a fan"),
        ("Ms Raman", "**Priya Raman** <priya@example.org>\n- wants a fan"),
        ("Chase Raman", "The parcel went to priya@example.org."),
    ],
)
def test_an_identifier_further_down_does_not_settle_a_heading_with_the_family_name(heading, rest):
    workspace = one_memory("/standup.md", f"# Stand-up\n\n## {heading}\n\nHas {FACT}.\n\n{rest}\n")
    assert not workspace.erase(priya()).is_complete
    assert f"## {heading}\n\nHas {FACT}." in everything(workspace)
    assert "priya@example.org" not in everything(workspace)


@pytest.mark.parametrize("is_one_version", [True, False])
def test_a_no_to_a_namesakes_row_does_not_keep_the_same_row_with_their_id(is_one_version):
    header = "Name,Customer id,Note\n"
    namesakes = f"Priya Raman,,has {FACT}\n"
    rows = f"Priya Raman,CU-20418,has {FACT}\nPriya Raman,CU-77001,moved\n"
    workspace = one_memory("/export.csv", header + namesakes)
    workspace.write("memory0", header + (namesakes + rows if is_one_version else rows))
    assert workspace.look(priya()).open_questions

    def say_no(report):
        return {place.finding.key: False for each in report.open_questions for place in each.places}

    assert workspace.erase(priya(), say_no).is_complete
    assert {line for line in everything(workspace).splitlines() if FACT in line} == {namesakes.strip()}
