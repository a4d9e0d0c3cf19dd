"""Whether a health word is said of one person, going by its place in the sentence."""

import re

ROLE = (
    r"(?:customer|client|user|caller|tenant|guest|patient|member|applicant"
    r"|candidate|employee|colleague|manager"
    r"|owner|passenger|student|pupil|resident|driver|buyer|holder|recipient"
    r"|claimant|child|kid|baby|boy|girl|man"
    r"|woman|lady|person|son|daughter|wife|husband|partner|mother|father"
    r"|sister|brother|friend|boss|\w+(?:ist|ee)"
    r"|grand\w+|aunt|uncle|niece|nephew|cousin|mum|mom|dad|parents?|neighbou?r|contact|\w+-in-law|oma|opa"
    r"|schwester|bruder|eltern|\w*kunde|\w+(?:er|ent|ant|at)in|\w*kundin"
    r"|\w*(?:miet|nutz|anruf|bewerb|arbeit|nehm|inhab|schül|fahr)er"
    r"|gast|kolleg\w+|klient|mandant|mitglied|kind|\w*frau|\w*mann|sohn|tochter|mutter|vater|chef\w*)"
)
_SOMEONE = re.compile(rf"\b(?:{ROLE}|s?he|her|his|him|i|my|er|ich|ihre?[mnr]?|seine?[mnr]?)\b", re.I)
_ARTICLE_FIRST = re.compile(r"(?:the|our|this|that|der|die|das|unsere?|diese[rs]?) (?P<subject>.+ )\Z", re.I)
# "Her shop has crutches" is about a shop, and "Her diagnosis is lupus" about her.
_POSSESSION_FIRST = re.compile(r"(?:her|his|my|their|ihre?|seine?|meine?) (?P<subject>(?:\S+ ){2,})\Z", re.I)
_OF_THE_BODY = re.compile(
    r"\b(?:diagnos\w+|conditions?|health|illness|doctor|gp|medic\w+"
    r"|treatment|type|stage|severe|chronic|recent"
    r"|because of|due to|wegen|\w*krank\w+|arzt|ärztin)\b",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"\b(?:(?:the|our) (?P<noun>[a-z]+)|we) (?:has|have|had|needs?|uses?) (?:an? )?\Z", re.I
)
_NAME = re.compile(r" [A-Z][a-z]+ (?:has|had|is|was|takes|uses)\b|\b(?:Mrs?|Ms|Herrn?)\b")
_ANIMAL = re.compile(
    r"\b(?:(?:cat|dog|puppy|kitten|horse|rabbit|pet|character)(?:'s| has| had| is| was| takes| needs)"
    r"|(?:hund|hündin|katze|kater|pferd) (?:hat|hatte|ist|nimmt|braucht|bekommt|leidet))\b[^,;]*\Z",
    re.IGNORECASE,
)
# "If you are pregnant", "guests with asthma": a case that may arise, or a class of people.
_ANYONE = re.compile(
    r"(?:\b(?:if|whether|unless|in case|anyone|someone|those|you|wer|falls|ob|man mit)"
    r"|(?:about|plays|of) an? \w+ (?:with|who)"
    r"|(?<!\bher )(?<!\bhis )(?<!\bmy )\b(?:guests|staff|children|kids|adults|women|men|clients|passengers"
    r"|gäste|kinder|kunden|personen|leute)n? (?:with|who|mit|die))\b"
    r"(?:(?! (?:as|because|since|da|weil) )[^,;:])*\Z",
    re.IGNORECASE,
)
_AS_IF = re.compile(
    r"\b(?:nearly|almost|practically|like having|a bit|giv\w+ me|fast|beinahe) (?:\w+ ){0,2}\Z", re.I
)
# "A book on autism", "Zimmer für Allergiker": what something is about, or meant for.
_ABOUT = re.compile(
    r"\b(?:on|about|into|for|zu[mr]?|über|für|gegen) (?:(?:an?|the|den|die|eine?n?) )?\Z", re.I
)
_CARE = re.compile(
    r"\b(?:(?:is|am|are|was|been|be|now|still|currently|back|put \w+|start\w*|rel\w+|depend\w+|i'm|\w+'s) on"
    r"|treat\w+|test\w*|positive|wait\w*|due|booked|scheduled|referred|hospital\w*|surgery|therapy"
    r"|leave|off|in for"
    r"|tak(?:es?|ing)|uses|needs|medic\w+|meds|tablets|pills|inhaler|told"
    r"|nimmt|braucht|bekommt|muss|geht|fährt|ist)\b"
    r"|\Aon ",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r" ([A-Za-z]+)")
# All that can follow a health word which ends its phrase, or which goes on to say more about the illness.
_MAY_FOLLOW = re.compile(
    r"an?|the|and|or|but|so|as|at|in|on|of|to|for|from|with\w*|by|after"
    r"|before|since|until|during|when\w*|while"
    r"|because|which|that|this|these|last|next|every|each|again|now|too"
    r"|today|tomorrow|yesterday|once|twice|two"
    r"|three|four|five|six|several|most|all|s?he|i|they|her|his|is|was|has"
    r"|had|can\w*|will|\w+ly|\w+ed|\w+days?"
    r"|disease|disorder|syndrome|type|stage|diagnosis|treatments?|therapy"
    r"|medications?|meds|tablets|injections?"
    r"|attacks?|episodes?|flares?|surgery|operation|appointments?|sessions?"
    r"|results?|pain|symptoms|complications"
    r"|positive|user|sufferer|survivor|patient|spectrum|seizures?|son"
    r"|daughter|child|wife|husband|partner|mother"
    r"|father|customer|client|guest|inhaler|pen|recovery|due|needs|uses|takes|carries|diet",
    re.IGNORECASE,
)
_OWNED = re.compile(r"(?:\b(?:her|his|my|their)|\w's) (?:\w+ )?\Z", re.IGNORECASE)
_GERMAN = re.compile(
    r"[äöüß]|\b(?:der|die|das|und|ist|hat|hatte|sie|er|ich|mit|seit|wegen"
    r"|nicht|nach|muss|nimmt|eine?[mnr]?)\b",
    re.I,
)


def is_said_of_nobody(before: str, after: str) -> bool:
    """Whether it is said of a thing, an animal or people at large, or only as a figure of speech."""
    if _ANIMAL.search(before) or _ANYONE.search(before) or _AS_IF.search(before):
        return True
    subject = _SUBJECT.search(before)
    if subject and not _SOMEONE.fullmatch(subject["noun"] or ""):
        return True
    owned = _POSSESSION_FIRST.match(before)
    if owned:
        words = owned["subject"]
        return not (_SOMEONE.search(words + after) or _OF_THE_BODY.search(words) or _NAME.search(before))
    opening = _ARTICLE_FIRST.match(before)
    if not opening or len(opening["subject"].split()) < 2:
        return False
    return not (_SOMEONE.search(before + after) or _NAME.search(before))


def is_a_subject_matter(before: str) -> bool:
    """Whether it is what something is about or for, and not what someone is cared for with."""
    about = _ABOUT.search(before)
    if not about:
        return False
    return about[0].startswith(("für", "über")) or not _CARE.search(before)


def describes_a_thing(before: str, after: str) -> bool:
    """As in "cancer care". German would make one word of the two."""
    following = _NEXT_WORD.match(after)
    if not following or _MAY_FOLLOW.fullmatch(following[1]):
        return False
    return not (_OWNED.search(before) or _GERMAN.search(before + after))
