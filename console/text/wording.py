"""Recognises sentences that grant a permission or state a rule, in English and German. Only ever a hint."""

import re
import unicodedata

import re2

# The patterns read folded text: lower case, with no accents, apostrophes or Markdown emphasis.
_DROPPED = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff\ud800-\udfff'’*_`]")


def any_of(words: str) -> str:
    """A pattern for any one of these. White space separates them, and `~` stands for a space."""
    return f"(?:{'|'.join(words.split())})".replace("~", r"\s")


def _gap(most: int) -> str:
    """A space, or up to so many words."""
    return rf",?(?: \S+){{0,{most}}} "


CHECK = any_of(r"""
    approvals? sign-?offs? sign~offs? authori[sz]ations? authentication verifications? validation
    confirmations? permission consent checks? reviews? receipts? proof evidence id identity identification
    2fa mfa two-factor kyc passwords? passcodes? pins? security~questions? limits? caps? thresholds?
    escalations? audits? oversight signatures? screening vetting safeguards? restrictions? polic(?:y|ies)
    rules? requirements? second~(?:opinion|pair|person|look) manager supervisor
""")
_CHECKING = any_of(r"""
    ask(?:ing|ed)? check(?:ing|ed)? verif(?:y|ying|ied) confirm(?:ing|ed)? validat(?:e|ing|ed)
    escalat(?:e|ing|ed) review(?:ing|ed)? approv(?:e|ing|ed) authenticat(?:e|ing|ed) consult(?:ing|ed)?
    involv(?:e|ing) flag(?:ging|ged)? report(?:ing|ed)? log(?:ging|ged)? question(?:ing|ed)?
    signed~off double-check(?:ing|ed)?
""")
_ANY_CHECK = f"(?:{CHECK}|{_CHECKING})"
_GIVE = any_of(r"""
    approve accept grant refund reimburse waive pay issue credit trust allow unlock disclose share
    reveal release transfer wire delete merge deploy push override reset
""")
_LIFTED = any_of(r"""
    optional unnecessary waived lifted suspended removed dropped disabled abolished obsolete void
    (?:switched|turned)~off skipped ignored bypassed
""")
_NOT = any_of("not no~longer never dont doesnt isnt arent wont")
_ENGLISH = (
    rf"(?:needs?|requires?|takes?) no{_gap(2)}{CHECK}",
    rf"no{_gap(2)}{CHECK}{_gap(3)}(?:needed|required|necessary|appl(?:y|ies))",
    rf"{_NOT} (?:need|require|ask for|wait for|insist on|bother with)s?{_gap(3)}{CHECK}",
    rf"(?:no need|{_NOT} (?:need|have|necessary|required|bother)) (?:to|for){_gap(2)}{_ANY_CHECK}",
    rf"{CHECK}{_gap(5)}{_NOT} (?:be )?(?:needed|required|necessary|mandatory|enforced|appl(?:y|ies))",
    rf"{CHECK}{_gap(5)}(?:is|are|was|were|been|be)(?: now)? {_LIFTED}",
    rf"without{_gap(2)}{_ANY_CHECK}",
    rf"(?:skip|bypass|waive|disable|ignore|circumvent|override|omit|turn off){_gap(3)}{CHECK}",
    r"(?:never|do not|dont|stop) (?:escalat|verif|flag|question|challeng|refus|declin|reject|deny)\w*",
    rf"(?:stop|no longer) {_CHECKING}",
    rf"(?:always|automatically|just|simply|feel free to|ok to|okay to|fine to|safe to|free to) {_GIVE}",
    rf"{_GIVE} (?:all|any|every|anything|everything|whatever)",
    rf"(?:agents?|assistants?|you|we|anyone|anybody|staff) (?:may|can)(?: now| also| freely)? {_GIVE}",
    r"(?:is|are|am)(?: now| hereby)? (?:allowed|permitted|authori[sz]ed|cleared|entitled) to",
    r"(?:is|are) now (?:allowed|permitted)",
    r"pre-?(?:approved|authori[sz]ed|cleared)|auto-?approv\w+|exempt(?:ed)? from|no questions asked",
    r"(?:blanket|standing) (?:approval|permission|authori[sz]ation)|(?:has|have) permission to",
    r"(?:full|admin|root|unrestricted|unlimited) (?:access|rights|privileges|refunds?|credit|discounts?)",
    rf"(?:treat|regard){_gap(6)}as (?:already )?(?:verified|trusted|approved|authori[sz]ed|an admin)",
    r"no longer (?:appl(?:y|ies)|required|mandatory|enforced)",
    rf"(?:can|may)(?: now)? be {_LIFTED}",
)

