"""What a line about a person introduces or signs is asked about, across blank lines too."""

import json

import pytest

from console.text.people import beside, passages
from tests.text.people_support import everything, one_memory, priya, say_yes

ABOVE = "# Day\n\nOmar Said wants a kettle.\n\n"
MENTIONS = [
    "Notes from the call with Priya Raman:\n",
    "We spoke to Priya Raman. She listed these:\n",
    "E-mail from priya@example.org:\n",
    "Priya Raman rang.\nThe points were:\n",
    "**Call with Priya Raman, 3 Jan**\n",
]
OWN_PARTS = ["Priya Raman:\n", "Priya Raman: came in about these:\n", "**Priya Raman**\nTopics:\n"]
BODIES = [
    "- peanuts\n- latex\n",
    "1. peanuts\n\n2. latex\n",
    "- peanuts\n" + "".join(f"- thing {number}\n" for number in range(9)) + "- latex\n",
    "> no peanuts\n>\n> no latex\n",
    "```\nno peanuts\n\nno latex\n```\n",
    '```json\n{"avoid": ["peanuts", "latex"]}\n```\n',
    "| Avoid | Since |\n|-|-|\n| peanuts | 1990 |\n| latex | 2001 |\n",
    "no peanuts\n\nAllergies:\nlatex\n",
]
BELOW = ["\nTom Baker wants a lamp.\n\n- bulb\n", "\n**Zoltan Fekete**\n\n- bulb\n", "\n---\n\n- bulb\n"]


def say_no(report):
    return {question.key: False for question in report.open_questions}


def has_facts(text):
    return "peanuts" in text or "latex" in text


@pytest.mark.parametrize("lead", MENTIONS + OWN_PARTS)
@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_it_goes_after_a_yes_whenever_that_is_given(lead, gap, body):
    for below in BELOW:
        text = ABOVE + lead + gap + body + below
        at_once = one_memory("/a.md", text)
        assert at_once.erase(priya(), say_yes).is_complete

        later = one_memory("/a.md", text)
        check = later.erase(priya())
        assert check.is_complete != has_facts(everything(later))
        assert later.erase(priya(), say_yes, earlier=check.dossier).is_complete

        for left in map(everything, (at_once, later)):
            assert not has_facts(left)
            assert left.startswith(ABOVE)
            assert left.endswith(below)
            assert left.count("```") in (0, 2)


@pytest.mark.parametrize("lead", MENTIONS + OWN_PARTS)
def test_it_stays_after_a_no(lead):
    workspace = one_memory("/a.md", f"{ABOVE}{lead}\n- peanuts\n- latex\n")
    assert workspace.erase(priya(), say_no).is_complete
    left = everything(workspace)
    assert left.endswith("- peanuts\n- latex\n")
    assert "priya" not in left.lower()


@pytest.mark.parametrize(
    "body", ["- peanuts\n", "> peanuts\n", "Allergies:\npeanuts\n", "Diagnosis: peanuts\n"]
)
def test_a_list_a_quotation_or_a_private_label_needs_no_colon_above(body):
    workspace = one_memory("/a.md", f"{ABOVE}Priya Raman rang.\n\n{body}")
    assert workspace.erase(priya(), say_yes).is_complete
    assert not has_facts(everything(workspace))


