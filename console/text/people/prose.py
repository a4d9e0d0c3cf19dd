"""Finds running text that goes on about the person after a mention."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise, takewhile, tee
from sys import maxsize
from typing import NamedTuple

from console.text.structure import PartKind, Span

from . import words
from .dossier import Verdict
from .full_names import VERB_AFTER
from .hits import Hit
from .others import subject_of
from .page import Page
from .sentences import MOST_CHARACTERS, Sentence, onwards
from .strangers import names_anybody
from .words import label_kind

ABOUT = "the text goes on about them"
MAYBE_ABOUT = "the text beside their name may be about them"

_SUBJECT_PRONOUN = re.compile(r"\b(?:he|she|who|whose|er|sie)\b")
_POSSESSIVE = re.compile(r"['’]s\b|\b(?:his|her|their|has|sein\w*|ihr\w*|hat)\b")
_DESCRIBES = re.compile(r"[\W_]*(?:is|was|seems|seemed|ist|war|wirkt|wirkte) \w")
_THE_PERSON = re.compile(
    r"\W*(?:the |this |der |die )?(?:customer|client|user|patient|tenant|caller|member|kunde|kundin"
    r"|nutzer(?:in)?|mieter(?:in)?|patientin|person)\b(?! ?:)|\W*(?:they|their)\b",
    re.IGNORECASE,
)
_OPENING_WORDS = 4


class Passage(NamedTuple):
    start: int
    end: int
    reason: str


def passages_after(
    page: Page, hit: Hit, *, is_in_anothers_store: bool, limit: int = maxsize
) -> list[Passage]:
    """The runs of sentences that say more of the person whom a match names. None reaches `limit`."""
    limit = min(limit, hit.start + MOST_CHARACTERS)
    sentences, found, ahead = tee(
        takewhile(lambda each: each.end <= limit, whole_sentences(page, hit.span)), 3
    )
    first = next(sentences, None)
    if first is None or first.start > hit.start:
        return []
    is_last = next(islice(ahead, 1, None), None) is None
    if is_last and not any(_says_more(page, first, hit, is_among) for is_among in (False, True)):
        # Whoever else is there, which is costly to find out, nothing is said.
        return []
    is_in_anothers = is_in_anothers_store or any(
        subject_of(page, part) for part in page.source.places(hit.start)
    )
    if any(label_kind(label) in ("name", "id") for label in _labels(first)):
        # Their own labelled lines may follow, whoever the lines around them are about.
        is_in_anothers = False
    is_among_others = is_in_anothers or names_another(page, first.span)
    if is_in_anothers and page.has_a_role(hit):
        return []
    later = list(_reasons(page, first, sentences, is_among_others))
    reasons = ["", *(reason for reason, _ in later)]
    if _says_more(page, first, hit, is_among_others):
        reasons[0] = MAYBE_ABOUT if is_among_others else ABOUT
    elif not any(is_telling for _, is_telling in later):
        return []
    elif later[0][1] and not is_among_others:
        reasons[0] = reasons[1]
    runs = groupby(zip(reasons, found, strict=False), key=lambda pair: pair[0])
    return [_passage(reason, [sentence for _, sentence in run]) for reason, run in runs if reason]


def _passage(reason: str, run: list[Sentence]) -> Passage:
    return Passage(run[0].start, run[-1].end, reason)


def whole_sentences(page: Page, first: Span) -> Iterator[Sentence]:
    """The sentences from a name onwards, joined where a wrapped line or a full stop in a name divides one."""
    held: Sentence | None = None
    for sentence in onwards(page.source, first[0]):
        if held and (sentence.start < first[1] or _runs_on(page, held, sentence)):
            held = held._replace(end=sentence.end)
            continue
        if held:
            yield held
        held = sentence
    if held:
        yield held


def _runs_on(page: Page, earlier: Sentence, later: Sentence) -> bool:
    if any(hit.end > later.start for hit in page.within(earlier.span)):
        return True
    gap = page.text[earlier.end : later.start]
    is_next_line = gap.count("\n") == 1 and gap.isspace() and not (later.opens_line and _labels(later))
    return is_next_line and page.text[later.start].islower()


def turns_to_another(page: Page, sentence: Sentence) -> bool:
    if any(hit.claim.verdict == Verdict.OTHER for hit in page.within(sentence.span)):
        return True
    return names_another(page, sentence.span) and not _opens_with_them(page, sentence, is_among_others=False)


def names_another(page: Page, span: Span) -> bool:
    return page.remember(
        ("names another", span),
        lambda: names_anybody(page, span) or any(map(page.is_foreign, page.details(span))),
    )


def _says_more(page: Page, sentence: Sentence, hit: Hit, is_among_others: bool) -> bool:
    """Whether the sentence with the match is more than a mention, as `Ann Lee has asthma` is."""
    after = page.without_hits((hit.end, sentence.end))
    if _DESCRIBES.match(after) and not words.words(page.text[sentence.start : hit.start]):
        return True
    if is_among_others:
        return bool(VERB_AFTER.match(page.text, hit.end)) and words.is_personal(after)
    is_about_family = bool(_POSSESSIVE.search(after)) and words.is_personal(after)
    return (
        is_about_family
        or bool(_SUBJECT_PRONOUN.search(after))
        or words.is_private(page.without_hits(sentence.span))
    )


def _reasons(
    page: Page, first: Sentence, rest: Iterator[Sentence], is_among_others: bool
) -> Iterator[tuple[str, bool]]:
    """Why each sentence may be about them, and whether it shows so itself, until the subject changes."""
    labels = _labels(first)
    is_record = any(label_kind(label) in ("name", "id", "email") for label in labels)
    # A line with little but their name introduces the lines below it.
    introduces = len(words.words(page.without_hits(first.span))) <= 1
    for previous, sentence in pairwise(chain([first], rest)):
        new_labels = _labels(sentence) if sentence.opens_line else []
        if is_record and any(label in labels or label_kind(label) == "name" for label in new_labels):
            return
        labels += new_labels
        if turns_to_another(page, sentence):
            return
        if _opens_with_them(page, sentence, is_among_others):
            yield MAYBE_ABOUT if is_among_others else ABOUT, True
        elif is_among_others:
            if previous is first or sentence.opens_line:
                return
            yield MAYBE_ABOUT, False
        elif first.part in sentence.part.ancestors() or (is_record and new_labels):
            yield ABOUT, True
        elif page.within(sentence.span):
            return
        elif not sentence.opens_line:
            is_telling = _is_telling(page, sentence)
            yield ABOUT if is_telling else MAYBE_ABOUT, is_telling
        elif _is_next_line(previous, sentence) and (introduces or _is_telling(page, sentence)):
            yield MAYBE_ABOUT, True
        else:
            return


def _is_telling(page: Page, sentence: Sentence) -> bool:
    text = page.text[sentence.start : sentence.end]
    return any(map(words.pronoun_gender, words.words(text))) or words.is_personal(text)


def _is_next_line(earlier: Sentence, later: Sentence) -> bool:
    """A list's next item is a matter of its own, and so is the next paragraph."""
    return later.part is earlier.part or (
        later.part.start == earlier.part.end and later.part.kind == PartKind.LINE
    )


def _labels(sentence: Sentence) -> list[str]:
    if sentence.part.kind not in (PartKind.LINE, PartKind.ITEM):
        return []
    return [field.key for field in sentence.part.fields[:1] if field.end == sentence.part.head[1]]


def _opens_with_them(page: Page, sentence: Sentence, is_among_others: bool) -> bool:
    """As in `She is ill`, `The customer is ill` and `Is ill`. Among others, only a fitting pronoun counts."""
    names = page.other_names(sentence.span)
    found = words.words(page.text[sentence.start : names[0].start if names else sentence.end])
    gender = next(filter(None, map(words.pronoun_gender, found[:_OPENING_WORDS])), "")
    if is_among_others:
        own = {name.gender for _, name in page.profile.names} - {""}
        return bool(gender) and (gender in own or not own)
    if gender or _THE_PERSON.match(page.text, *sentence.span):
        return True
    is_question = page.text.startswith("?", sentence.end)
    opening = [word for word in found[:2] if word not in ("also", "still", "now", "auch")]
    return not is_question and bool(opening) and opening[0] in words.SUBJECTLESS
