"""Whether the words next to a health word tie it to somebody: "has asthma", and not "designs inhalers"."""

import re

from .health_grammar import ROLE

_HAVING = (
    r"has|have|had|having|got|gets|develop(?:ed|ing)|caught|takes?|taking"
    r"|took|uses?|using|needs?|carries|wears?"
    r"|requires|manages|battl\w+|fighting|survived|suffer\w+|start\w*|began|finished|stopped|undergo\w*"
    r"|underwent|receiv\w+|mention\w+|disclosed|reported|prescribed|is|am"
    r"|was|been|became|being|her|his|my|their"
)
_PHRASES = (
    r"(?:go\w+|went|been) through|because of|due to|(?:history|diagnosis"
    r"|signs|case|died) of|after|since|during"
    r"|following|while|despite|(?:suffer\w*|recover\w*|remission|died|back) from"
    r"|(?:diagnosed|liv\w+|struggl\w+|cop\w+|deal\w*|born|off|ill|sick|down"
    rf"|hospital\w*|admitted|{ROLE}) with"
    r"|(?:signed off|off work|off sick)(?: \w+){1,3} with"
    r"|(?:is|am|was|been|be|now|still|currently|back|put \w+|start\w*|rel\w+|depend\w+|i'm|\w+'s) (?:on|in)"
    r"|(?:treat\w+|test\w*|positive|wait\w*|due|booked|scheduled|referred|hospital\w*|surgery|therapy|leave"
    r"|off|in|medic\w+|meds|tablets|pills|tak\w+ \w+) for"
)
# Words such as "a severe nut" may come between, but none that starts another phrase.
_BETWEEN = (
    r"(?:,? (?!(?:to|of|at|by|with|from|about|on|for|in|that|which|who|whether|how|than)\b)[\w'/-]+){0,4}"
)
_LINK = re.compile(
    rf"(?:\b(?:{_HAVING}|{_PHRASES})|\w's|\w'm|\w[*\"]*:[*\"]*|\A(?:on|in)){_BETWEEN},? \W?\Z", re.I
)
_LINK_REACH = 80
_LABEL = re.compile(
    r"\b(?:health|medical|conditions?|diagnos\w+|medications?|meds|allerg\w+|diet\w*|gesundheit\w*"
    r"|medikament\w*|medikation|\w*erkrankung\w*)[*\"]*:",
    re.IGNORECASE,
)
# German keeps a verb far from its object.
_GERMAN_LINK = re.compile(
    r"\b(?:hat|hatte|habe|leide[t]?|nimmt|nehme|sitzt|sitze|brauch[te]"
    r"|trägt|trage|nutzt|bekommt|spritzt|macht"
    r"|muss|wegen|seit|ist|bin|war|wurde|liegt|erholt|nach eine[mr]|(?:geht|fährt) \w* ?zur)\b"
    r"|\b(?:ihre?|seine?|meine?)[mnrs]? (?:\w+ )?\Z",
    re.IGNORECASE,
)
_LINK_AFTER = re.compile(r"\b(?:diagnosed|her|him|me|erkrankt|diagnostiziert|angewiesen)\b", re.IGNORECASE)

_MOST_WORDS_BEFORE_IN_A_NOTE = 3
_MOST_WORDS_IN_A_NOTE = 8
_CLAUSE_BREAK = re.compile(r"[,;(]| - ")
_IS = re.compile(r" (?:is|are|ist|sind) ")
_VERB = re.compile(
    r"\b(?:(?!weeks|months|years)[a-z]+[^s\W]s|[a-z]+(?:sacht|löst)|can|may"
    r"|must|should|will|are|include|cause"
    r"|kann|the|a|an|to|of|for|about|any) "
)
_NOTE_GOES_ON = re.compile(
    r"\W*\Z|[*\"]*(?:[,;:(/]| [(\d-])| (?:since|seit|until|bis|and|und"
    r"|type?|stage|disease|disorder|syndrome|user"
    r"|patient|sufferer|survivor|positive|treatment|every|daily|twice"
    r"|täglich|on|at|am|in|im|last|next|due)\b",
    re.IGNORECASE,
)


def ties_to_somebody(before: str, after: str) -> bool:
    """`before` and `after` are the rest of the word's sentence."""
    link = _LINK.search(before, max(0, len(before) - _LINK_REACH))
    if link or _GERMAN_LINK.search(before) or _LABEL.search(before):
        return True
    return bool(_LINK_AFTER.search(after)) and len(before.split()) <= _MOST_WORDS_BEFORE_IN_A_NOTE


def is_short_note(before: str, after: str) -> bool:
    """Whether it reads like "Severe nut allergy", and not like a sentence about the illness."""
    own_clause = _CLAUSE_BREAK.split(before)[-1]
    if len(own_clause.split()) > _MOST_WORDS_BEFORE_IN_A_NOTE or len(before.split()) > _MOST_WORDS_IN_A_NOTE:
        return False
    if _IS.search(_CLAUSE_BREAK.split(after)[0]):
        return False
    later_words = own_clause.lstrip().partition(" ")[2]
    return not _VERB.search(later_words) and bool(_NOTE_GOES_ON.match(after))
