"""Remarks about a person's health.

The finding is the whole sentence. The word alone would make everyone's "diabetes" one value, to be dismissed
or erased all at once.
"""

import re

from . import health_grammar, health_links
from .health_words import TERMS, WORDINGS
from .rules import Rule, Span

_REACH = 160
_SENTENCE_BREAK = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St))(?<!\bMrs)(?<!\b\d)[.!?] |[\r\n|]|\\n")
_MARKUP = re.compile(r"[\s>#*+-]*(?:\[[ x]\] |\d+\. )?")
_TOPIC = re.compile(
    r"\b(?:data ?sets?|classifi\w+|models?|research\w*|stud(?:y|ies)|charity|foundation|awareness|campaign"
    r"|fundrais\w+|articles?|blog|webinar|patients|people|users|customers|readers|products?|palettes?|themes?"
    r"|symptoms of|risk of|transistors?|zodiac|horoscope|tropic|datensatz|studie|\w*forschung|kampagne"
    r"|artikel|menschen|patienten|spenden?\w*|stiftung|sternzeichen|server|database|cluster|codebase|function"
    r"|star sign|sells?|advice|polic(?:y|ies)|newsletter|write|essay|topic|book about"
    r"|market\w*|startup|manufactur\w+"
    r"|verkauf\w+|thema|idee|das ist|team's|company's)\b",
    re.IGNORECASE,
)
_IN_URL = re.compile(r"://\S*\Z")
_PRONOUN = re.compile(r"\b(?:(?:she|he|i) (?:has|have|had|is|am|was|takes)|diagnosed|suffers|leidet)\b", re.I)
_OTHER_SENSE = re.compile(
    r"[ -](?:access\w*|friendly|ramps?|safe|pause|law|spots?|to (?:the|it|this)|for the|tests?|fields?|column"
    r"|information|info|policy|labels?|ward|clinic|pumps?|vor|of (?:luck|genius)|gegen[üu]ber|f[üu]r)\b"
    r"|(?:(?<=deaf)|(?<=blind)) to |[_(=]|\.\w+\(",
    re.IGNORECASE,
)
_DENIED_OR_DISCUSSED = re.compile(
    r"\b(?:(?:no|not|keine?|nicht)(?: known| bekannten?)?|any|about|über|against|speciali[sz]\w+ in) \Z",
    re.IGNORECASE,
)
_OCCUPATION = re.compile(
    r"\b(?:works? (?:as|at|in|for|on)|volunteers?|teach\w*|nurse|researcher|specialist|arbeitet|unterrichtet"
    r"|talk|lecture|podcast|vortrag|course|kurs|supplier|lieferant)\b",
    re.IGNORECASE,
)
_LEFT_EMPTY = re.compile(
    r"[*\"]*:[*\" ]*(?:(?:no(?:ne|t|thing)?|n/a|null|false|nein|kein\w*)\b|\[\]|\Z)", re.IGNORECASE
)


def _sentence(text: str, start: int, end: int) -> Span:
    """The sentence, list item or table cell around a word, in whole words."""
    first = max(0, start - _REACH)
    if first:
        first = max(first, text.find(" ", first, start) + 1)
    for mark in _SENTENCE_BREAK.finditer(text, first, start):
        first = mark.end()
    markup = _MARKUP.match(text, first, start)
    assert markup
    first = markup.end()
    if text.endswith("**", 0, first):
        first -= len("**")
    last = min(len(text), end + _REACH)
    closing = _SENTENCE_BREAK.search(text, end, last)
    if closing:
        last = closing.start()
    elif last < len(text):
        last = max(end, text.rfind(" ", end, last))
    return first, end + len(text[end:last].rstrip(" \t.!?"))


def _is_about_something_else(text: str, word: Span, sentence: Span) -> bool:
    if _OTHER_SENSE.match(text, word[1]) or _LEFT_EMPTY.match(text, word[1], sentence[1]):
        return True
    if _IN_URL.search(text, sentence[0], word[0]):
        return True
    if _DENIED_OR_DISCUSSED.search(text, max(0, word[0] - 20), word[0]):
        return True
    is_a_topic = _TOPIC.search(text, *sentence) or _OCCUPATION.search(text, *sentence)
    if is_a_topic and not _PRONOUN.search(text, *sentence):
        return True
    return health_grammar.is_said_of_nobody(text[sentence[0] : word[0]], text[word[1] : sentence[1]])


def _wording(text: str, start: int, end: int) -> Span | None:
    sentence = _sentence(text, start, end)
    return None if _is_about_something_else(text, (start, end), sentence) else sentence


def _term(text: str, start: int, end: int) -> Span | None:
    sentence = _sentence(text, start, end)
    before = text[sentence[0] : start]
    after = text[end : sentence[1]]
    is_a_note = health_links.is_short_note(before, after) and not text.endswith("# ", 0, sentence[0])
    if not (is_a_note or health_links.ties_to_somebody(before, after)):
        return None
    if health_grammar.is_a_subject_matter(before) or health_grammar.describes_a_thing(before, after):
        return None
    return None if _is_about_something_else(text, (start, end), sentence) else sentence


def _any_of(patterns: list[str]) -> str:
    return rf"(?i)(?:^|[^a-z0-9]|\\n)({'|'.join(patterns)})(?:[^a-z0-9]|$)"


RULES = (
    Rule("health", "Health remark", _any_of(TERMS), _term),
    Rule("health", "Health remark", _any_of(WORDINGS), _wording),
)
