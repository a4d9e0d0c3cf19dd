"""Another customer's matter in a place of the person's does not go with it unasked."""

import pytest

from console.text.people import Person, flag_answers, passages
from tests.text.people_support import everything, one_memory, priya, say_yes

PLACES = {
    "memory": ("/CU-20418.md", "# Priya Raman\nHas asthma.\n\n{}\n"),
    "section": ("/day.md", "# Day\n\n## Priya Raman\n- Has asthma.\n- {}\n\n## Stock\n- Low\n"),
    "row": ("/day.md", "| Customer | Notes |\n|-|-|\n| Priya Raman | Has asthma. {} |\n| Omar Said | - |\n"),
    "record": (
        "/day.json",
        '[{{"name": "Priya Raman", "notes": "Has asthma. {}"}}, {{"name": "Ali Said"}}]',
    ),
    "item": ("/day.md", "# Day\n- Priya Raman: has asthma. {}\n- Stock is low\n"),
}
CUSTOMERS = [
    "Tom Baker rang about his kettle.",
    "Ida Holm rang about her kettle.",
    "Mr Baker is still waiting for the kettle.",
    "Zebedee Quill returned his kettle.",
    "Zoltan Fekete: kettle, wants a callback.",
    "Swapped slots with Zoltan Fekete, who has chemo on Mondays.",
    "wrong file, but peter lund needs a kettle.",
    "Tom rang about his kettle.",
    "Call from Tom Baker about a kettle.",
    "Support call: Tom Baker needs a new kettle.",
    "Tom Baker was refunded for the kettle.",
    "Tom Baker's kettle leaks.",
    "Our customer Tom Baker has a kettle too.",
    "Mia Raman ordered a kettle.",
    "Tom Raman rang about his kettle.",
    "Tom Baker hat seinen Wasserkocher (kettle) geprüft.",
]
THEIR_STORY = [
    "Tom Baker approved the refund.",
    "Tom Baker will look into it.",
    "Tom Baker rang her back.",
    "Tom Baker promised Priya a voucher.",
    "She spoke to Tom Baker.",
    "Escalated to Tom Baker.",
    "Tom Baker (billing) needs the receipt.",
    "Tom Baker from accounts needs the receipt.",
    "Handled by Tom Baker. Tom Baker is off on Friday.",
    "Her aunt Ida Holm lives in York.",
    "Her son Tom Raman ordered a lamp.",
    "Mia Raman collects the parcels.",
    "Dr Shah changed the dose.",
    "Refund is on its way - Tom Baker",
    "Next Steps: send the form.",
    "Tom will check.",
    "Moved to Milton Keynes.",
    "Bought the Aurora Kettle at John Lewis.",
    "Die Erstattung wurde genehmigt. Jonas Weber hat den Fall übernommen.",
]


def workspace_with(place, sentence):
    path, text = PLACES[place]
    return one_memory(path, text.format(sentence))


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("sentence", CUSTOMERS)
def test_someone_who_may_be_a_customer_is_asked_about(place, sentence):
    workspace = workspace_with(place, sentence)
    check = workspace.erase(priya())
    assert not check.is_complete
    assert sentence in everything(workspace)

    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    assert "asthma" not in everything(workspace)


@pytest.mark.parametrize("place", ["memory", "section", "row", "record"])
@pytest.mark.parametrize("sentence", THEIR_STORY)
def test_someone_with_a_part_in_their_story_goes_with_it(place, sentence):
    workspace = workspace_with(place, sentence)
    assert workspace.erase(priya()).is_complete
    assert "asthma" not in everything(workspace)


@pytest.mark.parametrize(
    "lines",
    ["Stylist: Tom Baker", "## Emergency contact\n- Ida Holm, most evenings", "Sent.\n\nRegards,\nTom Baker"],
)
def test_a_label_a_heading_or_a_signature_shows_their_part(lines):
    workspace = workspace_with("memory", lines)
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == ""


@pytest.mark.parametrize(
    "text",
    [
        "# Priya Raman\nasthma\n\n## Zoltan Fekete\ngout\n",
        "## Priya Raman\n- asthma\n### Zoltan Fekete\n- gout\n## Stock\n- low\n",
        "## Priya Raman\n- asthma\n\nZoltan Fekete\n- gout\n",
        "- Priya Raman: asthma / Zoltan Fekete: gout\n",
        "| Mon | Tue |\n|-|-|\n| Priya Raman (asthma) | Zoltan Fekete (gout) |\n| Xiu Wen | Olu Ade |\n",
        "Priya Raman: asthma; Peter: gout\n",
        "[priya.raman]\nillness = asthma\n[peter.lund]\nillness = gout\n",
    ],
)
def test_an_entry_under_a_name_that_no_list_has_is_neither_erased_nor_handed_out(text):
    workspace = one_memory("/a.md", text)
    assert "gout" not in str([passage.text for passage in passages(workspace.look(priya()))])
    assert not workspace.erase(priya()).is_complete
    assert "gout" in everything(workspace)


