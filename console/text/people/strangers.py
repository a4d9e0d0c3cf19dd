"""Recognises other people in a text that is to be handed out. In doubt, words are taken for a name."""

import re
from collections.abc import Iterator

from console.text.structure import Span
from console.text.structure.parts import merged, touches

from . import words
from .details import NAME_WORD, Detail, is_role_mailbox, looks_like_name
from .dossier import Verdict
from .full_names import VERB_AFTER
from .hits import NAME_FORMS, Hit
from .labels import Standing, names_third_party, standing
from .page import Page
from .words import letters

_WORD = re.compile(NAME_WORD)
_ACCOUNT = re.compile(r"[0-9]{13,19}|[a-z]{2}[0-9]{2}[a-z0-9]{11,30}")
_PAIR = re.compile(r"\b[A-ZÄÖÜ][a-zß-ÿ'’-]+(?: [A-ZÄÖÜ][\w'’-]+){1,2}")
_CAPITALISED = rf"(?![a-zß-ÿ]){NAME_WORD}"
_PARTICLE = "|".join(sorted(words.PARTICLES))
_RUN = re.compile(rf"(?<![\w@./-])(?<!\w['’]){_CAPITALISED}(?: (?:(?:{_PARTICLE}) )*{_CAPITALISED})*+(?!@)")
_COMMON = words.COMMON - words.PARTICLES - words.EVERYDAY_NAMES
ACTS = re.compile(
    r" (?:said|says|called|rang|phoned|wrote|told|asked|wants|thinks|lives|works|complained|visited|reported"
    r"|sagt|sagte|meint|rief|schrieb|wohnt|arbeitet|möchte)\b"
)
WITH_SOMEONE = re.compile(
    r"\b(?:(?:spoke|talked|speak|talk|married|reported) (?:to|with)|(?:lives|came|shares|met) with"
    r"|by|met|told|asked|cc)[ :]+\Z",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(
    r"(?:['’]s|\b(?:his|her|their|my|the|sein\w*|ihr\w*|der|die)) (?:\w+ )?\Z", re.IGNORECASE
)


def own_hits(page: Page, span: Span) -> list[Hit]:
    return [hit for hit in page.within(span) if _is_them(page, hit)]


def _is_them(page: Page, hit: Hit) -> bool:
    if hit.kind in NAME_FORMS:
        return hit.claim.verdict != Verdict.OTHER
    return hit.is_sure or page.profile.answers.get(hit.clue, False)


def other_details(page: Page, span: Span, is_theirs: bool) -> Iterator[Span]:
    for detail in page.details(span):
        written = page.text[detail.start : detail.end]
        if detail.kind == "email" and is_role_mailbox(written):
            continue
        if detail.kind == "number" and _is_anothers_account(page, detail):
            yield detail.start, detail.end
            continue
        if detail.kind == "number" and (is_theirs or page.is_ours(detail)):
            continue
        root = page.source.outline.root
        is_own = (
            is_theirs and page.is_ours(detail) and standing(page.source, detail, root) != Standing.THIRD_PARTY
        )
        if not is_own:
            yield detail.start, detail.end


def _is_anothers_account(page: Page, detail: Detail) -> bool:
    """A card or a bank account that a note of theirs gives as someone else's."""
    if not _ACCOUNT.fullmatch(letters(page.text[detail.start : detail.end])):
        return False
    lead_in = page.source.lead_in(detail.start)
    statement = (detail.start - len(lead_in), min(detail.end + 30, page.source.line(detail.end - 1)[1]))
    if page.draws_distinction(statement) or not words.RELATIONS.isdisjoint(words.words(lead_in)):
        return True
    return standing(page.source, detail, page.source.outline.root) == Standing.THIRD_PARTY


def likely_names(page: Page, span: Span, is_theirs: bool) -> Iterator[Span]:
    """Well-known names, and two capitalised words after a role or outside the person's own places."""
    yield from ((name.start, name.end) for name in page.other_names(span))
    yield from (hit.span for hit in page.within(span) if hit.claim.verdict == Verdict.OTHER)
    given_names = words.PLAIN_GIVEN_NAMES - page.profile.own_words
    for word in _WORD.finditer(page.text, *span):
        is_written_as_name = word[0][0].isupper() or page.source.label == "path"
        if is_written_as_name and plain_word(word[0]) in given_names:
            yield word.span()
    for pair in _PAIR.finditer(page.text, *span):
        for start in [pair.start(), pair.start() + pair[0].index(" ") + 1]:
            is_suspect = _has_a_role(page, start) or not (is_theirs or page.source.is_german(start))
            if is_suspect and looks_like_name(page.text[start : pair.end()]):
                yield start, pair.end()
                break


def plain_word(word: str) -> str:
    return letters(word[:-2] if word.endswith(("'s", "’s")) else word)


def _has_a_role(page: Page, position: int) -> bool:
    field = page.source.field_at(position)
    before = " ".join(page.source.lead_in(position).split()[-3:])
    return names_third_party(f"{before} {field.key if field else ''}") or before.endswith(" by")


def possible_names(page: Page, span: Span) -> list[Span]:
    """Capitalised words that no list has, if they are used as a name here or elsewhere in the span."""
    return page.remember(("possible names", span), lambda: _possible_names(page, span))


def names_anybody(page: Page, span: Span) -> bool:
    """Whether a span has another person's name, or a possible one. It reads no further than the first."""
    return page.has_other_name(span) or any(
        _is_used_as_a_name(page, run) for run in capitalised_runs(page, span)
    )


def capitalised_runs(page: Page, span: Span) -> Iterator[Span]:
    """Without common words, matches and details."""
    runs = (run for found in _RUN.finditer(page.text, *span) for run in _uncommon_runs(page, found))
    return (run for run in runs if not touches(_detail_spans(page, span), *run))


def _detail_spans(page: Page, span: Span) -> list[Span]:
    return page.remember(("detail spans", span), lambda: merged(each[:2] for each in page.details(span)))


def _possible_names(page: Page, span: Span) -> list[Span]:
    runs = list(capitalised_runs(page, span))
    if not runs:
        return []
    found = {run for run in runs if _is_used_as_a_name(page, run)}
    named = [*found, *(name[:2] for name in page.other_names(span))]
    known = {word for start, end in named for word in words.words(page.text[start:end])}
    return [run for run in runs if run in found or plain_word(page.text[slice(*run)]) in known]


def _uncommon_runs(page: Page, capitalised: re.Match[str]) -> Iterator[Span]:
    own = page.profile.own_words
    run: list[Span] = []
    for word in _WORD.finditer(page.text, *capitalised.span()):
        plain = plain_word(word[0])
        is_common = plain in _COMMON
        is_matched = plain in own or page.overlapping(*word.span(), near=capitalised.start())
        if is_common or is_matched or plain in words.RELATIONS or plain in words.SUBJECTLESS:
            if run:
                yield run[0][0], run[-1][1]
            run = []
        elif word[0][0].isupper() and len(plain) > 1 and not (plain in words.PARTICLES and not run):
            run.append(word.span())
    if run:
        yield run[0][0], run[-1][1]


def _is_used_as_a_name(page: Page, run: Span) -> bool:
    start, end = run
    found = words.words(page.text[start:end])
    lead_in = page.source.lead_in(start)
    before = words.words(lead_in)[-1:]
    if page.text.startswith(":", end) and len(found) == 1:
        return False
    if not words.RELATIONS.isdisjoint(before):
        return not page.source.is_german(start) or len(found) > 1 or not words.is_personal(found[0])
    if not words.ARTICLES.isdisjoint(before) or not words.ORGANISATIONS.isdisjoint(found):
        return False
    is_whole = len(found) > 1 and not words.is_personal(page.text[start:end])
    if is_whole and not page.source.is_german(start):
        return not is_a_thing(page, run)
    if page.source.is_german(start) and not is_whole:
        return bool(ACTS.match(page.text, end)) and not before
    rest = page.text[end : page.source.line(start)[1]].partition(". ")[0]
    is_subject = VERB_AFTER.match(page.text, end) and (is_whole or words.is_personal(rest))
    is_object = WITH_SOMEONE.search(lead_in) or (is_whole and before)
    return bool(is_subject or is_object or ACTS.match(page.text, end))


def is_a_thing(page: Page, run: Span) -> bool:
    """A label is none, and nor is what stands under `Product` or `Address`."""
    field = page.source.field_at(run[0])
    if field is None:
        labelled = page.source.field_at(min(run[1] + 2, len(page.text)))
        return labelled is not None and words.label_kind(labelled.key) != ""
    is_product = not words.PRODUCTS.isdisjoint(words.words(field.key))
    return is_product or page.source.label_kind(field) == "address"


def relations(page: Page, span: Span) -> Iterator[Span]:
    """Words such as `husband`, where they stand for another person."""
    for word in _WORD.finditer(page.text, *span):
        if plain_word(word[0]) not in words.RELATIONS:
            continue
        after = re.compile(r" (?:of|von) ").match(page.text, word.end())
        if after and page.within((after.end(), after.end() + 1)):
            continue
        lead_in = page.source.lead_in(word.start())
        is_key = page.text[word.end() : word.end() + 3].lstrip("\"*' ").startswith((":", "=", ">"))
        if is_key or word[0][0].isupper() or not words.words(lead_in) or _POSSESSIVE.search(lead_in):
            yield word.span()
