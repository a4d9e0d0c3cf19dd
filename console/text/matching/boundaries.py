"""Where words begin and end."""

import re
import unicodedata
from functools import lru_cache

from .folding import is_letter
from .reading import Reading

IDEOGRAPHIC = frozenset({"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "BOPOMOFO"})
# Korean has spaces, but joins its particles to names.
SYLLABIC = IDEOGRAPHIC | {"HANGUL"}
_UNSPACED = SYLLABIC | {"THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"}
# Folding takes Hangul syllables and voiced kana apart.
_SYLLABLE_TAIL = re.compile("[\u1161-\u11ff\ud7b0-\ud7ff\u3099\u309a]")


@lru_cache(maxsize=4096)
def script(char: str) -> str:
    """The first word of a folded letter's Unicode name, such as LATIN or DIGIT. Separators have none."""
    if not is_letter(char):
        return ""
    return re.split("[ -]", unicodedata.name(char, "OTHER"))[0]


def splits_syllable(text: str, index: int) -> bool:
    return index > 0 and _SYLLABLE_TAIL.match(text, index) is not None and is_letter(text[index - 1])


def is_boundary(reading: Reading, index: int) -> bool:
    text = reading.text
    if not 0 < index < len(text):
        return True
    before = script(text[index - 1])
    after = script(text[index])
    if splits_syllable(text, index):
        return False
    if not before or before != after or reading.is_edge_of_hidden_text(index):
        return True
    if unicodedata.category(text[index])[0] == "M":
        return False
    if before in _UNSPACED:
        return True
    return before != "DIGIT" and _case_changes(reading, index)


def _case_changes(reading: Reading, index: int) -> bool:
    """Whether a capital starts a new word here, as in `customer|Ann` and `CRM|Ann`."""
    if not reading.written(index).isupper():
        return False
    if reading.written(index - 1).islower():
        return True
    # A lone `s` is the plural of the capitals before it, as in `ANNAs`.
    following = reading.text[index + 1 : index + 3]
    is_plural = following[:1] == "s" and not following[1:].isalpha()
    return reading.written(index + 1).islower() and not is_plural
