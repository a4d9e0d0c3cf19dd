"""Recognises other people's names where they are typed without capitals, as in a chat."""

import re
from collections.abc import Iterable

from console.text.structure import Span
from console.text.structure.parts import merged, touches

from . import words
from .details import NAME_WORD
from .full_names import VERB_AFTER
from .page import Page
from .strangers import WITH_SOMEONE, plain_word

_WORD = re.compile(NAME_WORD)
_CAPITALISED_PAIR = re.compile(r"\b[A-ZÄÖÜ][a-zß-ÿ]++(?:[ -][A-ZÄÖÜ][a-zß-ÿ]++)+")
_MAILBOX = re.compile(r"(?<![\w.-])[\w.-]++(?=@)")
_NEVER = (words.COMMON | words.OPENERS | words.RELATIONS | words.ROLE_MAILBOXES) - words.GIVEN_NAMES


def name_words(texts: Iterable[str]) -> frozenset[str]:
    """The words that these texts write as part of a name, or of an e-mail address."""
    patterns = (_CAPITALISED_PAIR, _MAILBOX)
    names = {name for text in texts for pattern in patterns for name in pattern.findall(text)}
    return frozenset(word for name in names for word in words.words(name))


def lower_case_names(page: Page, span: Span, names: list[Span]) -> list[Span]:
    """A well-known given name, a word after a title, and a known name that is used as one.

    `names` are those that were found in the span by their capitals.
    """
    nearby = {word for start, end in names for word in words.words(page.text[start:end])}
    own = page.profile.own_words
    details = merged(detail[:2] for detail in page.details(span))
    written = list(_WORD.finditer(page.text, *span))
    plain = [plain_word(word[0]) for word in written]
    is_known = [word not in _NEVER and (word in nearby or word in page.name_words) for word in plain]
    found: list[Span] = []
    for index, word in enumerate(written):
        if not word[0].islower() or plain[index] in _NEVER or plain[index] in own:
            continue
        is_joined = index > 0 and page.text[written[index - 1].end() : word.start()] in (" ", ". ")
        before = plain[index - 1] if is_joined else ""
        if before in words.ARTICLES or touches(details, *word.span()):
            continue
        is_next_known = any(is_known[index + 1 : index + 2])
        is_name = plain[index] in words.PLAIN_GIVEN_NAMES or before in words.TITLES
        if is_known[index] and found and found[-1][1] == word.start() - 1:
            found[-1] = (found[-1][0], word.end())
        elif is_name or (is_known[index] and _is_used_as_a_name(page, word, is_next_known)):
            found.append(word.span())
    return found


def _is_used_as_a_name(page: Page, word: re.Match[str], is_next_known: bool) -> bool:
    if is_next_known and page.text.startswith(" ", word.end()):
        return True
    if word[0].endswith(("'s", "’s")) or VERB_AFTER.match(page.text, word.end()):
        return True
    return WITH_SOMEONE.search(page.source.lead_in(word.start())) is not None
