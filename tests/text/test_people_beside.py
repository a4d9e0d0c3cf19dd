"""What stands beside a mention is asked about, with no cue. `«…»` goes unasked, and `‹…›` after a yes."""

import json
import re

import pytest

from console.text.people import Dossier, Judge, Person
from tests.text.people_support import everything, one_memory, priya, say_yes

PROSE = [
    ("/a.md", "We rang «Priya Raman». ‹Moving to York›.\n\nThe printer is broken.\n"),
    ("/a.md", "‹Evicted in May›. We told «priya@example.org».\n‹Sleeps in a van›.\n"),
    ("/a.md", "We rang «Priya Raman». ‹Paid late›.\nTom Baker rang. Paid late.\n"),
    ("/a.md", "We rang «Priya Raman». ‹Dr Shah says six months›. ‹Alcoholics Anonymous on Fridays›.\n"),
    ("/a.md", "‹Tom Baker saw «Priya Raman» take a coat›. Wants a reward.\n"),
    ("/a.md", "We rang «Priya\nRaman». ‹Moving to York›.\n"),
    ("/a.md", "‹The coat was taken by «Priya\nRaman» last week›.\n"),
    ("/a.md", "- Order swabs\n- ‹Ask «Priya Raman»›\n  - ‹sleeps until noon›\n- Mend the door\n"),
    ("/a.md", "## ‹Why «Priya Raman» and I fell out›\n‹Slept at the desk›\n\n## Plans\nNone yet\n"),
    ("/a.md", "## Tom Baker\n‹Was hit by «Priya Raman»›. Prefers texts.\n"),
    ("/a.md", "| Task | Result |\n|-|-|\n| ‹Lamp fitted for «Priya Raman»› | ‹was drunk› |\n| a | b |\n"),
    (
        "/a.json",
        '[{"at": "2026-03-02T09:00", "log": "We rang «Priya Raman»", "end": "‹wept›"}, {"end": "wept"}]',
    ),
    ("/a.json", '{"subject": "Export broken", "assignee": "«priya@example.org»"}'),
    ("/a.json", '{"log": "We rang «Priya Raman»", "retries": 2, "age": "‹43›"}'),
    ("/a.md", "We cannot reach «Priya Raman» at weekends.\nSKU-4411 is discontinued.\n"),
    ("/a.yaml", "retries: 3  # ‹raised for «Priya Raman», who stammers›\n"),
]
HTML = [
    ("/a.html", "<table border=1><tr><td>Tom Baker<td>gout<tr><td>«Priya Raman»<td>‹flat 4›<tr><td>Zeb<td>x"),
    (
        "/a.html",
        "<TABLE>\n<TR><TH>Who<TH>Note\n<TR id=«CU-20418»>\n<TD>‹flat 4›\n<TD>‹owes›\n<TR><TD>a<TD>b\n",
    ),
    ("/a.html", "<table><tr><th><th>«Priya Raman»<th>Tom Baker<tr><td>Health<td>«asthma»<td>gout</table>"),
    ("/a.html", "<p>Tom Baker rang.<p>We met «Priya Raman».<p>‹Looked drunk›.<p>Ida Holm rang."),
    (
        "/a.md",
        "Due:\n\n<ul><li>first reminder<li><b>«Priya Raman»</b> ‹third reminder›</ul>\n\nNext run soon.\n",
    ),
    ("/a.md", "<details><summary>«Priya Raman»</summary>\n\n‹Keeps a python›.\n</details>\n<p>Bins\n"),
    ("/a.md", "<div>We met «Priya Raman» <!-- ‹owes us› --> <![a <a\n\nThe printer is broken.\n"),
]


def plain(text):
    return re.sub("[«»‹›]", "", text)


