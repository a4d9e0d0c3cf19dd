"""How pasted lines and selected pieces become terms. The answers are model-labelled."""

import pytest

from console.text.matching import TermError, for_erasure, for_pieces, near_misses

from .matching_support import hidden, marked, unmarked


@pytest.mark.parametrize(
    "line",
    [
        "\ufeffAnn Lee\r\n",
        "\u00a0 Ann\u00a0Lee\t",
        "- Ann Lee",
        "•Ann Lee",
        "- [ ] Ann Lee;",
        "2. Ann Lee.",
        '"Ann Lee",',
        "“Ann Lee”",
        "**Ann Lee**",
    ],
)
def test_the_trimmings_of_a_list_are_no_part_of_a_name(line: str) -> None:
    assert marked(for_erasure([line]), '- "Ann Lee", **Ann Lee**.') == '- "⟦Ann Lee⟧", **⟦Ann Lee⟧**.'


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Ann Lee <ann@example.com>", "⟦Ann Lee⟧ is <⟦ann@example.com⟧>"),
        ('"Lee, Ann" <ann@example.com>, bo@example.com', "⟦Lee, Ann⟧, ⟦ann@example.com⟧, ⟦bo@example.com⟧"),
        ("Ann Lee\tann@example.com", "⟦Ann Lee⟧ is ⟦ann@example.com⟧"),
        ("Email: ann@example.com", "Email: ⟦ann@example.com⟧"),
        ("Work Email: ann@example.com", "Work Email: ⟦ann@example.com⟧"),
        ("mailto:ann@example.com?subject=Hi", "⟦ann@example.com⟧"),
        ("[ann@example.com](mailto:ann@example.com)", "⟦ann@example.com⟧"),
        ("<ann@example.com>,", "<⟦ann@example.com⟧>, jo.ann@example.com"),
        ("ann@example.com, +1 202 555 0143", "⟦ann@example.com⟧ or ⟦202-555-0143⟧"),
        ("Xk9;p@ss.word", "pw ⟦Xk9;p@ss.word⟧"),
        ("tel:+12025550143", "⟦202 555 0143⟧"),
        ("+ 44 20 7946 0958", "⟦020 7946 0958⟧"),
        ("1. +44 20 7946 0958", "⟦020 7946 0958⟧"),
        ("12. Mai 1990", "⟦12. Mai 1990⟧, 13. Mai 1990"),
        ('"hunter2",', '{"pw": "⟦hunter2⟧", "a": 1}'),
        ("Ann:", "⟦Ann⟧ said"),
        (hidden("Ann Lee"), "⟦Ann Lee⟧"),
        ("xK9#mP2;", "pw ⟦xK9#mP2;⟧ ok"),
        ("-xK9mP2.", "pw ⟦-xK9mP2.⟧ ok"),
        ("*s3cr3t*", "pw ⟦*s3cr3t*⟧ ok"),
        ("postgres://ann:pw@db.example.com/app", "⟦postgres://ann:pw@db.example.com/app⟧ pw@db.example.com"),
    ],
)
def test_a_pasted_line_means_the_terms_in_it(line: str, text: str) -> None:
    assert marked(for_erasure([line]), unmarked(text)) == text


def test_blank_lines_and_duplicates_make_no_parts() -> None:
    matcher = for_erasure(["Ann Lee", "", " \r\n", "\ufeff", "ANN LEE", "Bo Chen"])

    assert [part.matches("Bo Chen") for part in matcher.parts] == [False, True]


def test_overlapping_terms_make_one_span() -> None:
    assert marked(for_erasure(["Ann Lee", "Lee Roy", "Ann"]), "Ann Lee Roy, Ann") == "⟦Ann Lee Roy⟧, ⟦Ann⟧"


@pytest.mark.parametrize(
    "term",
    [
        "",
        "  ",
        "}",
        "a",
        "...",
        "erased",
        "[ERASED]",
        "Al",
        "王",
        "김",
        "123",
        "- a",
        "----------",
        "x" * 8001,
    ],
    ids=lambda term: term[:12],
)
def test_a_term_that_would_do_harm_is_refused(term: str) -> None:
    with pytest.raises(TermError):
        for_erasure([term])


def test_a_refusal_names_the_line_but_not_the_term() -> None:
    with pytest.raises(TermError, match="Line 3 ") as refusal:
        for_erasure(["Ann Lee", "", "qz"])

    assert "qz" not in str(refusal.value)


def test_two_hundred_terms_are_the_most() -> None:
    terms = [f"customer{number}" for number in range(201)]

    assert len(for_erasure(terms[:200]).parts) == 200
    with pytest.raises(TermError, match="Line 201 "):
        for_erasure(terms)


def test_a_long_token_matches_whole_and_not_by_its_start() -> None:
    token = "eyJhbGciOiJIUzI1NiJ9." + "".join(f"aB{number}_" for number in range(400)) + ".c2ln"

    assert marked(for_erasure([token]), f"{token} {token[:-1]}") == f"⟦{token}⟧ {token[:-1]}"


@pytest.mark.parametrize(
    ("piece", "text"),
    [
        ("a", "⟦a⟧ banana"),
        ("}", "{x⟦}⟧"),
        ("erased", "[⟦erased⟧]"),
        (" Ann Lee\n", "⟦ann lee⟧, Joann Leeds"),
        ("one\n\ntwo", "⟦one\r\n\r\ntwo⟧"),
        ("1234\n\n5678", "⟦1234\n\n5678⟧"),
        ("- pin: 12", "⟦- pin: 12⟧, pin: 123"),
        ("\u200b", "a⟦\u200b⟧b"),
        (" \n", "a \n b"),
    ],
)
def test_any_piece_is_accepted_and_matched_as_whole_words(piece: str, text: str) -> None:
    assert marked(for_pieces([piece]), unmarked(text)) == text


def test_no_pieces_match_nothing() -> None:
    matcher = for_pieces([])

    assert (matcher.keys, matcher.parts, matcher.matches("Ann")) == ([], [], False)


def test_more_pieces_than_a_query_can_hold_scan_everything() -> None:
    assert for_pieces(f"{number}x" for number in range(1000)).keys == [[]]


def test_near_misses_are_the_rejected_hits_alone() -> None:
    text = "Ann Lee met Joann Leeds and Jo%61nn Lee"

    misses = near_misses(for_erasure(["Ann Lee"]), text)

    assert [text[start:end] for start, end in misses] == ["ann Lee", "%61nn Lee"]
