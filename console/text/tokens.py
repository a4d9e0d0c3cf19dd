"""Cuts text into lines and words, losing no character."""

import io
import re
from collections.abc import Iterable
from itertools import accumulate

# Scripts written without spaces (Thai, Lao, Burmese, Khmer, kana, Han): each character counts as a word.
UNSPACED = (
    r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
# Not `\w`, which would cut a word at each combining accent or Indic vowel sign.
LETTER = (
    r"[^\s\x00-/:-@\[-`{-\xbf\u060c\u061b\u061f\u0964\u0965\u2010-\u2bff\u3000-\u303f\ufeff\ufffd"
    rf"\uff00-\uff0f\uff1a-\uff20{UNSPACED}\U0001f000-\U0001faff\U000e0000-\U000e0fff]"
)
TAG_RUN = r"[\U000e0000-\U000e0fff]+"

_WORD = re.compile(rf"{LETTER}+|[ \t]+|\r\n|{TAG_RUN}|.", re.DOTALL)


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike `str.splitlines`, only LF, CRLF and CR end a line."""
    return io.StringIO(text, newline="").readlines()


def split_words(text: str) -> list[str]:
    """Words, runs of spaces, line endings and single other characters."""
    return _WORD.findall(text)


def body(line: str) -> str:
    return line.rstrip("\r\n")


def ending(line: str) -> str:
    return line[len(body(line)) :]


def offsets(tokens: Iterable[str], start: int = 0) -> list[int]:
    """Where each token starts, then where the last one ends."""
    return list(accumulate(map(len, tokens), initial=start))
