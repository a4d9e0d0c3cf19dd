"""An answer reaches the place that it was given for, and no other."""

import pytest

from console.text.people import Person, flag_answers
from tests.text.people_support import everything, labels, one_memory, priya


def open_places(workspace):
    return [place.finding for each in workspace.look(priya()).open_questions for place in each.places]


@pytest.mark.parametrize(
    ("theirs", "others"),
    [
        ("## Monday\nMs Raman rang.\n\n", "## Anna Raman\nMs Raman rang.\n"),
        ("## Priya Raman\n- asthma\n\n", "## Priya Raman\n- Customer id: CU-31177\n- gout\n"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_yes_does_not_reach_the_same_words_in_someone_elses_place(theirs, others, order):
    workspace = one_memory("/a.md", "".join([theirs, others][::order]))
    (finding,) = open_places(workspace)
    assert workspace.erase(priya(), answers={finding.key: True}).is_complete
    assert others in everything(workspace)
    assert theirs not in everything(workspace)


def test_two_sections_that_may_hold_more_are_answered_apart():
    workspace = one_memory("/a.md", "## Boiler (Priya Raman)\n- asthma\n\n## Boiler (Priya Raman)\n- costs\n")
    answers = {finding.key: finding.start == 0 for finding in open_places(workspace)}
    assert workspace.erase(priya(), answers=answers).is_complete
    assert everything(workspace) == "## Boiler ([erased])\n- costs\n"


def test_a_line_is_asked_about_for_each_person_whose_file_it_was():
    workspace = one_memory("/current.md", "# Tom Baker\nMs Raman rang.\n")
    workspace.write("memory0", "# Ida Holm\nMs Raman rang.\n")
    assert len(open_places(workspace)) == 2


def test_what_an_answer_kept_is_counted_after_the_name_has_gone():
    workspace = one_memory("/a.md", "## Priya Raman\n- costs\n\n## Plans\n")
    (place,) = workspace.look(priya()).places()
    assert workspace.erase(priya(), answers={place.finding.key: False}).kept_in_part == 1


@pytest.mark.parametrize(
    ("given", "store", "text"),
    [
        ("zv@example.org", "A", "Zuleika Vantongeren wrote from zv@example.org today.\n"),
        ("zv@example.org", "A", "Regards,\nZuleika Vantongeren\nzv@example.org\n"),
        ("zuleika.vantongeren@example.org", "A", "Nothing.\n"),
        ("zvantongeren@example.org", "A", "Nothing.\n"),
        ("CU-20418", "A", '[{"id": "CU-20418", "name": "Zul\\u0065ika Vantongeren"}]'),
        ("z.vantongeren@example.org", "A", "Nothing.\n"),
        ("CU-20418", "CU-20418", "Rang on Monday.\nThe card says Zuleika Vantongeren.\n"),
        ("CU-20418", "CU-20418", "The user is Zuleika Vantongeren.\n"),
    ],
)
def test_a_name_that_may_be_theirs_is_asked_about(given, store, text):
    workspace = one_memory("/a.md", text, store)
    if "user is" in text:
        workspace.add_memory("store0", "/b.md", "The user is Tom Baker.\n")
    rest = "- Tom Baker: gout\n"
    workspace.add_memory(workspace.add_store("Team"), "/c.md", f"- Zuleika Vantongeren: asthma\n{rest}")
    person = Person()
    person.add(given)
    check = workspace.erase(person)
    assert not check.is_complete
    assert "Vantongeren: asthma" in everything(workspace)
    assert not any(flag_answers(check, delete_stores=True, possible=True).values())

    def say_true(report):
        return {question.key: "Baker" not in question.label for question in report.open_questions}

    assert workspace.erase(person, say_true, earlier=check.dossier).is_complete
    assert "asthma" not in everything(workspace)
    assert rest in everything(workspace)


def test_a_yes_to_their_number_in_one_place_leaves_the_question_about_its_record():
    workspace = one_memory("/a.json", '{"M-060544": {"ill": true}, "M-011708": {"ill": false}}')
    workspace.add_memory("store0", "/priya-raman.md", "Card M-060544 issued.\n")
    answers = {finding.key: True for finding in open_places(workspace) if finding.kind == "mention"}
    assert answers
    assert not workspace.erase(priya(), answers=answers).is_complete


TWINS = "Priya Raman rang. Handled by Priya Raman.\n"


@pytest.mark.parametrize(("is_them", "name"), [(True, "[erased]"), (False, "Priya Raman")])
def test_a_doubted_name_beside_a_sure_one_is_answered_in_the_first_preview(is_them, name):
    workspace = one_memory("/a.md", TWINS)
    (doubted,) = open_places(workspace)
    assert doubted.reason == "it may be a colleague with the same name"
    assert labels(workspace.erase(priya(), answers={doubted.key: is_them})) == []
    assert everything(workspace) == f"[erased] rang. Handled by {name}.\n"


def test_without_an_answer_the_doubted_name_stays_in_question():
    workspace = one_memory("/a.md", TWINS)
    assert not workspace.erase(priya()).is_complete
    assert everything(workspace) == "[erased] rang. Handled by Priya Raman.\n"


def test_an_answer_that_keeps_the_sure_name_keeps_both():
    workspace = one_memory("/a.md", TWINS)
    (sure,) = [place.finding for place in workspace.look(priya()).places() if place.finding.erase]
    assert workspace.erase(priya(), answers={sure.key: False}).is_complete
    assert everything(workspace) == TWINS


def test_a_yes_does_not_reach_the_names_that_a_question_about_their_store_hid():
    workspace = one_memory("/calls.md", "Ms Raman rang.\n")
    namesake = workspace.add_store("Customer: Priya Raman", {"customer_id": "CU-77001"})
    workspace.add_memory(namesake, "/about.md", "- Name: Priya Raman\n- E-mail: other@example.com\n")
    relative = workspace.add_store("Notes on Raman")
    tone = workspace.add_memory(relative, "/tone.md", "Be formal. Ms Raman lost her job.\n")

    first = workspace.look(priya())
    assert not any(place.memory_id == tone for each in first.open_questions for place in each.places)
    answers = {each.key: each.label == "Ms Raman" for each in first.open_questions}
    check = workspace.erase(priya(), answers=answers)

    assert "[erased] rang." in everything(workspace)
    assert workspace.head(tone).content == "Be formal. Ms Raman lost her job.\n"
    assert any(place.memory_id == tone for each in check.open_questions for place in each.places)
