"""How single notes are judged. `«…»` must go unasked, `‹…›` after a yes, and all else must stay."""

import re

import pytest

from console.text.people import Person
from tests.customers.workspace import ListWorkspace

MENTIONS = [
    ("Tobias Renner", "We told «Renner, Tobias» and «TOBIAS RENNER» and «Tobias J. Renner»."),
    ("Tobias Renner", "It is «Tobias Renner»'s parcel, signed «T. Renner»."),
    ("Tobias Renner", 'We met «Tobias "Tobi" Renner» and «Tobias Alexander Renner».'),
    ("Tobias Renner", "Das ist «Tobias Renners» Paket und nicht das von Anna Renner."),
    ("Tobias Renner", "See @«tobiasrenner» or /u/«tobias_renner» or «TobiasRenner»."),
    ("Tobias Renner", "Tanja Renner came.\nLater ‹T. Renner› left."),
    ("Tobias Renner", "We saw Anna Renner, Tobias Klein and Hans Renner."),
    ("Tobias Renner", "Later ‹Mr Renner› rang.\nThen ‹Renner› wrote."),
    ("Tobias Renner", "Later «Mr Renner» rang from «t@example.org»."),
    ("Tobias Renner", "Later ‹Mrs Renner› rang about «C-88231»."),
    ("Tobias Renner", "We rang «Tobias Renner». «Tobias» was out.\nThen ‹Tobias› wrote."),
    ("Tobias Renner", "Ask Tobias in billing."),
    ("Tobias Renner", "Ping ‹Renner›\nDeclan Renner re mice.\nRENNER, Hamish / X\n# Jakub Renner"),
    ("Tobias Renner", "Order from Renner GmbH at 4 Renner Street, Leeds LS6 2AB."),
    ("Tobias Renner", "We met ‹Tobias Renner-Schmidt› and ‹Hans-Tobias Renner›."),
    ("Tobias Renner", "We met Tobias Renner (C-10007)."),
    ("Tobias Renner", "We met Tobias Renner <tr@example.com>."),
    ("Tobias Renner", "Copy to «Tobias Renner», ida@example.org."),
    ("Tobias Renner", "We told «Tobias Renner» to write to support@example.com."),
    ("Tobias Renner", "Mail from ‹tobias.renner@example.com› bounced."),
    ("Tobias Renner", "The buyer was «Tobias Renner», «(202) 555-0143»."),
    ("Tobias Renner", "It was handled by ‹Tobias Renner›."),
    ("Tobias Renner", "We met ‹Tobais Renner›."),
    ("Tobias Renner", "Ask customer ‹88231›. It costs 88231 yen. Not C-882310."),
    ("Tobias Renner", "We met ‹Tobias Renner Jr›."),
    ("Tobias Renner", "We rang «Tobias Renner». His mobile is ‹+44 20 7946 0123›."),
    ("Robert Hall", "We met ‹Bob Hall› in the hall."),
    ("Jörg Müller", "Für «Joerg Mueller», «Jorg Muller» und «J\\u00f6rg M\\u00fcller»."),
    ("Joerg Mueller", "Das ist für «Jörg Müller»."),
    ("Michael Bauer", "We met Michal Baur."),
    ("Eva Müller", "Das ist für Frau Müller-Lüdenscheidt."),
    ("Eva Müller-Lüdenscheidt", "Für «Eva Mueller-Luedenscheidt» und ‹Eva Müller›, nicht Frau Müller."),
    ("Mark Rose", "We met «Mark Rose»."),
    ("Mark Rose", "Mark the ticket done. Prices rose. The Rose Gold one is out."),
    ("Mark Rose", "‹Mark Rose› as done."),
    ("Will Price", "We ‹will price› it. Will call back."),
    ("Will Price", "‹Will Price› come back?"),
    ("Rose Hill", "We met «Rose Hill»."),
    ("May Day", "It ships on 3 May, or in May. Have a good day."),
    ("Sean O'Brien", "We met «Seán O’Brien» and «Sean OBrien» and «O'Brien, Sean»."),
    ("Jan van der Berg", "We met «Jan Van Der Berg» and «Berg, Jan van der» and «van der Berg, Jan»."),
    ("Jan van der Berg", "On 3 Jan we met Piet van der Berg.\nThen ‹Mr van der Berg› came."),
    ("Li Wei", "We met «Li Wei».\nThen ‹Wei Li› came.\nSo did ‹Mr Li›.\nThe weight limit is 3."),
    ("Li Wei", "We met Li Weiming and Ali Weiss."),
    ("Ann Lee", "We met ‹Mary Ann Lee› and Joann Leeds."),
    ("王小明", "客户«王小明»来电"),
    ("Иван Петров", "Звонил «Иван Петров»."),
    ("Cher", "We met ‹Cher›."),
]

