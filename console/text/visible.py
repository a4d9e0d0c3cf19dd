"""Finds the characters a reader would not see, or that would reorder or restyle what they do see."""

import re
from collections.abc import Iterator

_HIDDEN = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    r"\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_EMOJI = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    r"\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
# Arabic, Syriac, N'Ko, the Indic scripts, Burmese and Khmer spell words with joiners.
_JOINING_LETTER = (
    r"[\u0620-\u07ff\u0870-\u0dff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff\ufb50-\ufdff\ufe70-\ufefc]"
)
_TAG_BASE = 0xE0000
_FLAG_TAGS = "|".join(
    "".join(chr(_TAG_BASE + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_NORMAL_USE = (
    rf"(?<={_EMOJI})(?:\ufe0f?\u200d(?={_EMOJI})|[\ufe0e\ufe0f])"
    r"|(?<=[0-9#*])\ufe0f(?=\u20e3)"
    rf"|(?<={_JOINING_LETTER})[\u200c\u200d]"
    r"|(?<=[\u1820-\u18aa])[\u180b-\u180f]"
    rf"|(?<=\U0001f3f4)(?:{_FLAG_TAGS})"
)
# A run in normal use matches too, outside the group, so that the search does not resume inside it.
_RUN = re.compile(rf"(?={_HIDDEN})(?:(?:{_NORMAL_USE})(?!{_HIDDEN})|({_HIDDEN}+))")
_LAYOUT = str.maketrans({character: f"⟨U+{ord(character):04X}⟩" for character in "\t\n\r"})


def plain(text: str) -> str:
    """One safe line for a name, a title or the terminal: hidden characters become `⟨U+202E⟩`."""
    if text.isascii() and text.isprintable():
        return text
    return _RUN.sub(_spelled_out, text).translate(_LAYOUT)


def hidden_runs(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each run of hidden characters. Tabs and line endings are not hidden."""
    return (run.span() for run in _RUN.finditer(text) if run[1])


def with_stand_ins(text: str) -> str:
    """The text at the same length, with U+FFFD for each hidden character."""
    return _RUN.sub(_stand_ins, text)


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def decode_tags(text: str) -> str:
    """The ASCII that the tag characters in `text` spell. Models read it; people do not see it."""
    return "".join(chr(ord(tag) - _TAG_BASE) for tag in text if "\U000e0020" <= tag <= "\U000e007e")


def _spelled_out(run: re.Match[str]) -> str:
    if not run[1]:
        return run[0]
    return "".join(f"⟨{code_point(character)}⟩" for character in run[1])


def _stand_ins(run: re.Match[str]) -> str:
    if not run[1]:
        return run[0]
    return "\ufffd" * len(run[1])
