"""Facts go with the person, however they are laid out. `«…»` goes unasked, and `‹…›` after a yes."""

import re

import pytest

from tests.text.people_support import everything, one_memory, priya, say_yes

REMOVED = [
    (
        "/a.toml",
        'shop = "x"\n\n«[[customers]]\nname = "Priya Raman"\nnote = """\nasthma\n"""\n\n'
        '[customers.home]\nfloor = 2\n\n»# Next\n[[customers]]\nname = "Tom Baker"\n',
    ),
    ("/a.toml", "«[people.CU-20418]\nborn = 1984-03-12 10:00:00\n\n»[people.CU-20419]\nborn = 1990-01-01\n"),
    ("/a.toml", 'all = [\n  «{ name = "Priya Raman", ill = true },\n  »{ name = "Tom Baker" },\n]\n'),
    ("/a.toml", '[notes]\n«"Priya Raman" = "asthma" # since May\n»"Tom Baker" = "gout"\n'),
    (
        "/a.xml",
        '<?xml version="1.0"?>\n<all>\n«  <customer>\n    <name>Priya Raman</name>\n    <ill>asthma</ill>\n'
        "  </customer>\n»  <!-- new -->\n  <customer><name>Tom Baker</name></customer>\n</all>\n",
    ),
    ("/a.xml", '<all><row id="CU-20419"/>«<row id="CU-20418" ill="asthma"/>»</all>'),
    ("/a.xml", '<all>«<n customer="Priya Raman">asthma</n>»<n customer="Tom Baker">gout</n></all>'),
    ("/a.xml", "<all>«<p><first>Priya</first><last>Raman</last><a>1</a></p>»<p><first>Tom</first></p></all>"),
    ("/a.json", '[«["Priya Raman", "CU-20418", "asthma"], »["Tom Baker", "CU-20419", "gout"]]'),
    ("/a.json", '{"rows": [["name", "note"], ["Tom Baker", "gout"]«, ["Priya Raman", "asthma"]»]}'),
    (
        "/a.html",
        "<table>\n«<tr><td>Priya Raman</td><td>ill</td></tr>\n»<tr><td>Tom</td><td>ok</td></tr></table>",
    ),
    (
        "/a.html",
        "<table>«<tr><td>Priya Raman</td><td>ill<br>poor</td></tr>»<tr><td>Tom</td><td>ok</td></tr></table>",
    ),
    ("/a.csv", "«Mon,Priya Raman,CU-20418\n»Tue,Oluwa,CU-20419\n"),
    ("/a.jsonl", '«["priya@example.org", "asthma"]\n»["tom@example.org", "gout"]\n'),
]

REPLACED = [
    ("/a.md", "| | «Priya Raman» | Tom Baker |\n|-|-|-|\n| Health | «asthma» | gout |\n| Pet | | dog |\n"),
    ("/a.csv", "Field,CU-20419,«CU-20418»\nHealth,gout,«asthma»\n"),
    ("/a.csv", "Name,«Priya Raman»,Tom Baker\nE-mail,«priya@example.org»,t@example.org\nIll,«yes»,no\n"),
    ("/a.md", "| | A | B |\n|-|-|-|\n| Name | Tom Baker | «Priya Raman» |\n| Health | gout | «asthma» |\n"),
    ("/a.json", '{"names": ["Tom Baker", "«Priya Raman»"], "notes": ["gout", "‹asthma›"]}'),
    ("/a.md", "| Day | «Priya Raman» | Tom Baker |\n|-|-|-|\n| Mon | ‹visits Ida Holm› | off |\n"),
    ("/a.md", "| Pupil | «Priya Raman» | Tom Baker |\n|-|-|-|\n| Ida Holm | ‹reads badly› | fine |\n"),
    ("/a.csv", "Mon,«Priya Raman»,Tom Baker\nTue,‹Okonkwo›,Zebedee\n"),
    ("/a.csv", "«Priya Raman»,Tom Baker\n‹zeb›,oluwa\n"),
    ("/a.csv", "1,«priya@example.org»,tom@example.org\n2,‹none›,none\n"),
    (
        "/a.md",
        "| Shift | Early | Late |\n|-|-|-|\n| Name | «Priya Raman» | Tom Baker |\n| Code | ‹12› | 34 |\n",
    ),
    ("/a.md", "| Day | «Priya Raman» | Tom Baker |\n|-|-|-|\n| Mon | ‹closed for all› |\n"),
    ("/a.csv", "Name,«Priya Raman»,Tom Baker\npay,‹1›,2\nuser,‹zeb›,oluwa\nage,‹3›,4\n"),
    ("/a.md", "Tom Baker spoke first. ‹«Priya Raman» was drunk›.\n"),
    ("/a.md", "‹The lift is out›. ‹«Priya Raman» was drunk›.\n"),
    ("/a.csv", "«Priya Raman»,‹asthma›\nZebedee Quill,gout\n"),
    ("/a.xml", '<doc author="«Priya Raman»"><p>‹Ask› <b>«Priya Raman»</b></p></doc>'),
    ("/a.md", "‹«Priya Raman» called. She is ill›. Tom Baker called. He is well.\n"),
    ("/a.md", "‹The lift is out›. ‹We rang «priya@example.org».\nHas asthma›.\n‹The door sticks›.\n"),
    ("/a.md", "‹«Priya Raman» called.\n\nHer daughter is ill›.\n\nThe door sticks.\n"),
    ("/a.md", "‹«Priya Raman» rief an. Sie ist krank›. ‹Das dauert bis Mai›.\n"),
    ("/a.md", "‹«Priya Raman» has diabetes›.\n"),
    ("/a.md", "Tom Baker met «Priya Raman». ‹She is ill›.\n"),
    ("/a.csv", "on;Baker, Tom;«Raman, Priya»;Holm, Ida\nMon;in;«out, ill»;in\n"),
    ("/a.md", "‹From «priya@example.org»\nI am away›.\n\nFire drill.\n"),
    ("/a.txt", "‹9:04 «Priya Raman» rang\n9:05 the bank turned her down›\n‹9:10 lift mended›\n"),
    ("/a.md", "Tom Baker met «Priya Raman». He is ill.\n"),
    ("/a.md", "## Tom Baker\nReferred by «Priya Raman». Has gout.\n"),
    ("/a.md", "## Ida Raman\nMs Raman wants a garage. Knows «Priya Raman».\n"),
    ("/a.md", "We rang «Priya Raman» about the invoice. ‹The printer is broken›.\n"),
    ("/a.json", '{"log": "‹«Priya Raman» called. She is ill›.", "next": "‹She is out›."}'),
]


