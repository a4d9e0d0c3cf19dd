import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.text.diff import compare
from console.text.markup import Mark, diff_html, inline_html, snippets_html, source_html
from tests.text.generated import awkward_texts, seeded, texts_of
from tests.text.parsed import Parsed

hostile = texts_of(
    "<img src=x>", "</div>", '" hx-get="/', "<", "&", "'", "a", " ", "\n", "\r", "\0", "\u202e"
)
any_marks = st.lists(st.builds(Mark, st.integers(-2, 60), st.integers(-2, 60), hostile, hostile), max_size=4)
NUMBERED = "".join(f"line {number}\n" for number in range(1, 21))


def test_a_mark_wraps_escaped_text() -> None:
    html = inline_html("a <b> c", [Mark(2, 5, "finding", "e-mail")])
    assert html == 'a <mark class="mark-finding" title="e-mail">&lt;b&gt;</mark> c'


def test_a_mark_inside_another_still_shows() -> None:
    assert '<mark class="mark-hit">b</mark>' in inline_html("abc", [Mark(0, 3, "finding"), Mark(1, 2)])


def test_a_run_of_tag_characters_is_one_chip_that_says_what_it_spells() -> None:
    html = inline_html("".join(chr(0xE0000 + ord(letter)) for letter in '"obey"'))
    assert html.count("<span") == 1
    assert 'data-label="6 hidden characters" title="Hidden text: &quot;obey&quot;"' in html


def test_hidden_characters_stay_visible_when_there_are_too_many_for_chips() -> None:
    html = inline_html("a\u202e" * 25_000)
    assert html.count('class="invisible"') + html.count("\ufffd") == 25_000
    assert len(html) < 500_000


def test_source_labels_are_not_part_of_its_text() -> None:
    html = source_html("a\r\n\nb\u200b\n")
    assert Parsed(html).text == "a\n\nb\n"
    assert all(part in html for part in ('id="L3"', 'data-label="CRLF"', 'data-label="U+200B"'))


def test_the_gutter_is_trusted_html() -> None:
    assert '<div class="gutter"><b>Ann</b></div>' in source_html("a\nb\n", gutter=["<b>Ann</b>", ""])


def test_a_very_long_source_groups_rows_but_keeps_marked_lines_linkable() -> None:
    html = source_html("a\n" * 50_000, [Mark(2 * 33_332, 2 * 33_332 + 1)])
    assert html.count("<div") < 6_000
    assert 'id="L33333"' in html
    assert Parsed(html).text == "a\n" * 50_000


def test_a_snippet_is_a_window_on_the_marked_line() -> None:
    text = "first\n" + "x" * 500 + "needle" + "y" * 500
    [(number, html)] = snippets_html(text, [Mark(506, 512)])
    assert number == 2
    assert html == "…" + "x" * 77 + '<mark class="mark-hit">needle</mark>' + "y" * 77 + "…"


def test_close_marks_share_a_snippet_up_to_the_limit() -> None:
    snippets = snippets_html("a a\n" * 5, [Mark(at, at + 1) for at in range(0, 20, 2)], limit=2)
    assert [(number, html.count("<mark")) for number, html in snippets] == [(1, 2), (2, 2)]


def test_a_diff_picks_out_changed_words_and_marks_the_new_text() -> None:
    html = diff_html(compare("within 30 days\n", "within 365 days\n"), marks=[Mark(11, 15)])
    assert "within <del>30</del> days" in html
    assert 'within <ins>365</ins> <mark class="mark-hit">days</mark>' in html


def test_lines_far_from_a_change_are_folded_or_left_out() -> None:
    diff = compare(NUMBERED, NUMBERED.replace("line 5", "five"))
    assert "<summary>1 unchanged line</summary>" in diff_html(diff)
    assert "<summary>12 unchanged lines</summary>" in diff_html(diff)
    assert Parsed(diff_html(diff, context=0, folds=False)).text == "line 5\nfive\n"


@pytest.mark.parametrize(
    ("old", "new", "labels"), [("a\n", "a\r\n", ["LF", "CRLF"]), ("a\n", "a", ["no final newline"])]
)
def test_a_change_of_line_ending_is_labelled(old: str, new: str, labels: list[str]) -> None:
    html = diff_html(compare(old, new))
    assert all(f'data-label="{label}"' in html for label in labels)


@pytest.mark.parametrize("side_by_side", [False, True])
def test_a_diff_with_thousands_of_changes_stays_small_and_hides_none(side_by_side: bool) -> None:
    html = diff_html(compare("a\nX\n" * 25_000, "a\nY\n" * 25_000), side_by_side, context=0, folds=False)
    assert html.count("<div") < 15_000
    assert Parsed(html).text.count("X") == Parsed(html).text.count("Y") == 25_000


@seeded
@given(awkward_texts, awkward_texts, st.integers(0, 3))
def test_a_diff_has_one_row_for_each_line(old: str, new: str, context: int) -> None:
    diff = compare(old, new)
    html = diff_html(diff, context=context)
    assert (html.count('"line added"'), html.count('"line removed"')) == (diff.added, diff.removed)
    assert html.count('class="line"') == len(diff.new_lines) - diff.added


@seeded
@given(hostile, hostile, any_marks, st.booleans())
def test_no_text_becomes_a_tag_or_attribute(old: str, new: str, marks: list[Mark], paired: bool) -> None:
    snippets = "".join(html for _, html in snippets_html(new, marks))
    html = inline_html(new, marks) + source_html(new, marks) + diff_html(compare(old, new), paired, marks)
    page = Parsed(html + snippets)
    assert page.tags <= {"div", "span", "mark", "ins", "del", "details", "summary"}
    assert page.attributes <= {"class", "id", "title", "data-n", "data-label"}
    assert not set(html + snippets) & set("\0\r\u202e")
