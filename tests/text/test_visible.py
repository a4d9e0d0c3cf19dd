import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.text.visible import plain
from tests.text.generated import seeded


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\u202eb", "a⟨U+202E⟩b"),
        ("\x1b[2J\x9b", "⟨U+001B⟩[2J⟨U+009B⟩"),
        ("a\r\n\tb", "a⟨U+000D⟩⟨U+000A⟩⟨U+0009⟩b"),
        ("pass\u200dword\ufe0f", "pass⟨U+200D⟩word⟨U+FE0F⟩"),
        ("😀\ufe0f\ufe01", "😀⟨U+FE0F⟩⟨U+FE01⟩"),
        ("🏴\U000e0068\U000e007f", "🏴⟨U+E0068⟩⟨U+E007F⟩"),
        ("\ud800", "⟨U+D800⟩"),
    ],
)
def test_hidden_characters_are_spelled_out(text: str, shown: str) -> None:
    assert plain(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Café 字",
        "👩🏽\u200d💻 ❤\ufe0f\u200d🔥 ⚠\ufe0f 1\ufe0f\u20e3",
        "می\u200cخواهم",
        "क्\u200dष",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
)
def test_joiners_and_selectors_in_normal_use_are_left_alone(text: str) -> None:
    assert plain(text) == text


@seeded
@given(st.text())
def test_no_control_character_reaches_the_terminal(text: str) -> None:
    assert not {unicodedata.category(character) for character in plain(text)} & {"Cc", "Zl", "Zp"}
