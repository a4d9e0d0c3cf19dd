import pytest

from console.text.matching import drop_lines, erase, for_erasure, for_pieces

ANN_LEE = for_erasure(["Ann Lee"])


def test_erasing_keeps_every_other_byte() -> None:
    assert erase(ANN_LEE, "\ufeff\nAnn Lee \r\n\0e\u0301\r", 100) == "\ufeff\n[erased] \r\n\0e\u0301\r"


@pytest.mark.parametrize(("max_bytes", "erased"), [(11, "é [erased]"), (10, "é [x]"), (5, "é *"), (3, "é ")])
def test_the_marker_shrinks_to_fit(max_bytes: int, erased: str) -> None:
    assert erase(ANN_LEE, "é Ann Lee", max_bytes) == erased


def test_a_match_that_erasing_uncovers_is_erased_too() -> None:
    matcher = for_erasure(["Mary", "ann@example.com"])

    assert erase(matcher, "mary.ann@example.com", 100) == "[erased].[erased]"


def test_a_marker_that_would_match_is_not_used() -> None:
    assert erase(for_pieces(["erased"]), "it was erased", 100) == "it was [x]"


def test_a_marker_that_would_eat_its_neighbours_is_not_used() -> None:
    assert erase(for_pieces(["Ann", "erased so"]), "Ann" + " so" * 20, 100) == "[x]" + " so" * 20


def test_deeply_nested_matches_all_go() -> None:
    assert erase(ANN_LEE, "<" + "Ann " * 2000 + "Lee " * 1999 + "Lee>", 2) == "<>"
    assert drop_lines(ANN_LEE, "top\n" + "Ann\n" * 2000 + "Lee\n" * 2000 + "end") == "top\nend"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a\r\nAnn Lee, Ann Lee\r\nb\n", "a\r\nb\n"),
        ("a\rAnn Lee\rb", "a\rb"),
        ("a\nask Ann\nLee now\nb", "a\nb"),
        ("a\nAnn Lee", "a\n"),
        ("Ann Lee", ""),
        ("a\nAnn\nAnn Lee\nLee\nb", "a\nb"),
        ("Joann Leeds\n", "Joann Leeds\n"),
    ],
)
def test_dropping_lines_removes_those_that_a_match_touches(text: str, kept: str) -> None:
    assert drop_lines(ANN_LEE, text) == kept
