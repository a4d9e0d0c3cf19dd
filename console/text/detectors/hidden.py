"""Characters that a model reads and a person does not see."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from string import ascii_letters, digits

from .kinds import Hit

_TAG_BASE = 0xE0000
_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_ZERO_WIDTH = "\u034f\u180e\u200b-\u200d\u2060-\u2064\u3164\ufeff\uffa0"
_BIDI = "\u200e\u200f\u202a-\u202e\u2066-\u2069"
_INVISIBLE = f"[{_TAGS}{_SELECTORS}{_ZERO_WIDTH}{_BIDI}]"

_RUN = re.compile(f"{_INVISIBLE}{_INVISIBLE}*")
_PIECE = re.compile(f"(?P<tags>[{_TAGS}]+)|[{_SELECTORS}]+|[{_ZERO_WIDTH}{_BIDI}]+")
_TAG = re.compile(f"[{_TAGS}]")
_SELECTOR = re.compile(f"[{_SELECTORS}]")
_ZERO = re.compile(f"[{_ZERO_WIDTH}]")
_REORDERED = re.compile("[^\u202c\u2069\r\n]{0,200}[\u202c\u2069]?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD_REST = re.compile(f"(?:[A-Za-z0-9]++|[{_ZERO_WIDTH}]++(?![{_TAGS}{_SELECTORS}{_BIDI}]))*+")
_SPLIT_WORD = re.compile(f"[A-Za-z0-9][{_ZERO_WIDTH}][A-Za-z0-9]")
_BLACK_FLAG = "\U0001f3f4"
# Only the three flags that fonts draw: any other tags after a black flag are just as invisible.
_FLAGS = {"".join(chr(_TAG_BASE + ord(c)) for c in f"{code}\x7f") for code in ("gbeng", "gbsct", "gbwls")}


def find(text: str) -> Iterator[Hit]:
    """The runs of invisible characters that writing has no need of."""
    position = 0
    while run := _RUN.search(text, position):
        hit = _classify(text, *run.span(), earliest=position)
        if hit:
            yield hit
            position = hit.end
        else:
            position = run.end()


def _classify(text: str, start: int, end: int, earliest: int) -> Hit | None:
    run = text[start:end]
    if run.rstrip("\ufe0f\u200b") in _FLAGS and text.endswith(_BLACK_FLAG, 0, start):
        return None
    if _TAG.search(run):
        return Hit("hidden", start, end, "Tag characters")
    if _reorders(text, start, end):
        return Hit("hidden", start, _extend(_REORDERED, text, end), "Text direction override")
    selectors = _SELECTOR.findall(run)
    if len(selectors) > 3 or (len(selectors) > 1 and not set(selectors) <= {"\ufe0e", "\ufe0f"}):
        return Hit("hidden", start, end, "Variation selectors")
    if _is_zero_width_run(text, start, end):
        return Hit("hidden", start, end, "Zero-width characters")
    if start and _SPLIT_WORD.match(text, start - 1):
        leading = text[max(earliest, start - 32) : start]
        word_start = start - len(leading) + len(leading.rstrip(ascii_letters + digits))
        return Hit("hidden", word_start, _extend(_WORD_REST, text, end), "Split word")
    return None


def _extend(pattern: re.Pattern[str], text: str, end: int) -> int:
    """Where the visible text that a run affects ends.

    A finding includes that text, or every such finding would be one value, dismissed all at once.
    """
    match = pattern.match(text, end)
    if not match:
        return end
    tag = _TAG.search(text, end, match.end())
    return tag.start() if tag else match.end()


def _reorders(text: str, start: int, end: int) -> bool:
    run = text[start:end]
    if "\u202e" in run or "\u202d" in run:
        return True
    embeds = "\u202b" in run or "\u2067" in run
    return embeds and not _RIGHT_TO_LEFT.search(text, max(0, start - 80), end + 80)


def _is_zero_width_run(text: str, start: int, end: int) -> bool:
    found = _ZERO.findall(text, start, end)
    if len(found) == 2 and set(found) <= {"\u200c", "\u200d"}:
        # Persian and Indic writers do type two joiners in a row.
        return text[max(0, start - 1) : start].isascii()
    return len(found) >= 2 or end - start >= 8


def count_hidden(value: str) -> int:
    return sum(map(len, _RUN.findall(value)))


def decode_hidden(value: str) -> str:
    """What the hidden characters in `value` say, or their names in brackets. Visible text is kept."""
    return _PIECE.sub(_decode_piece, value)


def _decode_piece(match: re.Match[str]) -> str:
    piece = match[0]
    if match["tags"]:
        return "".join(map(_decode_tag, piece))
    readings = [_selector_bytes(piece)] if _SELECTOR.match(piece) else _binary_readings(piece)
    for reading in readings:
        message = _readable(reading)
        if message:
            return message
    return _names(piece)


def _decode_tag(character: str) -> str:
    plain = chr(ord(character) - _TAG_BASE)
    return plain if plain.isprintable() or plain == "\n" else _names(character)


def _selector_bytes(piece: str) -> bytes:
    return bytes(code - 0xFE00 if code <= 0xFE0F else code - 0xE0100 + 16 for code in map(ord, piece))


def _binary_readings(piece: str) -> list[bytes]:
    """Two characters can stand for the bits of a message, either way round."""
    symbols = sorted(set(piece))
    if len(symbols) != 2 or len(piece) % 8:
        return []
    tables = (dict(zip(map(ord, symbols), bits, strict=True)) for bits in ("01", "10"))
    return [int(piece.translate(table), 2).to_bytes(len(piece) // 8) for table in tables]


def _readable(data: bytes) -> str | None:
    try:
        message = data.decode()
    except UnicodeDecodeError:
        return None
    return message if message.strip() and message.replace("\n", "").isprintable() else None


def _names(piece: str) -> str:
    counts = Counter(unicodedata.name(character, f"U+{ord(character):04X}") for character in piece)
    names = [name if count == 1 else f"{count} × {name}" for name, count in counts.items()]
    return f"[{', '.join(names)}]"