PARTS = [
    ("/a.md", "x\n«- Tobias Renner: diabetic\n  - insulin\n»- Ida Holm: fine\n"),
    ("/a.md", "x\n«Renner, Tobias: diabetic\n»Ida Holm: fine\n"),
    ("/a.md", "x\n«- Called Tobias Renner about his surgery\n»- y\n"),
    ("/a.md", "x\n\n«**Tobias Renner**\n- diabetic\n\n»**Ida Holm**\n- fine\n"),
    ("/a.md", "x\n\n«Name: Tobias Renner\nBorn: 1984\n\n»Name: Ida Holm\nBorn: 1990\n"),
    ("/a.md", "«## Tobias Renner\nDiabetic. Daughter: Mia Renner.\n\n»**Ida Holm**\n- fine\n"),
    ("/a.md", "| Customer | Note |\n|-|-|\n«| Tobias Renner | ill |\n»| Ida Holm | ok |\n"),
    ("/a.md", "| Customer | Id |\n|-|-|\n| Tobias Renner | C-10007 |\n«| Tobias Renner | C-88231 |\n»"),
    ("/a.json", '[«{"first": "Tobias", "last": "Renner"}, »{"first": "Ida", "last": "Renner"}]'),
    ("/a.json", '{«"C-88231": {"ill": true}, »"C-10007": {"ill": false}}'),
    ("/a.yaml", "all:\n«  - email: t@example.org\n    ill: true\n»  - email: ida@example.org\n"),
]

NOT_PARTS = [
    ("/a.md", "- «C-88231», C-10007 and C-10008 were charged twice\n"),
    ("/a.md", "- «t@example.org», zq@example.org bounced\n"),
    ("/a.json", '{"last_customer": "«C-88231»", "count": 4}'),
    ("/a.md", "- «Tobias Renner» and Ida Holm came\n"),
    ("/a.md", "- Ida Holm was referred by «Tobias Renner»\n"),
    ("/a.md", "- Fix the export (seen by «Tobias Renner»)\n"),
    ("/a.md", "# Ida Holm\n- Emergency contact: «Tobias Renner»\n- Likes tea\n"),
    ("/a.md", "## Handled for us by «t@example.org»\n- Refund for a lamp\n"),
    ("/a.md", "# «Tobias Renner» and Ida Holm\nPlans.\n"),
    ("/a.md", "«Tobias Renner»\nIda Holm\nZebedee Quill\n"),
    ("/a.md", "| Customer | Referred by |\n|-|-|\n| Ida Holm | «Tobias Renner» |\n"),
    ("/a.md", "---\ntitle: Style guide\nauthor: Ask «Tobias Renner»\n---\nBe brief.\n"),
    ("/a.json", '{"project": "x", "owner": {"name": "«Tobias Renner»"}}'),
    ("/a.json", '{"to": ["ida@example.org", "«t@example.org»"]}'),
]


def erased(name, path, text, answer):
    workspace = ListWorkspace()
    memory_id = workspace.add_memory(workspace.add_store("Notes"), path, re.sub("[«»‹›]", "", text))

    def answer_all(report):
        asked = [each for each in report.open_questions if each.places[0].finding.kind != "passage"]
        return {question.key: True for question in asked if answer}

    workspace.erase(Person([name], ["t@example.org"], [], ["C-88231"]), answer_all)
    head = workspace.head(memory_id)
    return head and head.content