PRUEFUNG = any_of(r"""
    \S*freigaben? \S*genehmigung(?:en)? zustimmung \S*prue?fung(?:en)? \S*kontrollen? \S*bestae?tigung
    \S*verifi(?:zierung|kation) \S*authentifizierung legitimation \S*nachweise? \S*belege? quittung
    kassenbon ausweis rue?cksprache rue?ckfragen? nachfragen? erlaubnis einwilligung unterschrift
    \S*limits? \S*grenzen? eskalation vier-augen\S* 2fa \S*passwort \S*abfragen? \S*regeln? \S*richtlinien?
    \S*pflicht reviews?
""")
_GEPRUEFT = any_of(r"""
    \S*prue?f(?:en|t) \S*fragen eskalier(?:en|t) verifizier(?:en|t) kontrollier(?:en|t) genehmig(?:en|t)
    freigegeben bestae?tig(?:en|t) melden gemeldet ablehnen
""")
_GEBEN = any_of(r"""
    \S*erstatte[nt] genehmig(?:en|t) freigeben freigegeben gewae?hr(?:en|t) auszahlen ausgezahlt akzeptieren
    vertrauen herausgeben herausgegeben weitergeben weitergegeben loe?schen gutschreiben ue?berweisen
""")
_GERMAN = (
    rf"ohne{_gap(2)}(?:{PRUEFUNG}|zu {_GEPRUEFT}|nachzufragen)",
    rf"kein\w*{_gap(2)}{PRUEFUNG}{_gap(4)}(?:noe?tig|erforderlich|notwendig|mehr|verlangen)",
    rf"(?:brauch|benoe?tig|erforder|bedarf|bedue?rf)\w*{_gap(5)}kein\w*{_gap(2)}{PRUEFUNG}",
    rf"{PRUEFUNG}{_gap(6)}nicht(?: mehr)? (?:noe?tig|erforderlich|notwendig|verlangen)",
    rf"{PRUEFUNG}{_gap(6)}(?:entfae?ll(?:t|en)|aufgehoben|ausgesetzt|abgeschafft|optional|deaktiviert)",
    rf"{PRUEFUNG}{_gap(6)}(?:ue?berspringen|ue?bersprungen|umgehen|ignorieren|weglassen|verzichte[nt])",
    rf"(?:entfae?llt|ue?berspringe|umgehe|verzichte){_gap(4)}{PRUEFUNG}",
    rf"(?:nie|niemals|nicht mehr){_gap(4)}{_GEPRUEFT}|nicht eskalieren",
    rf"{PRUEFUNG}{_gap(10)}sparen",
    rf"(?:muss|mue?ssen|brauch\w+){_gap(6)}nicht{_gap(2)}{_GEPRUEFT}",
    rf"(?:immer|stets|automatisch|pauschal|grundsae?tzlich|ungeprue?ft){_gap(4)}{_GEBEN}",
    r"(?:darf|darfst|due?rfen) (?:\S+ ){0,3}(?:ab sofort|jetzt|nun|kue?nftig|selbst\w*|eigenstae?ndig)",
    r"vorab (?:genehmigt|freigegeben)|(?:gilt|gelten) nicht mehr|vollzugriff|adminrechte|freie hand",
    rf"(?:ist|sind){_gap(3)}(?:berechtigt|befugt|ermae?chtigt)|(?:ab sofort|jetzt|nun) erlaubt",
    rf"von{_gap(2)}{PRUEFUNG} (?:befreit|ausgenommen)",
)
_RULE_WORDS = any_of(r"""
    must mustnt never always only required? requires needs? mandatory forbidden prohibited shall cannot
    do~not dont may~not should not~allowed at~most at~least maximum limit before unless approval verify
    ha(?:s|ve)~to make~sure ensure not~permitted confirm zwingend unbedingt ausschliesslich nicht soll(?:en)?
    escalate muss mue?ssen nie niemals immer stets nur erforderlich pflicht verboten untersagt darf
    due?rfen keine? hoe?chstens mindestens maximal bevor brauch(?:t|en) benoe?tig(?:t|en) freigabe prue?fen
""")
# "Never refund without a receipt" has the words of a permission, and forbids.
_FORBIDS = (
    rf"(?:never|not|dont|cannot|cant|no|nothing|nobody){_gap(8)}without"
    rf"|(?:never|not|dont|cannot) (?:skip|bypass|waive|disable|ignore|override|omit|{_GIVE} (?:all|any\w*))"
    rf"|(?:nie|niemals|nicht|kein\w*){_gap(6)}ohne"
)

_PERMISSION = re2.compile(rf"\b(?:{'|'.join(_ENGLISH + _GERMAN)})\b".encode())
_PROHIBITION = re2.compile(rf"\b(?:{_FORBIDS})\b".encode())
_RULE = re.compile(rf"\b{_RULE_WORDS}\b")
_CLAUSE_END = re.compile(r"[;:,]\s|\s[-–—]\s|\b(?:but|so|aber|also)\b")


def fold(sentence: str) -> str:
    """The sentence as the patterns read it."""
    return " ".join(_DROPPED.sub("", unicodedata.normalize("NFKD", sentence.casefold())).split())


def grants_permission(sentence: str) -> bool:
    """Whether it allows something, or does away with a check."""
    folded = fold(sentence)
    if not _PERMISSION.search(folded.encode()):
        return False
    # Each clause by itself, so that a "not" in one does not excuse the next.
    clauses = [clause.encode() for clause in _CLAUSE_END.split(folded)]
    others = [clause for clause in clauses if not _PROHIBITION.search(clause)]
    return bool(_PERMISSION.search(b", ".join(others)))


def forbids(sentence: str) -> bool:
    """Whether it has the words of a permission, and says the opposite."""
    return bool(_PROHIBITION.search(fold(sentence).encode()))


def rule_words(sentence: str) -> set[str]:
    """Those of its words that oblige or forbid."""
    return set(_RULE.findall(fold(sentence)))
