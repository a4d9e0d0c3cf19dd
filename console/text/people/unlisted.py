"""Finds people who are named in ways that no list of full names shows, by how the words are used."""

import re
from collections.abc import Iterator

from console.text.structure import Span

from . import words
from .full_names import VERB_AFTER
from .others import PREAMBLE
from .page import Page
from .strangers import ACTS, capitalised_runs, is_a_thing, plain_word

# What a customer does, and a colleague who works on the case does not.
ACTS_AS_A_CUSTOMER = re.compile(
    r"[*_]*:? (?:also |auch )?(?:wants (?:an?|his|her|their|to cancel)|ordered|bought|complained|owes|lives"
    r"|möchte (?:eine?n?|kündigen)|bestellte|kaufte|reklamiert|schuldet|wohnt)\b"
)
_STATEMENT_END = re.compile(r"""(?<=[\w)]{3})[.!?](?:\s|\Z)|[;|\n"]|\\n""")
_LONGEST_STATEMENT = 200
_LOWER_CASE_PAIR = re.compile(r"(?<![\w@/.'’-])(?=(([a-zß-ÿ]{3,}+)[ ._-]([a-zß-ÿ]{3,}+)(?![\w@])))")
_ENDING = re.compile(
    r"...(?:tions?|sions?|ments?|ings?|ness|it(?:y|ies)|ives?|ous|ful|ical|ances?|ences?|able|ship|ures?|[^e]ed"
    r"|ung(?:en)?|[hk]eit(?:en)?|schaft|(?:ig|lich|isch|ell)e[nrs]?)\Z"
)
_NEXT_ENTRY = re.compile(r"(?: /|[,:]| [-–—]| and| und) [*_]*\Z")
ENTRY_FOLLOWS = re.compile(r"[*_]*(?::| \(| [-–—] |, who\b)")


def statement_end(page: Page, position: int) -> int:
    limit = min(position + _LONGEST_STATEMENT, len(page.text))
    stop = _STATEMENT_END.search(page.text, position, limit)
    return stop.start() if stop else limit


def unlisted_names(page: Page, span: Span) -> Iterator[Span]:
    """An unfamiliar full name, a given name alone, and a name without capitals."""
    for run in capitalised_runs(page, span):
        found = [plain_word(word) for word in page.text[slice(*run)].split()]
        if len(found) == 1:
            has_an_entry = page.text.startswith(":", run[1]) and PREAMBLE.fullmatch(
                page.source.lead_in(run[0])
            )
            if found[0] in words.PLAIN_GIVEN_NAMES and (has_an_entry or has_a_matter(page, run)):
                yield run
        elif _may_be_a_name(page, run, found) and _is_the_subject(page, run):
            yield run
    for pair in _LOWER_CASE_PAIR.finditer(page.text, *span):
        given = words.letters(pair[2])
        if given not in words.PLAIN_GIVEN_NAMES or given in page.profile.own_words:
            continue
        is_full = not _is_ordinary(words.letters(pair[3])) and not VERB_AFTER.match(page.text, pair.end(2))
        if is_full and not page.overlapping(*pair.span(1)):
            yield pair.span(1)
        elif has_a_matter(page, pair.span(2)):
            yield pair.span(2)


def _is_ordinary(word: str) -> bool:
    singulars = {word.removesuffix(ending) for ending in ("", "s", "es", "n")}
    return not words.ORDINARY.isdisjoint(singulars) or _ENDING.search(word) is not None


def _may_be_a_name(page: Page, run: Span, found: list[str]) -> bool:
    """Capitalised words are as often a heading, a product or a firm."""
    if len(found) > 4 or page.text[slice(*run)].isupper() or not words.ORGANISATIONS.isdisjoint(found):
        return False
    is_a_person = ACTS.match(page.text, run[1]) or has_a_matter(page, run)
    return bool(is_a_person) or not (any(map(_is_ordinary, found)) or is_a_thing(page, run))


def _is_the_subject(page: Page, name: Span) -> bool:
    """Whether it heads a place, starts a statement or an entry, or has something personal said of it."""
    lead_in = page.source.lead_in(name[0])
    field = page.source.field_at(name[0])
    if PREAMBLE.fullmatch(lead_in) or (field and field.start == name[0]):
        return True
    if _NEXT_ENTRY.search(lead_in) and ENTRY_FOLLOWS.match(page.text, name[1]):
        return True
    rest = page.text[name[1] : statement_end(page, name[1])]
    return bool(ACTS.match(page.text, name[1])) or words.is_personal(rest) or has_a_matter(page, name)


def has_a_matter(page: Page, name: Span) -> bool:
    """As in `Tom ordered a lamp` and `Tom rang about his kettle`."""
    if ACTS_AS_A_CUSTOMER.match(page.text, name[1]):
        return True
    if not VERB_AFTER.match(page.text, name[1]):
        return False
    rest = page.text[name[1] : statement_end(page, name[1])]
    gender = words.gender_of(words.words(page.text[slice(*name)])[0])
    theirs = {each.gender for _, each in page.profile.names} - {gender}
    return bool(set(map(words.pronoun_gender, words.words(rest))) - theirs - {""})
