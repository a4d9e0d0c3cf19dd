"""One file's text, or why it cannot be a memory."""

import mimetypes

from console.api import limits, paths
from console.mirror import texts
from console.transfer import entries
from console.transfer.entries import Entry

_TOO_LARGE = f"It is larger than the {limits.CONTENT_BYTES:,} bytes that a memory holds."
_NOT_UTF8 = "It is not UTF-8 text. Save it as UTF-8 and import it again."
_NOT_TEXT = "It is not a text file, and a memory holds only text."
_FULL_OF_NUL = "It is full of NUL bytes, so it is UTF-16 or not text at all. If it is text, save it as UTF-8."
_NAME_NOT_UTF8 = (
    "Its name is not UTF-8, so it could be read in several ways. Rename it, or make the ZIP with UTF-8 names."
)
# Even in a script such as Cyrillic, the spaces of UTF-16 alone make up more than this.
_MOST_NUL_SHARE = 0.05


class Unusable(Exception):
    """Its message never quotes the file's name or text."""


def text_of(entry: Entry, *, exported_sha: str = "") -> str:
    """`exported_sha` is the hash that an export's manifest gives for the file."""
    if not entries.is_utf8(entry.name):
        raise Unusable(_NAME_NOT_UTF8)
    if problem := entry.problem or paths.problem(entry.name):
        raise Unusable(problem)
    try:
        data = entry.read(limits.CONTENT_BYTES + 1)
    except OSError as error:
        raise Unusable(entries.unreadable(error)) from None
    if len(data) > limits.CONTENT_BYTES:
        raise Unusable(_TOO_LARGE)
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise Unusable(_NOT_UTF8 if _named_as_text(entry.name) else _NOT_TEXT) from None
    if data.count(0) > max(1, len(data) * _MOST_NUL_SHARE) and texts.sha256(text) != exported_sha:
        raise Unusable(_FULL_OF_NUL)
    return text


def _named_as_text(name: str) -> bool:
    kind = mimetypes.guess_type(name)[0] or "text/plain"
    return kind.startswith("text/") or kind.endswith(("json", "xml", "yaml"))
