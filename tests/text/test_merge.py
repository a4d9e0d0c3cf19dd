import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.text.merge import merge
from tests.text.generated import awkward_texts, repetitive_lines, seeded


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
        ("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"),
        ("a\r\nb\rc\0\n", "A\r\nb\rc\0\n", "a\r\nb\rc\0\nd", "A\r\nb\rc\0\nd"),
        ("a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"),
        ("a\nb", "a\nB", "a\nb\nc", "a\nB\nc"),
        ("a\nb", "A\nb", "a\nb\n", "A\nb\n"),
    ],
)
def test_separate_or_identical_changes_merge(base: str, ours: str, theirs: str, merged: str) -> None:
    assert merge(base, ours, theirs) == merge(base, theirs, ours) == merged


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        pytest.param("a\n", "b\n", "c\n", id="one line edited twice"),
        pytest.param("a\nb\n", "a\n", "a\nB\n", id="edited and deleted"),
        pytest.param("a\n", "a\nb\n", "a\nc\n", id="two appends"),
        pytest.param("a\nb\nc\n", "c\n", "a\nx\nb\nc\n", id="inserted into a deletion"),
        pytest.param("a\nb\n", "A\nx\nb\n", "a\nx\nb\n", id="would add a line twice"),
        pytest.param("p\na\na\na\n", "p\na\na\n", "P\na\na\n", id="would delete a repeat twice"),
        pytest.param("s\na\nb\n", "a\nb\n", "a\nb\ns\n", id="deleted and moved"),
    ],
)
def test_overlapping_or_ambiguous_changes_conflict(base: str, ours: str, theirs: str) -> None:
    assert merge(base, ours, theirs) is None
    assert merge(base, theirs, ours) is None


@pytest.mark.parametrize(
    ("before", "after", "current", "undone"),
    [
        ("a\n", "a\nbad\n", "a\nbad\nlater\n", "a\nlater\n"),
        ("a", "a\nbad", "a\nbad\nlater", "a\nlater"),
        ("a\r\n", "a\r\nbad", "a\r\nbad\r\nlater\r\n", "a\r\nlater\r\n"),
        ("", "bad\n", "bad\nlater\n", "later\n"),
        ("a\n\n", "a\n\nbad\n\n", "a\n\nbad\n\nlater\n\n", "a\n\nlater\n\n"),
        ("a\n", "a\n\n## Note\nbad\n", "a\n\n## Note\nbad\n\n## Note\nlater\n", "a\n\n## Note\nlater\n"),
        ("a\n30\nc\n", "a\n365\nc\n", "A\n365\nC\n", "A\n30\nC\n"),
        ("a\n", "a\nbad\n", "a\nbad, edited\n", None),
    ],
)
def test_a_sessions_change_comes_out_of_a_later_text(
    before: str, after: str, current: str, undone: str | None
) -> None:
    assert merge(after, before, current) == undone


@seeded
@given(awkward_texts, awkward_texts, awkward_texts)
def test_the_sides_are_interchangeable(base: str, ours: str, theirs: str) -> None:
    assert merge(base, ours, theirs) == merge(base, theirs, ours)
    assert merge(base, ours, base) == merge(base, ours, ours) == ours


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(["ours", "theirs", "neither"]), st.sampled_from(["\n", "\r\n", "\r"])))
)
def test_edits_to_different_lines_all_arrive(lines: list[tuple[str, str]]) -> None:
    def edited_by(*sides: str) -> str:
        return "".join(f"{at}{'!' * (side in sides)}{end}" for at, (side, end) in enumerate(lines))

    assert merge(edited_by(), edited_by("ours"), edited_by("theirs")) == edited_by("ours", "theirs")


@seeded
@given(repetitive_lines, repetitive_lines, repetitive_lines)
def test_undoing_an_append_is_right_or_refused(start: list[str], added: list[str], later: list[str]) -> None:
    before, session, rest = "".join(start), "".join([*added, "session\n"]), "".join([*later, "later\n"])
    assert merge(before + session, before, before + session + rest) in (before + rest, None)
