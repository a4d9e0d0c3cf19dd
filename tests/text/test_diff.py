import random
from collections.abc import Sequence

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from console.text.align import Change, align, coarsen
from console.text.diff import compare
from console.text.pieces import removed_pieces
from console.text.tokens import split_lines
from tests.text.generated import awkward_texts, seeded


def patched(old: Sequence[str], new: Sequence[str], changes: Sequence[Change]) -> list[str]:
    result = list(old)
    for change in reversed(changes):
        result[change.old_start : change.old_end] = new[change.new_start : change.new_end]
    return result


def test_only_lf_crlf_and_cr_end_a_line() -> None:
    assert split_lines("a\nb\r\nc\rd\x0b\x0c\x85\u2028e") == ["a\n", "b\r\n", "c\r", "d\x0b\x0c\x85\u2028e"]
    assert split_lines("") == []


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [("a\n", "a\n", (0, 0)), ("", "a\nb", (2, 0)), ("a\nb\n", "a\nB\nc\n", (2, 1)), ("a\n", "a\r\n", (1, 1))],
)
def test_lines_are_counted_as_added_then_removed(old: str, new: str, counts: tuple[int, int]) -> None:
    diff = compare(old, new)
    assert (diff.added, diff.removed) == counts


@seeded
@given(awkward_texts, awkward_texts)
def test_a_diff_is_the_shortest_way_from_old_to_new(old: str, new: str) -> None:
    diff = compare(old, new)
    assert "".join(patched(diff.old_lines, diff.new_lines, diff.changes)) == new
    assert diff.added + diff.removed == Indel.distance(diff.old_lines, diff.new_lines)
    assert diff.same == (old == new)


@seeded
@given(awkward_texts, awkward_texts, st.integers(1, 4))
def test_coarsened_changes_still_cover_every_difference(old: str, new: str, limit: int) -> None:
    changes = coarsen(align(old, new), limit)
    assert len(changes) <= limit
    assert "".join(patched(old, new, changes)) == new


def test_a_huge_text_with_three_edits_shows_only_those() -> None:
    old = random.Random(1).choices(["a\n", "b\n", "c\n"], k=40_000)
    new = ["first\n", *old[:9_000], *old[12_000:], "last\n"]
    diff = compare("".join(old), "".join(new))
    assert (diff.added, diff.removed) == (2, 3_000)


@pytest.mark.parametrize(
    ("old", "new", "pieces"),
    [
        ("Mail jane.doe@example.com.", "Mail [removed].", ["jane.doe@example.com"]),
        ("Mail jane.doe@example.com.", "Mail j***@example.com.", ["jane.doe@example.com"]),
        ("Call +1 (415) 555-0134 today", "Call +1 (415) ***-**** today", ["+1 (415) 555-0134"]),
        ("2026-01-05 415-555-0134", "2026-01-05", ["415-555-0134"]),
        ("Card 4111 1111 1111 1234", "Card **** **** **** 1234", ["4111 1111 1111 1234"]),
        ("DE89 3704 0044 0532 0130 00", "DE89 **** 00", ["DE89 3704 0044 0532 0130 00"]),
        ("key=tok-live_Ab12-Cd34", "key=tok-live_…", ["tok-live_Ab12-Cd34"]),
        (
            "k: aB3dEfGh/ijKlMnOpQr+stUvWxYz01234567",
            "k: aB3dEfGh/…",
            ["aB3dEfGh/ijKlMnOpQr+stUvWxYz01234567"],
        ),
        ('{"to":"a@b.example","n":1}', '{"to":"","n":1}', ["a@b.example"]),
        ("password: p@$$w0rd", "password:", ["p@$$w0rd"]),
        ("Ask **Jane O'Brien**, then wait", "Ask **them**, then wait", ["Jane O'Brien"]),
        ("Jane's order", "The customer's order", ["Jane"]),
        ("Jane Doe\r\n  12 Elm St  \r\nend", "end", ["Jane Doe", "12 Elm St"]),
        ("Jane paid. Jane left.", "X paid. X left.", ["Jane"]),
        ("/people/jane-doe.md", "/people/customer.md", ["jane-doe.md"]),
        ("客户张伟已付款", "客户已付款", ["张伟"]),
        ("नाम प्रिया है", "नाम प्र है", ["प्रिया"]),
        ("a, b\n---\n", "a b\n", []),
        ("see example", "see example.com and more", []),
        ("one\ntwo\nthree\n", "two\nthree\none\n", []),
    ],
)
def test_removed_pieces_are_whole_words_and_values(old: str, new: str, pieces: list[str]) -> None:
    assert removed_pieces(old, new) == pieces


def test_values_in_a_removed_line_are_also_pieces_of_their_own() -> None:
    line = "Jane, jane@example.com or 415 555 0134"
    assert removed_pieces(f"- {line}\n", "") == [line, "jane@example.com", "415 555 0134"]


@seeded
@given(awkward_texts, awkward_texts)
def test_each_piece_is_a_trimmed_part_of_one_old_line(old: str, new: str) -> None:
    pieces = removed_pieces(old, new)
    assert len(set(pieces)) == len(pieces)
    assert all(piece in old and piece == piece.strip() and len(split_lines(piece)) == 1 for piece in pieces)