@pytest.mark.parametrize("is_answered_late", [False, True])
@pytest.mark.parametrize(("path", "text"), [*PROSE, *HTML])
def test_the_case_stays_open_until_it_is_answered(path, text, is_answered_late):
    workspace = one_memory(path, plain(text))
    earlier = None
    if is_answered_late:
        check = workspace.erase(priya())
        assert everything(workspace) == plain(re.sub("(?s)«.*?»", "[erased]", text))
        assert check.is_complete == ("‹" not in text)
        earlier = Dossier.from_data(json.loads(json.dumps(check.dossier.to_data())))
    assert workspace.erase(priya(), say_yes, earlier=earlier).is_complete
    assert everything(workspace) == re.sub("(?s)‹.*?›|«.*?»", "[erased]", text)


def test_each_sentence_has_an_answer_and_a_question_of_its_own():
    workspace = one_memory("/a.md", "We rang Priya Raman. Moving to York. Lift is out. Plays golf.\n")
    (question,) = workspace.look(priya()).questions
    moving, lift, _ = (place.finding.key for place in question.places)

    check = workspace.erase(priya(), answers={moving: True, lift: False})

    assert everything(workspace) == "We rang [erased]. [erased]. Lift is out. Plays golf.\n"
    assert [place.finding.decision for place in check.questions[0].places] == [False, None]


def test_the_question_outlasts_another_persons_erasure_from_the_same_sentence():
    workspace = one_memory("/a.md", "Later Priya Raman and Tom Baker fought in the lobby.\n")
    earlier = workspace.erase(priya()).dossier
    workspace.erase(Person(["Tom Baker"]))

    assert workspace.erase(priya(), say_yes, earlier=earlier).is_complete
    assert everything(workspace) == "[erased].\n"


def test_a_follow_up_asks_what_a_finished_case_left_open():
    workspace = one_memory("/a.html", "<ul><li>Bins<li>Priya Raman<br>Moving to York<li>Lift")
    (place,) = workspace.erase(priya()).open_questions[0].places
    person = priya()
    person.salt = "new"
    key = Judge(Dossier(person), {}).part_key(workspace.head("memory0"), "passage", place.finding.reach)
    earlier = Dossier(person, open_parts={"memory0": {key: place.finding.claim}})

    assert workspace.erase(person, say_yes, earlier=earlier).is_complete
    assert everything(workspace) == "<ul><li>Bins<li>[erased]<br>[erased]<li>Lift"


@pytest.mark.parametrize(
    ("line", "is_asked"),
    [
        ("Also: Zebedee Quill (zq@example.com) wants his x-rays.", True),
        ("The refund for CU-31177 is due too.", True),
        ("Reply from Janet Moss (janet@example.com): halve the dose.", False),
        ("Her daughter Mia Raman (mia@example.com) helps.", False),
    ],
)
def test_their_memory_takes_a_reply_along_but_not_another_customer(line, is_asked):
    workspace = one_memory("/CU-20418.md", f"# Priya Raman\nLikes tea.\n\n{line}\n")
    assert workspace.erase(priya()).is_complete != is_asked
    assert (line in everything(workspace)) == is_asked


def test_a_sentence_is_asked_about_again_once_the_path_has_been_cleaned_too():
    workspace = one_memory("/calls/tom-baker-and-priya-raman.md", "We rang Priya Raman. The roof leaks.\n")
    (question,) = workspace.erase(priya()).open_questions
    (head,) = workspace.versions()
    assert head.path == "/calls/tom-baker-and-[erased].md"
    assert [head.content[slice(*place.finding.reach)] for place in question.places] == ["The roof leaks"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/a.yaml", "north:\n  - Priya Raman  # asthma, ring twice\n  - Tom Baker  # gout\n"),
        ("/a.yaml", "# Mind Priya Raman\n# and the asthma\nlift: true\n# gout\nstairs: 3\n"),
        ("/a.toml", 'north = [\n  "Priya Raman",  # asthma, ring twice\n  "Tom Baker",  # gout\n]\n'),
    ],
)
def test_a_comment_after_a_value_or_over_two_lines_is_asked_about(path, text):
    workspace = one_memory(path, text)
    check = workspace.erase(priya())
    assert not check.is_complete
    assert workspace.erase(priya(), say_yes, earlier=check.dossier).is_complete
    assert "asthma" not in everything(workspace)
    assert "# gout" in everything(workspace)