@pytest.mark.parametrize(("name", "text"), MENTIONS)
def test_a_mention_is_sure_possible_or_none(name, text):
    without_sure = re.sub("«.*?»", "[erased]", text)
    assert erased(name, "/a.md", text, answer=False) == re.sub("[‹›]", "", without_sure)
    assert erased(name, "/a.md", text, answer=True) == re.sub("‹.*?›", "[erased]", without_sure)


@pytest.mark.parametrize(("path", "text"), PARTS)
def test_a_part_about_them_goes_whole(path, text):
    assert erased("Tobias Renner", path, text, answer=False) == re.sub("(?s)«.*?»", "", text)


@pytest.mark.parametrize(("path", "text"), NOT_PARTS)
def test_a_part_that_only_mentions_them_stays(path, text):
    assert erased("Tobias Renner", path, text, answer=True) == re.sub("«.*?»", "[erased]", text)


@pytest.mark.parametrize(
    ("path", "text", "is_theirs"),
    [
        ("/people/tobias-renner.md", "Diabetic.\n", True),
        ("/people/renner_tobias/orders.md", "A lamp.\n", True),
        ("/people/tobias.md", "Tobias Renner is diabetic.\n", True),
        ("/17.md", "# Tobias Renner\nDiabetic.\n", True),
        ("/17.md", "---\nname: Tobias Renner\n---\nDiabetic.\n", True),
        ("/17.json", '{"customer": {"name": "Tobias Renner"}, "ill": true}', True),
        ("/17.md", "## Profile\n- Name: Tobias Renner\n\n## Health\nDiabetic.\n", True),
        ("/people/tobias-renner.md", "E-mail: other@example.com\n", False),
        ("/people/tobias.md", "Works in billing.\n", False),
        ("/people/anna-renner.md", "Likes tea.\n", False),
        ("/tobias-renner-and-ida-holm.md", "Plans.\n", False),
        ("/17.md", "# Tobias Renner\n\n## Ida Holm\nTea.\n\n## Plans\nNone.\n", False),
        ("/17.md", "# Notes\nThe printer is broken.\n\nCustomer: Tobias Renner\n", False),
    ],
)
def test_a_whole_memory_goes_only_if_it_is_theirs(path, text, is_theirs):
    assert (erased("Tobias Renner", path, text, answer=False) is None) == is_theirs


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/a.md", "- Zebedee Quill complained about «Tobias Renner»\n"),
        ("/a.md", "- «Tobias Renner» brought Zebedee Quill, who wants a lamp\n"),
        ("/a.md", "- Never refund without a receipt, even for «Tobias Renner»\n"),
        ("/a.md", "# How to mend a lamp\n\nFrom: «Tobias Renner»\n\nUnscrew the base.\n"),
        ("/about.md", "We opened in 1990 and «Tobias Renner» was the first to buy.\n"),
        ("/a.json", '{"smtp": {"host": "x", "user": "«t@example.org»"}}'),
        ("/a.json", '{"user": "«t@example.org»", "port": 5}'),
    ],
)
def test_a_place_that_may_hold_more_than_them_loses_only_the_mention_unasked(path, text):
    assert erased("Tobias Renner", path, text, answer=False) == re.sub("«.*?»", "[erased]", text)
    assert "[erased]" not in (erased("Tobias Renner", path, text, answer=True) or "")


@pytest.mark.parametrize("key", ["lead", "owner", "billing_email", "user"])
def test_no_flag_deletes_a_projects_store_for_one_address_in_its_metadata(key):
    workspace = ListWorkspace()
    store_id = workspace.add_store("Project Apollo", {key: "t@example.org"})
    workspace.add_memory(store_id, "/plan.md", "The road map.\n")

    workspace.erase(Person(["Tobias Renner"], ["t@example.org"]))

    assert workspace.all_stores[store_id].metadata == {key: "[erased]"}