def test_a_second_name_in_their_row_does_not_go_with_it():
    workspace = one_memory(
        "/a.md", "| Slot | Name | Name 2 |\n|-|-|-|\n| 9:00 | Priya Raman | Zoltan Fekete |\n"
    )
    assert not workspace.erase(priya()).is_complete
    assert "Zoltan Fekete" in everything(workspace)


@pytest.mark.parametrize(
    ("line", "hidden"),
    [
        ("Paid from partner's card 4111 1111 1111 1111.", "4111"),
        ("The refund went to DE89370400440532013000 (another customer).", "DE89"),
        ("Handled by 'Peter Lund' today.", "Lund"),
    ],
)
def test_another_persons_account_or_quoted_name_is_withheld(line, hidden):
    workspace = workspace_with("memory", f"IBAN: GB29NWBK60161331926819\n{line}")
    (passage,) = passages(workspace.look(priya()))
    assert "GB29NWBK60161331926819" in passage.text
    assert hidden not in passage.text


def test_the_lines_under_another_name_are_withheld_from_a_memory_that_is_theirs():
    workspace = one_memory("/a.md", "## Priya Raman\n- asthma\n\nZoltan Fekete\n- gout\n")
    (passage,) = passages(workspace.look(priya(), say_yes(workspace.look(priya()))))
    assert "asthma" in passage.text
    assert "gout" not in passage.text


def test_headings_in_title_case_are_nobodys_names():
    headings = ["Key Facts", "Communication Style", "Dietary Requirements", "Offene Punkte", "Known Issues"]
    workspace = workspace_with("memory", "".join(f"## {heading}\n- none\n" for heading in headings))
    assert workspace.erase(priya()).is_complete


@pytest.mark.parametrize("place", ["memory", "section"])
def test_a_yes_to_a_name_that_a_namesake_shares_does_not_take_the_other_customer(place):
    workspace = one_memory("/a.md", PLACES[place][1].format(CUSTOMERS[0]))
    workspace.add_memory("store0", "/b.md", "# Priya Raman\nCustomer id: CU-31177\n")
    check = workspace.erase(priya(), lambda report: flag_answers(report, delete_stores=True, possible=True))
    assert not check.is_complete
    assert CUSTOMERS[0] in everything(workspace)


def test_it_is_asked_when_only_an_earlier_version_names_them():
    facts = "Has asthma.\nLikes tea.\nPays late.\n"
    workspace = one_memory("/a.md", f"# Priya Raman\n{facts}")
    workspace.write("memory0", f"{facts}Call from Tom Baker about a kettle.\n")
    assert not workspace.erase(priya()).is_complete
    assert "kettle" in everything(workspace)


def test_their_own_name_is_no_other_customers_once_it_is_known():
    workspace = one_memory("/CU-20418.md", "Has asthma.\nIda Holm rang about her kettle.\n")
    person = Person(ids=["CU-20418"])
    (name,) = [question for question in workspace.look(person).open_questions if question.kind == "name"]
    assert workspace.erase(person, answers={name.key: True}).is_complete
    assert everything(workspace) == ""


def test_in_their_own_store_it_is_asked_only_if_the_store_stays():
    workspace = one_memory("/a.md", PLACES["memory"][1].format(CUSTOMERS[0]), "CU-20418")
    report = workspace.look(priya())
    (store,) = report.open_questions
    workspace.apply(report)

    check = workspace.erase(priya(), answers={store.key: False}, earlier=report.dossier)
    assert not check.is_complete
    assert CUSTOMERS[0] in everything(workspace)
    assert workspace.erase(priya(), say_yes, {store.key: False}, check.dossier).is_complete
    assert everything(workspace) == ""


@pytest.mark.parametrize("path", ["/CU-20418.md", "/day.md"])
@pytest.mark.parametrize("is_all_theirs", [True, False])
def test_their_details_are_followed_whatever_the_answer_and_the_other_customers_are_not(path, is_all_theirs):
    lines = "Other e-mail: pr84@example.net\nZoltan Fekete rang, his new number is 07700 900999.\n"
    workspace = one_memory(path, f"# Day\n\n## Priya Raman (CU-20418)\n{lines}")
    workspace.add_memory("store0", "/b.md", "Told pr84@example.net.\n\nTry 07700 900999.\n")

    def answer(report):
        return {each.key: is_all_theirs and each.kind == "extent" for each in report.open_questions}

    assert workspace.erase(priya(), answer).is_complete
    assert workspace.head("memory1").content == "Told [erased].\n\nTry 07700 900999.\n"
