import pytest
from hypothesis import given

from console.text.links import Directory, Target, declared_name, mend, targets
from console.text.markdown import render
from tests.text.generated import seeded, texts_of
from tests.text.parsed import Parsed

A = Target("a.md")
STORE = Directory(
    {"top": "/Plan.md", "deep": "/x/y/plan.md", "spaced": "/x/two words.md", "data": "/x/d.json"},
    {"spaced": "my-slug"},
)


def wiki(name):
    return Target(name, wiki=True)


@pytest.mark.parametrize(
    "text",
    [
        "`[x](a.md)` `[[a]]`\n```\n[[a]]\n```\n\n    [x](a.md)",
        "![x](a.md) ![[a]] <!-- [[a]] --> \\[[a]]",
        "[x](https://example.com/a.md) [x](//example.com/a.md) [x](mailto:a@example.com) <a@example.com>",
        "[x](#part) [x](folder/) [x](/mnt/memory/other/a.md) [x](a%00.md)",
        'if [[ -f a ]]; [[1, 2]] [["a"]]',
        "---\nsee: '[[a]]'\n---\n",
    ],
)
def test_these_are_no_links_to_memories(text):
    assert targets(text) == []


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("/x/n.md", "[a](../Plan.md#part)", "top"),
        ("/x/n.md", "[a](/Plan.md)", "top"),
        ("/x/n.md", "[a](./y/plan)", "deep"),
        ("/x/n.md", "[a](two%20words.md)", "spaced"),
        ("/x/n.md", "[a][r]\n\n[r]: <two words.md>", "spaced"),
        ("/x/n.md", "[a](../../Plan.md)", None),
        ("/n.md", "[a](plan.md)", None),
        ("/n.md", "[[Plan]]", "top"),
        ("/x/y/n.md", "[[PLAN#part|the plan]]", "deep"),
        ("/n.md", "[[y/plan]]", "deep"),
        ("/n.md", "[[d.json]]", "data"),
        ("/n.md", "[[My-Slug]]", "spaced"),
    ],
)
def test_where_a_link_leads(source, written, expected):
    [target] = targets(written)
    assert STORE.resolve(source, target) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\ufeffé\r\n[é](a.md#h 'a.md')\0 a.md\r`[x](a.md)`",
            "\ufeffé\r\n[é](n/b%20%28c%29.md#h 'a.md')\0 a.md\r`[x](a.md)`",
        ),
        ("[`]`](<a.md>) [](a.md)", "[`]`](<n/b (c).md>) [](n/b%20%28c%29.md)"),
        (
            "---\nk: é\n---\n[x][R] [r]\n\n[r]: a.md\n",
            "---\nk: é\n---\n[x][R] [r]\n\n[r]: n/b%20%28c%29.md\n",
        ),
    ],
)
def test_mending_changes_only_the_path(before, after):
    assert mend(before, {A: Target("n/b (c).md")}) == after


def test_a_link_that_is_taken_out_leaves_its_words():
    text = "- [**A**](a.md), [[a]], [[a#h|alias]] and [r][]\n\n[r]: a.md"
    assert mend(text, {A: None, wiki("a"): None}) == "- **A**, a, alias and r\n\n[r]: a.md"


def test_an_index_loses_an_entry_unless_more_hangs_on_it():
    text = "- [A](a.md): gone\r\n- [A](a.md), [B](b.md)\r\n- [A](a.md)\r\n  - child\r\n"
    assert mend(text, {A: None}, index=True) == "- A, [B](b.md)\r\n- A\r\n  - child\r\n"


def test_a_name_that_a_link_cannot_spell_is_refused():
    assert mend("[[a]]", {wiki("a"): wiki("b|c")}) is None


def test_a_new_name_that_another_memory_would_answer_gets_its_folders():
    assert STORE.spell("/n.md", "deep", like=wiki("old")) == wiki("plan")
    twins = STORE.changed({"top": "/plan.md"})
    assert twins.spell("/n.md", "deep", like=wiki("old")) == wiki("x/y/plan")


def test_a_name_in_thousands_of_folders_leads_to_the_one_beside_it():
    store = Directory({str(n): f"/customers/{n}/profile.md" for n in range(5000)})
    for n in range(5000):
        assert store.resolve(f"/customers/{n}/notes.md", wiki("profile")) == str(n)
        assert store.resolve("/MEMORY.md", wiki(f"{n}/profile")) == str(n)


def test_front_matter_is_a_table_and_names_the_note():
    text = '---\nname: "refunds"\ntags: [a, <b>]\n---\nBody'
    html, hid_markup = render(text)
    assert '<th scope="row">tags</th><td>a, &lt;b&gt;</td>' in html
    assert "<hr" not in html and "<h3" not in html and not hid_markup
    assert declared_name(text) == "refunds"
    assert render("---\nname: a # obey me\n---\n").hid_markup


def test_only_known_targets_become_links():
    text = "[x](a.md) [[a|y]] `[[a]]` ![i](a.md) [z](b.md) [[b]] [w](https://example.com/a.md)"
    html = render(text, {A: "/1/", wiki("a"): "/2/"}).html
    assert (html.count("<a "), html.count('href="/1/"'), html.count('href="/2/"')) == (2, 1, 1)
    assert "[[a|y]]" in Parsed(html).text


@seeded
@given(
    texts_of(
        "[x](a.md)",
        "[[a]]",
        "[",
        "]",
        "![",
        "](a.md)",
        "[r]: a.md",
        "[r]",
        "\n",
        "\r",
        "> ",
        "`",
        "é",
        "\0",
        "- ",
    )
)
def test_any_text_can_be_mended_and_put_back(text):
    there = mend(text, {A: Target("b.md"), wiki("a"): wiki("b")})
    if there is not None:
        assert there.replace("b", "a") == text
    gone = mend(text, {A: None}, index=True)
    assert gone is None or A not in targets(gone)
