import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.text.endings import from_editor, to_editor
from console.text.tokens import split_lines
from tests.text.generated import awkward_texts, seeded


def posted(text: str) -> str:
    return text.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("original", "typed", "saved"),
    [
        ("", "a\nb\n", "a\nb\n"),
        ("one", "one\ntwo", "one\ntwo"),
        ("a\r\nb", "a\nb\nc", "a\r\nb\r\nc"),
        ("a\r\nb\r\n", "new\na\nb", "new\r\na\r\nb"),
        ("a\rb\r", "a\nnew\nb\n", "a\rnew\rb\r"),
        ("a\r\nb\nc\rd", "A\nB\nC\nD", "A\r\nB\nC\rD"),
        ("\n\ufeffa  \r\nb\n", "\n\ufeffa  \nB\n", "\n\ufeffa  \r\nB\n"),
        ("gone\r\nkept here\n", "kept here too\nadded\n", "kept here too\nadded\n"),
        ("one two\r\nend\n", "one\ntwo\nend\n", "one\r\ntwo\r\nend\n"),
        ("moved\r\nb\nc\n", "b\nc\nmoved\n", "b\nc\nmoved\r\n"),
        ("a\0b old\n", "a\ufffdb new\n", "a\0b new\n"),
        ("a\0b\ufffdc old", "a\ufffdb\ufffdc new", "a\0b\ufffdc new"),
        ("a\0b", "a\ufffdb and \ufffd too", "a\0b and \ufffd too"),
        ("a\r\n", "", ""),
    ],
)
def test_an_edit_changes_only_what_was_typed(original: str, typed: str, saved: str) -> None:
    assert from_editor(original, typed) == saved
    assert from_editor(original, posted(typed)) == saved


def test_a_blank_line_survives_landing_after_a_lone_cr() -> None:
    assert to_editor(from_editor("a\rb\n\nc", "a\n\nc")) == "a\n\nc"


@seeded
@given(awkward_texts)
def test_saving_unchanged_text_returns_the_original(original: str) -> None:
    for submitted in (original, to_editor(original), posted(to_editor(original))):
        assert from_editor(original, submitted) == original


@seeded
@given(awkward_texts, awkward_texts)
def test_reopening_the_editor_shows_what_was_typed(original: str, typed: str) -> None:
    assert to_editor(from_editor(original, posted(to_editor(typed)))) == to_editor(typed)


@seeded
@given(awkward_texts, st.integers(0, 100))
def test_typing_one_character_changes_no_other_byte(text: str, place: int) -> None:
    original = "".join(f"{number}:{line}" for number, line in enumerate(split_lines(text)))
    characters = re.findall(r"\r\n|.", original, re.DOTALL)
    characters.insert(place % (len(characters) + 1), "Z")
    wanted = "".join(characters)
    assert from_editor(original, posted(to_editor(wanted))) == wanted
