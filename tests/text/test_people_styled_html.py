"""A well-formed page with a table is read as XML. How it is styled must not change what is erased."""

import pytest

from tests.text.people_support import everything, one_memory, priya, say_yes

HEADER = "<tr><th>Customer</th><th>Note</th></tr>"
OTHER = "<tr><td>Tom Baker</td><td>lamp</td></tr>"


def erased_after_yes(text):
    workspace = one_memory("/a.html", text)
    first = workspace.erase(priya())
    assert first.is_complete == ("asthma" not in everything(workspace))
    assert workspace.erase(priya(), say_yes, earlier=first.dossier).is_complete
    return everything(workspace)


@pytest.mark.parametrize(
    "cell",
    [
        '<td class="name">Priya Raman</td>',
        "<td><p><b>Priya Raman</b></p></td>",
        '<td><a href="/c/7">Priya Raman</a></td>',
        "<td><p>Priya Raman</p><p>VIP</p></td>",
        "<td><h3>Priya Raman</h3><p>VIP</p></td>",
    ],
)
def test_their_row_goes_whole(cell):
    workspace = one_memory("/a.html", f"<table>{HEADER}<tr>{cell}<td>asthma</td></tr>{OTHER}</table>")
    assert workspace.erase(priya()).is_complete
    assert everything(workspace) == f"<table>{HEADER}{OTHER}</table>"


def test_so_does_the_only_row():
    page = f"<table><thead>{HEADER}</thead><tbody>{{}}</tbody></table>"
    assert erased_after_yes(page.format("<tr><td>Priya Raman</td><td>asthma</td></tr>")) == page.format("")


@pytest.mark.parametrize(
    "cell",
    [
        '<td title="Priya Raman">PR</td>',
        '<td><img alt="Priya Raman"/></td>',
        "<td><h3>Priya Raman</h3><ul><li>VIP</li><li>new</li></ul></td>",
        "<td>Priya Raman<br/>Ida Holm</td>",
        "<td><p>Priya Raman</p><p>Ida Holm</p></td>",
    ],
)
def test_a_row_that_only_may_be_theirs_is_asked_about_and_the_case_ends(cell):
    left = erased_after_yes(f"<table>{HEADER}<tr>{cell}<td>asthma</td></tr>{OTHER}</table>")
    assert "asthma" not in left
    assert OTHER in left


@pytest.mark.parametrize(
    "around", ["<body>{}<table>{}</table></body>", "<table><tr><td>{}</td></tr>{}</table>"]
)
@pytest.mark.parametrize(
    "text",
    [
        "<h2>Priya Raman</h2><p>Has asthma</p><h2>Ida Holm</h2><p>gout</p>",
        '<h2 id="a">Priya Raman</h2><p class="a">Has asthma</p><h2 id="b">Ida Holm</h2><p>gout</p>',
        '<ul><li class="a">Priya Raman: asthma</li><li class="a">Ida Holm: gout</li></ul>',
    ],
)
def test_the_rest_of_the_page_is_read_as_text(around, text):
    left = erased_after_yes(around.format(text, OTHER))
    assert "asthma" not in left
    assert all(kept in left for kept in ("Ida Holm", "gout", OTHER))
