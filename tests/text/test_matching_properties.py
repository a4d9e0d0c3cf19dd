import re
import sys
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from console.text.matching import (
    REPLACEMENT,
    Matcher,
    TermError,
    drop_lines,
    erase,
    for_erasure,
    for_pieces,
    for_search,
    near_misses,
)
from console.text.matching.folding import fold, folded_ends, is_letter, letters_of
from tests.text import generated

from .matching_support import hidden, passes_prefilter

FRAGMENTS = [
    *[
        "Ann",
        "ann",
        "Lee",
        "LEE",
        "erased",
        "x",
        "ß",
        "ﬃ",
        "İ",
        "é",
        "ς",
        "и",
        "й",
        "王",
        "수",
        "\u11a8",
        "ि",
    ],
    *["ann@example.com", ".md", "10.0.1.15", "2001:db8::1", "+44", "020", "20 7946 0958", "1", "٣", "²"],
    *["\u0301", "\u0306", "\u200b", hidden("Ann"), "\ud800", "\r\n", "\n\n", "\u2029", "\0"],
    *[r"\n", r"\u00e9", r"\ud842", "%20", "%C3%A9", "%25", "&amp;", "&#x41;", "&#1;"],
    *" \n\r.,-_@%\\\"'()[]*+:",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=6).map("".join)
seeded = settings(generated.seeded, max_examples=200)


@st.composite
def cases(draw: st.DrawFn) -> tuple[Matcher, str]:
    """A matcher, and a text that is likely to hold its terms in some disguise."""
    terms = draw(st.lists(texts, min_size=1, max_size=2))
    disguises = [disguise(term) for term in terms for disguise in (str, str.upper, ascii)]
    text = "".join(draw(st.lists(st.sampled_from([*disguises, " ", "\n"]) | texts, min_size=1, max_size=7)))
    query, kind = " ".join(terms), draw(st.sampled_from(["erasure", "search", "words", "pieces"]))
    try:
        if kind in ("search", "words"):
            return for_search(query, whole_words=kind == "words"), text
        return for_erasure(terms) if kind == "erasure" else for_pieces(terms), text
    except TermError:
        return for_pieces(terms), text


@seeded
@given(cases())
def test_the_prefilter_loses_no_match(case: tuple[Matcher, str]) -> None:
    matcher, text = case

    for each in [matcher, *matcher.parts]:
        assert passes_prefilter(each, text) or not each.matches(text)
        assert all(key and all(map(is_letter, key)) for keys in each.keys for key in keys)


@seeded
@given(cases())
def test_spans_and_near_misses_lie_in_the_text_in_order_and_apart(case: tuple[Matcher, str]) -> None:
    matcher, text = case
    spans = matcher.spans(text)
    both = sorted(spans + near_misses(matcher, text))

    assert spans == sorted(spans)
    assert bool(spans) == any(part.matches(text) for part in matcher.parts)
    assert all(0 <= start < end <= len(text) for start, end in both)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(both))


@seeded
@given(cases(), st.integers(0, 40))
def test_erasing_leaves_no_match_and_fits(case: tuple[Matcher, str], room: int) -> None:
    matcher, text = case
    max_bytes = len(text.encode("utf-8", "surrogatepass")) + room

    erased = erase(matcher, text, max_bytes)

    assert not matcher.spans(erased)
    assert len(erased.encode("utf-8", "surrogatepass")) <= max_bytes


@seeded
@given(st.lists(texts, max_size=4), st.sampled_from(["Ann Lee", "ANN_LEE", "Ann%20Le\u0301e\u0301"]))
def test_erasing_changes_nothing_else(others: list[str], name: str) -> None:
    matcher = for_erasure(["Ann Lee"])
    others = [other for other in others if not matcher.matches(f" {other} ")]

    assert erase(matcher, f" {name} ".join(others), 10_000) == f" {REPLACEMENT} ".join(others)


@seeded
@given(cases())
def test_dropping_lines_leaves_no_match_and_only_whole_lines(case: tuple[Matcher, str]) -> None:
    matcher, text = case
    text = text.replace("\r", "")
    lines = iter(re.findall(".*\n|.+", text))

    kept = drop_lines(matcher, text)

    assert not matcher.spans(kept)
    assert all(line in lines for line in re.findall(".*\n|.+", kept))


@seeded
@given(texts.filter(str.strip))
def test_a_text_is_found_by_itself(text: str) -> None:
    assert for_pieces([text]).matches(text)
    assert for_search(text).matches(text)


def test_the_quick_ways_to_fold_agree_for_every_kind_of_character() -> None:
    text = "".join(map(chr, [*range(0x3400), *range(0x3400, sys.maxunicode, 61)]))

    assert letters_of(text) == "".join(filter(is_letter, fold(text)))
    assert fold(fold(text)) == fold(text)
    assert folded_ends(text)[-1] == len(fold(text))