def plain(text):
    return re.sub("[«»‹›]", "", text)


@pytest.mark.parametrize(("path", "text"), REMOVED)
def test_their_record_goes_whole(path, text):
    workspace = one_memory(path, plain(text))
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == re.sub("(?s)«.*?»", "", text)


@pytest.mark.parametrize("is_answered_late", [False, True])
@pytest.mark.parametrize(("path", "text"), REPLACED)
def test_what_is_said_of_them_goes_or_is_asked_about(path, text, is_answered_late):
    workspace = one_memory(path, plain(text))
    earlier = None
    if is_answered_late:
        check = workspace.erase(priya())
        assert everything(workspace) == plain(re.sub("«.*?»", "[erased]", text))
        assert check.is_complete == ("‹" not in text)
        earlier = check.dossier
    assert workspace.erase(priya(), say_yes, earlier=earlier).is_complete
    assert everything(workspace) == re.sub("(?s)‹.*?›|«.*?»", "[erased]", text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/a.json", '[["priya@example.org", "tom@example.org"], ["a@example.org", "b@example.org"]]'),
        ("/a.json", '[["Priya Raman", "Zebedee Quill"], ["Ida Holm", "Tom Baker"]]'),
        ("/a.json", '[["Priya Raman", "Tom", "x"], ["Oluwa", "Zebedee", "y"]]'),
        ("/a.toml", '[[team]]\nname = "Priya Raman"\n[[team.members]]\nname = "Zebedee Quill"\n[[team]]\n'),
        ("/a.toml", '[[alerts]]\nemail = "priya@example.org"\nalso = "tom@example.org"\n[[alerts]]\n'),
        ("/a.toml", '[desk]\nname = "Priya Raman"\nname2 = "Zebedee Quill"\n[db]\nport = 1\n'),
        ("/a.xml", '<r><head name="Priya Raman"><report name="Zebedee Quill"/></head><head name="x"/></r>'),
        ("/a.md", "- Name: Priya Raman\n- Health: asthma\n- Name: Tom Baker\n- Health: gout\n"),
    ],
)
def test_a_run_that_may_hold_others_is_asked_about(path, text):
    workspace = one_memory(path, text)
    assert not workspace.erase(priya()).is_complete
    assert everything(workspace) == re.sub("Priya Raman|priya@example.org", "[erased]", text)


def test_a_namesakes_column_stays():
    table = "| | {} | Priya Raman |\n|-|-|-|\n| Customer id | {} | CU-31177 |\n| Health | {} | gout |\n"
    workspace = one_memory("/a.md", table.format("Priya Raman", "CU-20418", "asthma"))
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == table.format(*["[erased]"] * 3)
