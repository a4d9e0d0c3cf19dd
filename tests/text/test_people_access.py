"""What an access document withholds. `«…»` must be left out, and all other words must be there."""

import re

import pytest

from console.text.people import passages
from tests.text.people_support import one_memory, priya

OWN = [
    "Likes tea. «Zebedee Quill has gout. He owes rent».\nWants a ramp.\n",
    "Her husband «has cancer». She wants a refund.\n",
    "Handled by «Colin Webb». She wants a refund.\n",
    "- Daughter: «Oluwa (epilepsy)»\n  - «sees a nurse»\n- Likes tea\n",
    "Spoke to «Oluwaseun».\nThe kettle leaks.\n«Oluwaseun is off sick».\n",
    "Likes tea.\n\n«## Zebedee Quill\nOwes rent.»\n\n## Orders\nA lamp.\n",
    "Die Kundin mag Tee. «Herr Zwiebel ist krank und hat Schulden».\nSie wünscht einen Rückruf.\n",
    '{"likes": "tea", "spouse": «{"job": "pilot", "ill": true}», "plan": "gold"}',
    "Likes tea. «tom baker has gout».\nWants a ramp.\n",
    "Spoke to «Zebedee Quill».\nThe kettle leaks.\n«zebedee owes rent».\n",
    "Likes tea.\nbooked with mr «quill, who is in debt».\n",
    "Address: 4 Elm Grove, Bath BA1 5HG\nProduct: Aurora Kettle\nGoes to Oakfield Primary School.\n",
]
SHARED = [
    "«Tom Baker, who has gout,» blamed Priya Raman.\n",
    "Priya Raman rang.\nShe is ill.\n«The door sticks.»\n",
    "Priya Raman brought «Zebedee Quill, who is in debt».\n",
    "## «Tom Baker»\nReferred by Priya Raman. «Has gout.»\n",
    "## «Tom Baker»\nReferred by Priya Raman (CU-20418). «Has gout.»\n",
    "## «Ida Raman»\n«Ms Raman wants a garage.» Knows Priya Raman.\n",
    "| «Name» | Note |\n|-|-|\n| «Tom Baker» | «gout,» came with Priya Raman |\n",
    "| | Priya Raman | «Tom Baker» |\n|-|-|-|\n| Health | asthma | «gout» |\n",
]


@pytest.mark.parametrize(
    ("store", "text"), [*(("CU-20418", each) for each in OWN), *(("A", each) for each in SHARED)]
)
def test_what_is_about_others_is_left_out(store, text):
    workspace = one_memory("/a.md", re.sub("[«»]", "", text), store)
    found = [each.text for each in passages(workspace.look(priya())) if each.memory_id]
    document = re.sub(r"\[(about )?another person\]", "", " ".join(found))
    assert re.findall(r"\w+", document) == re.findall(r"\w+", re.sub("(?s)«.*?»", "", text))


def test_a_name_from_another_memory_is_known_in_lower_case():
    workspace = one_memory("/a.md", "Likes tea.\nzebedee quill has gout.\nthe quill pen leaks.\n", "CU-20418")
    workspace.add_memory(workspace.add_store("Team"), "/b.md", "- Zebedee Quill: left\n- Priya Raman: came\n")
    (text,) = [each.text for each in passages(workspace.look(priya())) if each.kind == "memory"]
    assert text == "Likes tea.\n[about another person].\nthe quill pen leaks.\n"


def test_a_row_of_html_is_shown_without_the_rows_on_its_line():
    rows = "<table><tr><td>Zeb<td>gout<tr><td>Priya Raman<td>asthma<tr><td>Oluwa<td>debts"
    found = passages(one_memory("/a.html", rows).look(priya()))
    assert [each.text for each in found] == ["Priya Raman<td>asthma"]


def test_metadata_that_is_keyed_like_a_field_hides_nothing():
    workspace = one_memory("/a.md", "Likes tea.\n", "CU-20418", {"name": "Priya Raman"})
    workspace.add_session("Call with Priya Raman", {"title": "Secret plan"})
    document = "\n".join(each.text for each in passages(workspace.look(priya())))
    assert "name: CU-20418" in document
    assert "name (metadata): Priya Raman" in document
    assert "title: Call with Priya Raman" in document
    assert "Secret plan" not in document


def test_a_name_that_runs_over_two_cells_is_withheld():
    workspace = one_memory("/a.csv", "a,b,c\nPriya Raman,Baker, Tom\n", "CU-20418")
    (text,) = [each.text for each in passages(workspace.look(priya())) if each.kind == "memory"]
    assert text == "a,b,c\nPriya Raman,[another person]\n"
