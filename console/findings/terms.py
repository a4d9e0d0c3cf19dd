"""A found value, as the terms of an erasure."""

import re

from console.text.matching import TermError, exact_term, read_terms

# Each value is confirmed with the API while the person waits.
MOST_ERASED = 100


def erasure_terms(kind: str, value: str) -> str:
    """The terms, one a line, with which an erasure removes the whole value."""
    if kind == "hidden":
        return exact_term(value)
    # A term is one line, and matches across line breaks but not across a blank line.
    paragraphs = re.split(r"\n\s*\n", value)
    return "\n".join(_as_one_term(" ".join(paragraph.split())) for paragraph in paragraphs)


def _as_one_term(text: str) -> str:
    """Puts it in quotes if an erasure would take it apart, as it does "Allergies: nuts, milk"."""
    try:
        is_read_whole = [term.text for term in read_terms([text]).terms] == [text]
    except TermError:
        is_read_whole = False
    return text if is_read_whole else f'"{text}"'
