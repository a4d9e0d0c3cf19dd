"""What a search finds. The answers are model-labelled."""

import pytest

from console.text.matching import TermError, for_search, search_form

from .matching_support import marked, unmarked


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("ann", "Pl⟦ann⟧ing ⟦ÁNN⟧, an note"),
        ("lee ann", "⟦Ann⟧ and ⟦Lee⟧"),
        ('"ann lee"', "Jo⟦ann Lee⟧ds, Lee Ann, ⟦ann_lee⟧"),
        ("“ann lee” bo", "⟦Ann Lee⟧, Ann, ⟦Bo⟧"),
        ('"a b"', "⟦a b⟧ table"),
        ('"ann', "⟦Ann⟧"),
        ('ann "', '⟦Ann⟧ "'),
        ('"', 'say ⟦"⟧hi⟦”⟧'),
        ("100%", "⟦100%⟧ of 100 or 1000"),
        ("a_b", r"⟦a_b⟧ ⟦a\_b⟧ ab a b axb"),
        ("%", "5⟦%⟧"),
        ("_", "a⟦_⟧b"),
        ("->", "a ⟦->⟧ b - c"),
        ("c++", "⟦C++⟧ and C"),
        (".env", "⟦.env⟧ environment"),
        ("(why?)", "⟦why⟧ not"),
        ("user_id", "⟦userId⟧"),
        ("1.5", "⟦1.5⟧ 15"),
        ("qa", "⟦QA⟧"),
        ("王", "小⟦王⟧"),
        ("하", "⟦하⟧다 한국"),
        ("❤️", "I ⟦❤⟧ it ⟦❤️⟧"),
        ("ann@example.com", "jo⟦ann@example.com⟧ ann example com"),
        ("10.0.1", "⟦10.0.1⟧.15 1001"),
        ("2001:db8::1", "⟦2001:0db8::1⟧"),
        ("+1 202 555 0143", "⟦(202) 555-0143⟧, ⟦2025550143⟧"),
        ("call (202) 555-0143", "⟦Call⟧ ⟦+1 202.555.0143⟧"),
        ("020 7946 0958", "⟦+442079460958⟧"),
        ("555 0143", "202⟦5550143⟧"),
        ("2025 2026", "⟦2026⟧ after ⟦2025⟧"),
        ("2026-01-05 1200", "⟦1200⟧ on ⟦2026-01-05⟧"),
        ("2025550143 2025550199", "⟦202-555-0199⟧ or ⟦202-555-0143⟧"),
    ],
)
def test_a_query_finds_what_a_person_means(query: str, text: str) -> None:
    matcher = for_search(query)

    assert matcher.matches(unmarked(text))
    assert marked(matcher, unmarked(text)) == text


def test_whole_words_leave_out_longer_ones() -> None:
    assert marked(for_search("ann", whole_words=True), "Ann's planning") == "⟦Ann⟧'s planning"


def test_every_word_must_occur_in_one_text_or_another() -> None:
    matcher = for_search("ann refund")

    assert matcher.matches("Refund sent", "/people/ann.md")
    assert not matcher.matches("Refund sent", "/people/bo.md")
    assert matcher.keys == [["ann", "refund"]]
    assert [part.keys for part in matcher.parts] == [[["ann"]], [["refund"]]]


def test_a_query_without_letters_scans_everything() -> None:
    assert for_search("%").keys == [[]]


def test_the_key_of_a_phone_number_is_its_national_number() -> None:
    assert for_search("+44 20 7946 0958").keys == [["2079460958"]]


@pytest.mark.parametrize(
    "query", ["", " \n", "x" * 8001, " ".join(f"w{number}" for number in range(33))], ids=len
)
def test_an_empty_or_oversized_query_is_refused(query: str) -> None:
    with pytest.raises(TermError):
        for_search(query)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Ann Lee, 100%\0_", "annlee100"),
        ("Łukasz Weiß ٣", "lukaszweiss3"),
        (r"Jos\u00e9", "josu00e9 jose"),
        ("a%00b", "a00b ab"),
        ("\ud800", ""),
    ],
    ids=ascii,
)
def test_the_search_form_is_the_folded_letters_of_each_decoding(text: str, form: str) -> None:
    assert search_form(text) == form