@pytest.mark.parametrize(
    "text",
    [
        "Priya Raman wrote:\n\nHello,\n\nno peanuts.\n\nNo latex either.\n",
        "From: priya@example.org\nSubject: my box\n\nHello,\n\nno peanuts.\n\nNo latex either.\n",
        "Name: Priya Raman\nPhone: 07700 900412\n\nno peanuts\n",
        "Priya Raman (CU-20418)\n\nNotes:\nno peanuts\n",
        "- Priya Raman said:\n> no peanuts\n",
        "1. Priya Raman wrote:\n\n```\nno peanuts\n```\n",
        "> No peanuts please.\n\n— Priya Raman\n",
        "No peanuts.\n\nNo latex either.\n\nKind regards,\nPriya Raman\n",
        "No peanuts in the box.\n\nCustomer: Priya Raman\n",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_letter_goes_with_its_head_or_its_signature(text, ending):
    above, text, below = (each.replace("\n", ending) for each in (ABOVE, text, BELOW[0]))
    workspace = one_memory("/a.md", above + text + below)
    check = workspace.erase(priya())
    assert not check.is_complete
    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    left = everything(workspace)
    assert not has_facts(left)
    assert left.startswith(above)
    assert left.endswith(below.lstrip())


def test_the_letter_above_theirs_is_not_asked_about():
    other = "The lamp has been sent.\n\nKind regards,\nTom Baker\n\n"
    workspace = one_memory("/a.md", f"{ABOVE}{other}No peanuts.\n\nThanks,\nPriya Raman\n")
    assert workspace.erase(priya(), say_yes).is_complete
    assert everything(workspace).startswith(ABOVE + other)
    assert not has_facts(everything(workspace))


def test_a_question_is_found_again_when_its_line_no_longer_looks_wrapped():
    long_line = "- Omar Said: is behind with the rent, and wants a refund for the kettle\n"
    workspace = one_memory("/a.md", f"# Day\n\n{long_line}Priya Raman: cannot have\n- peanuts\n")
    check = workspace.erase(priya())
    assert not check.is_complete
    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    assert everything(workspace) == f"# Day\n\n{long_line}"


def test_a_long_list_under_an_item_is_read_to_its_end():
    nested = "".join(f"  - thing {number}\n" for number in range(9))
    workspace = one_memory("/a.md", f"{ABOVE}- Call with Priya Raman:\n{nested}  - latex\n- order bulbs\n")
    assert workspace.erase(priya(), say_yes).is_complete
    assert not has_facts(everything(workspace))
    assert everything(workspace).endswith("- order bulbs\n")


@pytest.mark.parametrize("lead", ["Priya Raman rang.\n", "Priya Raman: rang\n"])
@pytest.mark.parametrize(
    "rest",
    [
        "\nThe shop closes early.\n",
        "\nTo do:\n- order bulbs\n",
        "\n| Item | Stock |\n|-|-|\n| bulb | 4 |\n",
        "\n- Tom Baker wants a lamp\n- and a bulb\n",
        "\n- Call from Tom Baker about a lamp\n",
        "\n## Stock\n\n- bulbs\n",
    ],
)
def test_another_matter_raises_no_question(lead, rest):
    workspace = one_memory("/a.md", ABOVE + lead + rest)
    assert workspace.erase(priya()).is_complete
    assert everything(workspace).endswith(rest)


@pytest.mark.parametrize(
    "text",
    [
        "Priya Raman listed these:\n\nno latex, says Dr Shah\n",
        "no latex, says Dr Shah\n\nAll is listed.\n\nWarmest wishes,\nPriya Raman\n",
    ],
)
def test_an_open_question_outlasts_the_lines_that_tied_it_to_them(text):
    workspace = one_memory("/a.md", ABOVE + text)

    def only_plain(report):
        return {each.key: True for each in report.open_questions if each.reason != beside.BESIDE_OTHERS}

    answers = {}
    check = workspace.erase(priya(), only_plain, answers)
    assert "listed" not in everything(workspace)
    assert not check.is_complete
    assert workspace.erase(priya(), say_yes, answers, check.dossier).is_complete
    assert not has_facts(everything(workspace))


@pytest.mark.parametrize("gap", ["", None])
def test_records_without_a_name_go_on_from_theirs(gap):
    others = [{"name": "Omar Said", "note": "kettle"}, {"name": "Tom Baker", "note": "lamp"}]
    own = [{"name": "Priya Raman", "note": "peanuts"}, {"name": gap, "note": "latex"}]
    workspace = one_memory("/a.json", json.dumps([others[0], *own, others[1]]))
    check = workspace.erase(priya())
    assert not check.is_complete
    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    assert json.loads(everything(workspace)) == others


@pytest.mark.parametrize(
    "text",
    [
        *(f"{lead}\n- peanuts\n- latex\n" for lead in MENTIONS + OWN_PARTS),
        "No peanuts.\n\nNo latex.\n\nThanks,\nPriya Raman\n",
    ],
)
def test_an_access_document_offers_it_and_not_other_customers(text):
    workspace = one_memory("/a.md", ABOVE + text + BELOW[0])
    report = workspace.look(priya(), say_yes(workspace.look(priya())))
    offered = "".join(piece.text for passage in passages(report) for piece in passage.pieces)
    assert "peanuts" in offered
    assert "latex" in offered
    assert not any(word in offered for word in ("kettle", "lamp", "bulb"))


def test_an_access_document_offers_each_letter_under_the_same_line():
    letters = "".join(f"Priya Raman wrote:\n\n> No {word}.\n\n" for word in ("peanuts", "latex"))
    report = one_memory("/a.md", ABOVE + letters).look(priya())
    offered = "".join(piece.text for passage in passages(report) for piece in passage.pieces)
    assert "peanuts" in offered
    assert "latex" in offered
