"""Finds another customer's matter in a place of the person's, which must not go with it unasked.

Anybody who is named may be a customer, unless the text shows their part in the person's own story.
"""

import re
from itertools import chain, islice

from console.text.structure import Field, PartKind, Span
from console.text.structure.parts import merged, touches

from . import words
from .details import Detail, may_be_name
from .findings import Finding
from .full_names import VERB_AFTER
from .hits import NAME_FORMS, Hit
from .labels import names_third_party
from .others import PREAMBLE
from .page import Page
from .unlisted import ACTS_AS_A_CUSTOMER, ENTRY_FOLLOWS, has_a_matter, statement_end, unlisted_names

_HOLDS_DETAILS = "it also holds another customer's details"
_NAMES_ANOTHER = "it also names someone who may be another customer"

_REPLY = re.compile(r"\b(?:from|to|von|an)\W*:|\b(?:repl(?:y|ied)|wrote|antwort\w*|schrieb)\b", re.IGNORECASE)
_FILE_ENDING = re.compile(r"\.[a-z]{2,4}\b")
_CUSTOMER = r"(?:customer|client|patient|tenant|kunde|kundin|patientin|mieter|mieterin)"
_CALLED_A_CUSTOMER = re.compile(rf"\b{_CUSTOMER}[,:]? [*_]*\Z", re.IGNORECASE)
_THE_CUSTOMER = re.compile(rf"\b(?:the|den|dem|der|die) {_CUSTOMER}n?\b", re.IGNORECASE)
_ACTS_AS_STAFF = re.compile(
    r"[*_]*:? (?:(?:has|had|will|to|is|can|also|then) ){0,2}"
    r"(?:approv|authori[sz]|handl|escalat|refund|review|process|issu|resolv|investigat|waiv|dispatch|offer"
    r"|sign\w* off|t(?:ook|ak\w+) (?:over|the (?:call|case|ticket))|follow\w* up|look\w* into"
    r"|promised an? |apologi[sz]|advised|sent (?:the|an?) (?:replacement|voucher|quote|invoice|label)"
    r"|(?:replied|wrote|noted):)"
    r"|[*_]* (?:hat (?:(?!sein|ihr)\w+ ){0,4})?"
    r"(?:genehmigt|bearbeitet|freigegeben|geprüft|prüft|erstattet|übernommen|übernimmt|kümmert)"
)
_HANDED_TO = re.compile(
    r"\b(?:(?:escalated?|pass(?:ed)?|handed|forward(?:ed)?|transferred)(?: \w+){0,2} to|by|ask|per|laut"
    r"|(?:reports|married|engaged) to|(?:lives|verheiratet) (?:with|mit)"
    r"|(?:weitergeleitet|übergeben|eskaliert) an|(?:reply|answer) from|antwort von"
    r"|regards|thanks|grüße|gruß)[\s,:*_'‘„“]*\Z",
    re.IGNORECASE,
)
_APPOSITION = re.compile(r"[*_]*(?: ?\(|, | (?:from|of|in|at|is|vom|von|aus|ist) )((?:[\w'’-]+ ?){1,3})")
_SIGNATURE = re.compile(r"(?:\A|\s[-–—~]{1,2})[\s*_~–—-]*\Z")
_WORD = re.compile(r"[^\W\d_]{2}")
_EMAIL = re.compile(r"\S+@\S+")
_COMPARED = re.compile(r"\b(?:as|like|than|unlike|wie|als) \Z")
_MOST_OCCURRENCES = 20
_THEIR_PEOPLE = words.RELATIONS | words.STAFF


def another_customer(page: Page, span: Span) -> str:
    """Why a place of theirs may hold another customer's matter too, or nothing."""
    if any(_is_another_customers(page, detail) for detail in page.details(span)):
        return _HOLDS_DETAILS
    details = merged(detail[:2] for detail in page.details(span))
    listed = [name[:2] for name in page.other_names(span)]
    taken = merged([*details, *listed])
    unlisted = (name for name in unlisted_names(page, span) if not touches(taken, *name))
    for name in chain((name for name in listed if not touches(details, *name)), unlisted):
        if _may_be_a_customer(page, name):
            return _NAMES_ANOTHER
    return ""


def is_held_back(finding: Finding | None) -> bool:
    """Whether a place is known to be theirs, and in question only for someone else who is in it."""
    return finding is not None and finding.reason in (_HOLDS_DETAILS, _NAMES_ANOTHER)


def _is_another_customers(page: Page, detail: Detail) -> bool:
    """A colleague's reply goes with the place. What is filed there under someone else's id must not."""
    if not page.is_foreign(detail) or names_third_party(page.source.lead_in(detail.start)):
        return False
    if detail.kind == "id":
        return not _FILE_ENDING.match(page.text, detail.end)
    before = page.text[max(detail.start - 60, 0) : detail.start - 1].split()[-2:]
    is_bracketed = page.text.endswith(("(", "<"), 0, detail.start)
    follows_a_name = is_bracketed and may_be_name(" ".join(before).strip("*_"))
    return follows_a_name and not _REPLY.search(page.text, *page.source.line(detail.start))


