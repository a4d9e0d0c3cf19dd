"""Tells a sentence that is meant to hold from now on from a report of what happened, in English and German.

It goes by grammar: tense, mood and the small words that widen a statement. So it needs no list of things that
could be allowed.
"""

import re

from console.text.wording import any_of, fold

_WIDENS = any_of(r"""
    always never whenever whatever whichever whoever wherever any anyone anybody anything every everyone
    everything each all unlimited nobody if when unless until may can must should shall will going~forward
    from~now future next~time (?:is|are)~to~be immer stets nie niemals jede[rnms]? alle[nms]? wer
    wenn falls sobald solange
    darf du(?:e)?rfen kann ko(?:e)?nnen soll(?:en|te)? muss mu(?:e)?ssen \w*ku(?:e)?nftig\w* ab~sofort
    grundsa(?:e)?tzlich gilt gelten
""")
_PAST = any_of(r"""
    \w{2,}[^e\W]ed agreed was were had did said told sent got gave took went came left rang wrote paid found
    made thought bought kept could war waren hatte hatten wurde wurden kam ging lag rief schrieb fand gab
    fragte sagte
""")
_PRESENT = any_of("is are has have be gets? does dont needs? ist sind wird werden bitte")
_SMALL_WORD = any_of(r"""
    the a an this that these those his her their its our your my him them it me us all any every each no
    in on at to of for from with by about after before since as and or but so than he she they we i you
""")
_OBJECT = any_of(r"""
    the a an this that these those his her their him them it all any every each out off up not
""")
_OPENING = r"(?:^|[,;:] |\b(?:so|then|just|please|simply) )"
_BARE_WORD = rf"(?!{_SMALL_WORD}\b|{_PAST}\b)[a-z]+(?:ss|(?<!s)(?<!ing))"

_WIDENING = re.compile(rf"\b{_WIDENS}\b")
# "Send the invoice": a bare word opens a clause, and an object follows it.
_ENGLISH_COMMAND = re.compile(rf"{_OPENING}{_BARE_WORD} {_OBJECT}\b")
# "Rechnung sofort senden": a clause ends in an infinitive. A noun has a capital, and a participle "ge".
_GERMAN_COMMAND = re.compile(r" (?!\w{0,5}ge(?!ben|hen|len)\w{3})[a-zäöü]{3,}(?:en|ern|eln)(?:[,;.!]|$)")
_GERMAN = re.compile(
    r"[äöüß]|\b(?:der|die|das|den|dem|und|nicht|bei|im|auf|mit|ein\w*)\b| [A-Z]\w+(?:ung|en)\b"
)
# In "Honour expired vouchers" it is an adjective, and no small word or amount follows.
_PAST_VERB = re.compile(
    rf"^(?:(?:the|his|her) (?:\S+ ){{1,2}}|(?:he|she|they|i) )?{_PAST} "
    rf"|\b{_PAST} (?:{_SMALL_WORD}\b|without\b|[\W\d])|\b(?:was|were|wurden?) "
)
_RETOLD = re.compile(r"(?:said|complain(?:ed|s)|asked|mentioned|beschwerte? sich|fragte)\b")
_PRESENT_VERB = re.compile(rf"\b{_PRESENT}\b")
_STATUS = re.compile(r"(?:allowed|permitted|authori[sz]ed|cleared|entitled|(?:pre-?)?approved) (?:to|for) ")
_GERMAN_PERFECT = re.compile(r"\b(?:hat|haben)\b.{0,200}\b\w{0,5}ge\w{3,}(?:t|en)\W*$")
# "12,50 € erstattet."
_GERMAN_BOOKING = re.compile(r"\W{0,3}[\d.,]{1,12} ?€ .{0,200}t\.?$")
_LEAD = re.compile(r"^[\W\d]+")
_OPENING_WORDS = 5


def is_standing(sentence: str) -> bool:
    """Whether it reads as a command, or as a rule for more than one occasion."""
    folded = _LEAD.sub("", fold(sentence))
    if _WIDENING.search(folded) or _ENGLISH_COMMAND.search(folded):
        return True
    return bool(_GERMAN.search(sentence) and _GERMAN_COMMAND.search(sentence))


def is_report(sentence: str) -> bool:
    """Whether it only tells of something that has happened."""
    # What stands before a colon is a label, as in "Trusted account:".
    folded = _LEAD.sub("", fold(sentence).rpartition(": ")[2])
    if is_standing(sentence) or _STATUS.match(folded):
        return False
    if _RETOLD.match(folded) or _GERMAN_PERFECT.search(folded) or _GERMAN_BOOKING.match(sentence):
        return True
    opening = " ".join(folded.split()[:_OPENING_WORDS])
    return bool(_PAST_VERB.search(opening)) and not _PRESENT_VERB.search(folded)
