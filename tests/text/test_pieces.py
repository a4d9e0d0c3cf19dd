"""Whatever stands beside a removed number, older versions that hold the number are found."""

import random

import pytest

from console.text.matching import for_pieces
from console.text.pieces import removed_pieces, with_identifiers

NUMBERS = [
    "+1 202 555 0199",
    "202-555-0143",
    "(202) 555-0143",
    "202 555 0143",
    "202.555.0143",
    "202 - 555 - 0143",
    "202\u2011555\u20110143",
    "2025550143",
    "+44 20 7946 0958",
    "+44 (0)20 7946 0958",
    "020 7946 0958",
    "0044 20 7946 0958",
    "+33 1 42 68 53 00",
    "01 42 68 53 00",
    "+49 30 123456",
    "030/123456",
    "612 345 678",
    "4111 1111 1111 1111",
    "078-05-1120",
]
NEIGHBOURS = ["", "", "3", "24", "4471", "20001", "2026-01-05", "05/01/2026", "10:30", "303-555-0177"]


def sentence(chance, number):
    return [chance.choice(NEIGHBOURS), number, chance.choice(NEIGHBOURS)]


def written(parts):
    return " ".join(["Tried", *filter(None, parts), "times"])


@pytest.mark.parametrize("seed", range(4))
def test_a_removed_number_is_found_whatever_stands_beside_it(seed):
    chance = random.Random(seed)
    for _ in range(300):
        number = chance.choice(NUMBERS)
        before, _, after = parts = sentence(chance, number)
        replacement = chance.choice(["", "[removed]", "XXX", None])
        new = "" if replacement is None else written([before, replacement, after])

        pieces = removed_pieces(written(parts), new)

        matcher = for_pieces(pieces)
        assert matcher.matches(f"Phone: {number}"), (written(parts), new, pieces)
        assert matcher.matches(written(sentence(chance, number))), (written(parts), new, pieces)
        assert not matcher.matches(new), (written(parts), new, pieces)
        assert not matcher.matches("Desk +1 202 555 0100, (303) 555-0143, +44 20 7946 0000"), pieces


@pytest.mark.parametrize(
    ("old", "new", "piece"),
    [
        ("Tried +1 202 555 0199 3 times", "Tried 3 times", "+1 202 555 0199"),
        ("Call 202-555-0143 24 hours a day", "Call 24 hours a day", "202-555-0143"),
        ("Ticket 4471 (202) 555-0143 called", "Ticket 4471 called", "(202) 555-0143"),
        ("Ticket 4471 (202) 555-0143 called", "Ticket (202) 555-0143 called", "4471"),
        ("DC 20001 202-555-0143", "DC 20001", "202-555-0143"),
        ("202-555-0143 202-555-0199", "202-555-0199", "202-555-0143"),
        ("202 555 0143 202 555 0199", "202 555 0199", "202 555 0143"),
        ("202-555-0143/202-555-0199", "202-555-0143", "202-555-0199"),
        ("Tel.202 555 0143", "Tel.", "202 555 0143"),
        ("Ring 612 345 678", "Ring 612 *** ***", "612 345 678"),
    ],
)
def test_the_piece_is_the_number_that_went(old, new, piece):
    assert removed_pieces(old, new) == [piece]


def test_a_selected_passage_also_gives_the_numbers_in_it():
    assert "+1 202 555 0199" in with_identifiers("Tried +1 202 555 0199 3 times")
    assert with_identifiers("Ann Lee") == ["Ann Lee"]