def _may_be_a_customer(page: Page, name: Span) -> bool:
    lead_in = page.source.lead_in(name[0])
    if _CALLED_A_CUSTOMER.search(lead_in):
        return True
    is_a_thing = not (words.ARTICLES | {"at"}).isdisjoint(words.words(lead_in)[-1:]) and lead_in[-1] == " "
    if is_a_thing or _has_a_part(page, name):
        return False
    if page.kin_within(name):
        if not has_a_matter(page, name):
            return False
    elif ACTS_AS_A_CUSTOMER.match(page.text, name[1]):
        return True
    return not (_speaks_of_them(page, name) or _has_a_part_elsewhere(page, page.text[slice(*name)]))


def _has_a_part(page: Page, name: Span) -> bool:
    """Whether they are given as a colleague, a relative, a doctor or the author."""
    start, end = name
    lead_in = page.source.lead_in(start)
    after = _APPOSITION.match(page.text, end)
    beside = [*_words_before(lead_in), *words.words(after[1] if after else "")]
    if names_third_party(" ".join(beside)) or not _THEIR_PEOPLE.isdisjoint(beside):
        return True
    if page.text.startswith(("Dr", "Prof"), start) and words.words(page.text[start:end])[0] in words.TITLES:
        return True
    if _HANDED_TO.search(lead_in) or _ACTS_AS_STAFF.match(page.text, end):
        return True
    return _is_labelled(page, name) or _signs(page, name)


def _words_before(lead_in: str) -> list[str]:
    """Of a label only the last word counts, so that `Support call:` gives nobody a role."""
    found = words.words(lead_in)
    return found[-1:] if lead_in.rstrip("*_ ").endswith((":", "-", "–")) else found[-2:]


def _is_labelled(page: Page, name: Span) -> bool:
    """As in `Stylist: Tom Baker`, and under a heading or a key such as `Emergency contact`."""
    field = page.source.field_at(name[0])
    if field and field.start == name[0] and _is_a_role(page, field):
        rest = page.text[name[1] : min(field.end, statement_end(page, name[1]))]
        if not _WORD.search(_EMAIL.sub("", rest)):
            return True
    heads = [part.head for part in page.source.places(name[0])[:-1] if part.head[1] <= name[0]]
    labels = [words.words(page.text[start:end]) for start, end in heads if end - start < 40]
    return any(0 < len(label) <= 2 and _is_a_group(label[-1]) for label in labels)


def _is_a_role(page: Page, field: Field) -> bool:
    """Any label may be one, but for a customer's. A table's header may as well be a day or a room."""
    label = words.words(field.key)
    if names_third_party(field.key) or not _THEIR_PEOPLE.isdisjoint(label) or label in (["from"], ["von"]):
        return True
    if not label or not words.SUBJECTS.isdisjoint(label):
        return False
    is_a_cell = any(part.kind == PartKind.ROW for part in page.source.places(field.start))
    return not is_a_cell or label[-1].endswith(("er", "or", "ist", "ian", "erin"))


def _is_a_group(word: str) -> bool:
    return word in _THEIR_PEOPLE or word in ("family", "familie", "household", "contact", "contacts")


def _signs(page: Page, name: Span) -> bool:
    """A name that ends a statement after a dash, or that stands in brackets before what was written."""
    start = page.source.line(name[0])[0]
    if page.text.endswith("(", 0, name[0]) and page.text.startswith(")", name[1]):
        return page.text.startswith("):", name[1]) or bool(PREAMBLE.fullmatch(page.text, start, name[0]))
    if words.words(page.text[name[1] : statement_end(page, name[1])]):
        return False
    if words.words(page.text[start : name[0]]):
        return _SIGNATURE.search(page.text[start : name[0]]) is not None
    above = page.text[max(start - 30, 0) : start]
    return page.text.startswith(("–", "—", "--", "~"), start) or _HANDED_TO.search(above) is not None


def _has_a_part_elsewhere(page: Page, name: str) -> bool:
    def is_shown() -> bool:
        found = islice(re.finditer(re.escape(name), page.text), _MOST_OCCURRENCES)
        return any(_has_a_part(page, each.span()) for each in found)

    return page.remember(("has a part", name), is_shown)


def _naming_them(page: Page, span: Span) -> list[Hit]:
    """A lead does not count, as it may have been taken from this very sentence."""
    return [hit for hit in page.within(span) if hit.kind in NAME_FORMS or hit.clue in page.profile.given]


def _speaks_of_them(page: Page, name: Span) -> bool:
    """Whether the sentence with another's name is about the person, as `Tom Baker rang her back` is."""
    before = (name[0] - len(page.source.lead_in(name[0])), name[0])
    after = (name[1], statement_end(page, name[1]))
    own = {each.gender for _, each in page.profile.names} - {""}
    other = words.gender_of(words.words(page.text[slice(*name)])[0])
    following = words.words(page.text[slice(*after)])
    genders = set(map(words.pronoun_gender, following)) - {""}
    if other in genders and other not in own:
        # As in `about his kettle`, whoever else is in the sentence.
        return False
    if any(not _COMPARED.search(page.text, after[0], hit.start) for hit in _naming_them(page, after)):
        return True
    if other and genders - {other} or _THE_CUSTOMER.search(page.text, *after):
        return True
    if not {"him", "ihn", "ihm"}.isdisjoint(following[:3]) and "f" not in own:
        return True
    opening = words.words(page.text[slice(*before)])[:1]
    opens_with_them = bool(_naming_them(page, before)) or any(map(words.pronoun_gender, opening))
    is_the_subject = VERB_AFTER.match(page.text, name[1]) or ENTRY_FOLLOWS.match(page.text, name[1])
    return opens_with_them and not is_the_subject
