"""Rows that leave the name out go on from the row above, and must not pass to the customer above that."""

import json

import pytest

from console.text.people import passages
from tests.text.people_support import everything, one_memory, priya, say_yes

HEADER = ("Customer", "Date", "Note")
ABOVE = ("Omar Said", "1 Jan", "kettle")
OWN = ("Priya Raman", "2 Jan", "asthma")
BELOW = [("Tom Baker", "5 Jan", "lamp"), ("", "6 Jan", "bulb")]


def markdown(*rows):
    lines = [f"| {' | '.join(row)} |\n" for row in (HEADER, ("-", "-", "-"), *rows)]
    return "/a.md", "".join(lines)


def csv(*rows):
    return "/a.csv", "".join(",".join(row) + "\r\n" for row in (HEADER, *rows))


def html(*rows):
    lines = ["<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in (HEADER, *rows)]
    return "/a.html", f"<table>{''.join(lines)}</table>"


def lists(*rows):
    return "/a.json", json.dumps([HEADER, *rows], ensure_ascii=False)


def with_more(table, gap=""):
    return one_memory(*table(ABOVE, OWN, (gap, "3 Jan", "divorce"), (gap, "4 Jan", "in debt"), *BELOW))


def say_no(report):
    return {question.key: False for question in report.open_questions}


@pytest.mark.parametrize("gap", ["", "〃", "ditto", "(same)", "-", "s. o."])
@pytest.mark.parametrize("table", [markdown, csv, html, lists])
@pytest.mark.parametrize("is_answered_later", [False, True])
def test_they_go_with_their_row_after_a_yes(table, gap, is_answered_later):
    workspace = with_more(table, gap)
    earlier = None
    if is_answered_later:
        check = workspace.erase(priya())
        assert not check.is_complete
        assert everything(workspace) == everything(with_more(table, gap)).replace("Priya Raman", "[erased]")
        earlier = check.dossier
    assert workspace.erase(priya(), say_yes, earlier=earlier).is_complete
    assert everything(workspace) == table(ABOVE, *BELOW)[1]


@pytest.mark.parametrize("table", [markdown, csv, html, lists])
def test_after_a_no_only_their_own_row_goes(table):
    total = ("", "Total", "two calls")
    workspace = one_memory(*table(ABOVE, OWN, total))
    assert workspace.erase(priya(), say_no).is_complete
    assert everything(workspace) == table(ABOVE, total)[1]


@pytest.mark.parametrize("row", [("", "3 Jan", "ring 07700 900412 about the divorce"), ("", "", "divorce")])
def test_a_row_that_is_in_question_for_another_customer_takes_them_into_that_question(row):
    workspace = one_memory(
        *markdown(ABOVE, (*OWN[:2], "asthma. Ida Holm rang about her kettle."), row, *BELOW)
    )
    check = workspace.erase(priya())
    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    assert everything(workspace) == markdown(ABOVE, *BELOW)[1]


@pytest.mark.parametrize(
    "rest",
    [
        "| 9:30 | | | |\n",
        "| 9:30 | | CU-31177 | lamp |\n",
        "\n| 9:30 | | | lamp |\n",
        "| 9:30 | Zoltan Fekete | | lamp |\n",
    ],
)
def test_a_free_slot_another_customer_or_another_table_raises_no_question(rest):
    header = "| Slot | Name | Customer id | Note |\n|-|-|-|-|\n"
    workspace = one_memory("/a.md", f"{header}| 9:00 | Priya Raman | CU-20418 | asthma |\n{rest}")
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == header + rest


@pytest.mark.parametrize("table", [markdown, csv, html, lists])
def test_an_access_document_has_them_and_not_the_next_customers(table):
    workspace = with_more(table)
    report = workspace.look(priya(), say_yes(workspace.look(priya())))
    (passage,) = passages(report)
    assert all(word in passage.text for word in ("asthma", "divorce", "in debt"))
    assert not any(word in passage.text for word in ("kettle", "lamp", "bulb"))


@pytest.mark.parametrize(
    "text",
    [
        html(ABOVE, OWN, ("&nbsp;", "3 Jan", "divorce"), *BELOW)[1],
        html(ABOVE, OWN, ("3 Jan", "divorce"), *BELOW)[1].replace("<td>Priya", '<td rowspan="2">Priya'),
        html(ABOVE, OWN, ("3 Jan", "divorce"), *BELOW)[1].replace("<td>Priya", "<td rowspan=2>Priya"),
    ],
)
def test_in_html_their_cells_are_asked_about(text):
    workspace = one_memory("/a.html", text)
    check = workspace.erase(priya())
    assert not check.is_complete
    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    left = everything(workspace)
    assert not any(word in left for word in ("asthma", "divorce"))
    assert all(word in left for word in ("kettle", "Tom Baker", "lamp", "bulb"))
