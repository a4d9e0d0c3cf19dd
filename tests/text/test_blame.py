from hypothesis import given
from hypothesis import strategies as st

from console.text.blame import blame
from console.text.tokens import split_lines
from tests.text.generated import repetitive_lines, seeded


def test_each_line_belongs_to_the_version_that_last_wrote_it() -> None:
    assert blame(iter(["a\nb\n", "a\nb\nc\n", "a\nB\nc\n"]), True) == [0, 2, 1]


def test_a_line_that_came_back_belongs_to_the_version_that_restored_it() -> None:
    assert blame(["a\nb\n", "a\n", "a\nb\n"], True) == [0, 2]


def test_changing_a_line_ending_does_not_claim_the_line() -> None:
    assert blame(["a\nb", "a\r\nb\r\nc"], True) == [0, 0, 1]


def test_lines_from_before_the_known_history_are_unknown() -> None:
    assert blame(["a\n", "a\nb\n"], False) == [None, 1]
    assert blame([None, "a\n", "a\nb\n"], True) == [None, 2]


def test_a_line_first_seen_after_a_gap_is_unknown() -> None:
    assert blame(["a\n", None, "a\nb\n", "a\nb\nc\n"], True) == [0, None, 3]


def test_there_are_no_lines_without_a_last_text() -> None:
    assert blame([], True) == blame(["a\n", None], True) == []


@seeded
@given(st.lists(repetitive_lines.map("".join) | st.none(), max_size=6), repetitive_lines)
def test_a_blamed_version_and_all_after_it_hold_the_line(history: list[str | None], last: list[str]) -> None:
    texts = [*history, "".join(last)]
    for line, origin in zip(last, blame(texts, True), strict=True):
        if origin is not None:
            assert origin == 0 or texts[origin - 1] is not None
            assert all(line in split_lines(text) for text in texts[origin:] if text is not None)
