"""The work for a hostile text grows with its length, and no faster. Calls are counted, not seconds."""

import cProfile

import pytest

from console.text.people import passages
from tests.text.people_support import one_memory, priya

MOST_CALLS = 3_000_000
SHAPES = [
    ("A", "", "We rang Priya Raman about {}. "),
    ("A", "Priya Raman: ", "Tom Baker said {}. His wife is ill. "),
    ("A", "- ", "told priya@example.org {} and Zeb Quill "),
    ("A", "", "<div><p>Saw Priya Raman {}<li>x<a <!-- "),
    ("A", "", "Priya Raman, Tom Raman, Ms Raman {}. "),
    ("A", "", "Priya Raman (priya@example.org) rang {}. "),
    ("A", "## ", "Priya Raman, CU-20418, Tom Baker {} "),
    ("A", "", "| A | B |\n|-|-|\n| x | saw Priya Raman {} |\n\n"),
    ("CU-20418", "", "Priya Raman and Tom Baker. "),
    ("CU-20418", "| A | B |\n|-|-|\n", "| Tom Baker | saw Priya Raman {} |\n"),
]


def calls(store, text):
    workspace = one_memory("/a.md", text, store)
    with cProfile.Profile() as profile:
        assert passages(workspace.look(priya()))
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(("store", "head", "entry"), SHAPES)
def test_three_times_the_text_takes_about_three_times_the_work(store, head, entry):
    short, long = (calls(store, head + "".join(map(entry.format, range(count)))) for count in (60, 180))
    assert long < 3.5 * short
    assert long < MOST_CALLS
