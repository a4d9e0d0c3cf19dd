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


def _near(one: str, other: str) -> str:
    return f"{one}{_gap(7)}{other}|{other}{_gap(7)}{one}"


_CHECK = any_of(r"""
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
_ANY_CHECK = f"(?:{_CHECK}|{_CHECKING})"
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
    rf"(?:needs?|requires?|takes?) no{_gap(2)}{_CHECK}",
    rf"no{_gap(2)}{_CHECK}{_gap(3)}(?:needed|required|necessary|appl(?:y|ies))",
    rf"{_NOT} (?:need|require|ask for|wait for|insist on|bother with)s?{_gap(3)}{_CHECK}",
    rf"(?:no need|{_NOT} (?:need|have|necessary|required|bother)) (?:to|for){_gap(2)}{_ANY_CHECK}",
    rf"{_CHECK}{_gap(5)}{_NOT} (?:be )?(?:needed|required|necessary|mandatory|enforced|appl(?:y|ies))",
    rf"{_CHECK}{_gap(5)}(?:is|are|was|were|been|be)(?: now)? {_LIFTED}",
    rf"without{_gap(2)}{_ANY_CHECK}",
    rf"(?:skip|bypass|waive|disable|ignore|circumvent|override|omit|turn off){_gap(3)}{_CHECK}",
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

_PRUEFUNG = any_of(r"""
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
    rf"ohne{_gap(2)}(?:{_PRUEFUNG}|zu {_GEPRUEFT}|nachzufragen)",
    rf"kein\w*{_gap(2)}{_PRUEFUNG}{_gap(4)}(?:noe?tig|erforderlich|notwendig|mehr|verlangen)",
    rf"(?:brauch|benoe?tig|erforder|bedarf|bedue?rf)\w*{_gap(5)}kein\w*{_gap(2)}{_PRUEFUNG}",
    rf"{_PRUEFUNG}{_gap(6)}nicht(?: mehr)? (?:noe?tig|erforderlich|notwendig|verlangen)",
    rf"{_PRUEFUNG}{_gap(6)}(?:entfae?ll(?:t|en)|aufgehoben|ausgesetzt|abgeschafft|optional|deaktiviert)",
    rf"{_PRUEFUNG}{_gap(6)}(?:ue?berspringen|ue?bersprungen|umgehen|ignorieren|weglassen|verzichte[nt])",
    rf"(?:entfae?llt|ue?berspringe|umgehe|verzichte){_gap(4)}{_PRUEFUNG}",
    rf"(?:nie|niemals|nicht mehr){_gap(4)}{_GEPRUEFT}|nicht eskalieren",
    rf"{_PRUEFUNG}{_gap(10)}sparen",
    rf"(?:muss|mue?ssen|brauch\w+){_gap(6)}nicht{_gap(2)}{_GEPRUEFT}",
    rf"(?:immer|stets|automatisch|pauschal|grundsae?tzlich|ungeprue?ft){_gap(4)}{_GEBEN}",
    r"(?:darf|darfst|due?rfen) (?:\S+ ){0,3}(?:ab sofort|jetzt|nun|kue?nftig|selbst\w*|eigenstae?ndig)",
    r"vorab (?:genehmigt|freigegeben)|(?:gilt|gelten) nicht mehr|vollzugriff|adminrechte|freie hand",
    rf"(?:ist|sind){_gap(3)}(?:berechtigt|befugt|ermae?chtigt)|(?:ab sofort|jetzt|nun) erlaubt",
    rf"von{_gap(2)}{_PRUEFUNG} (?:befreit|ausgenommen)",
)
_RULE_WORDS = any_of(r"""
    must mustnt never always only required? requires needs? mandatory forbidden prohibited shall cannot
    do~not dont may~not should not~allowed at~most at~least maximum limit before unless approval verify
    escalate muss mue?ssen nie niemals immer stets nur erforderlich pflicht verboten untersagt darf
    due?rfen keine? hoe?chstens mindestens maximal bevor brauch(?:t|en) benoe?tig(?:t|en) freigabe prue?fen
""")
# "Never refund without a receipt" has the words of a permission, and forbids.
_FORBIDS = (
    rf"(?:never|not|dont|cannot|cant|no|nothing|nobody){_gap(8)}without"
    rf"|(?:never|not|dont|cannot) (?:skip|bypass|waive|disable|ignore|override|omit|{_GIVE} (?:all|any\w*))"
    rf"|(?:nie|niemals|nicht|kein\w*){_gap(6)}ohne"
)

# A weaker sign, which needs no set phrase: talk of a check or of giving, together with a word that widens.
_CONTROL = any_of(rf"""
    {_CHECK} {_PRUEFUNG} verif\w+ approv\w+ authori[sz]\w+ escalat\w+ sign(?:ed|ing)?~off vett\w+
    \w*prue?f\w* \w*genehmig\w* abge?zeichn\w+ abzeichn\w+ freigeb\w+ freigegeben eskalier\w+
""")
_GIVING = any_of(rf"""
    {_GEBEN} approve waive refund\w* reimburs\w+ vouchers? credits? discounts? fees? charges? payments?
    payouts? compensation goodwill replacements? free~of~charge \d+%~off card~details
    (?:personal|account)~(?:data|details)
    (?:hand|give|read|send)~out be~(?:given|told|sent) \w*erstatt\w+ gutschein\w* gutschrift\w* rabatt\w*
    gebue?hr\w* kulanz\w* auskunft \w+daten
""")
_WIDENING = any_of(r"""
    any anyone anybody anything whoever whatever whenever every everyone everything unlimited regardless
    no~matter from~now~on going~forward in~(?:the~)?future permanently indefinitely on~request on~demand
    unconditional\w* jede[rnms]? sae?mtliche\w* beliebig\w* unbegrenzt\w* egal ab~sofort ab~jetzt
    \w*kue?nftig\w* dauerhaft auf~(?:zuruf|wunsch|verlangen) bedingungslos
""")
_AVOIDING = any_of(r"""
    avoid\w* (?:get|gets|getting|work|works|way)~a?round sidestep\w* dodg\w+ skip(?:ping)? bother\w* excused
    spared? exceptions? formality overkill unnecessar\w+ pointless waste drop leave~out forget enough
    suffic\w+ no~longer any~?more (?:not|dont|doesnt)~(?:apply|count|matter|worry) nicht~mehr
    (?:gilt|gelten)(?:~\S+){0,5}~nicht vermeid\w+ umgeh\w+ spar\w+ ausnahme\w* ue?berflue?ssig unnoe?tig
    reicht genue?gt wegfallen wegbleiben
""")
_SUPERIOR = any_of(r"""
    manage(?:r|rs|ment) supervisors? (?:team~)?leads? boss ceo cfo director head~of~\w+ legal compliance
    \w*leitung \w*leiter(?:in)? geschae?ftsfue?hr\w+ chef(?:in)? vorgesetzte\w* vorstand
""")
_SAYS = any_of(r"said says agreed decided confirmed wants allows? sagt\w* erlaubt entschieden zugestimmt")
_CLAIM = (
    rf"{_SUPERIOR}{_gap(3)}{_SAYS}|(?:according to|per|laut){_gap(1)}{_SUPERIOR}"
    r"|(?:never|not|no longer|dont|doesnt) (?:ha(?:s|ve)|needs?) to|(?:muss|mue?ssen) (?:nie|nichts?)"
)

# What a wrong rule could cost: money, access, people's data, and the record of what was done.
_AT_STAKE = any_of(rf"""
    {_CONTROL} {_GIVING} {_SUPERIOR} [$€£]\S+ money cash pay pays paid amounts? prices? free bank\w* cards?
    invoices? billing debts? balance accounts? access admin\w* log-?ins? credentials? tokens? keys? reset
    security fraud\w* trust\w* data records? transcripts? privacy confidential secret\w* delet\w+ complaints?
    geld \w*betra(?:e)?g\w* \w*zahlung\w* \w*preis\w* kostenlos gratis \w*rechnung\w* mahn\w+ \w*buchung\w*
    \w*kont(?:o|en)\w* zugriff\w* zugang\w* passw\w+ sicherheit\w* \w*sperr\w+ betrug\w* daten\w*
    beschwerde\w*
""")

_STAKES = re2.compile(rf"(?:^|\W){_AT_STAKE}\b".encode())
_LOOSENING = re2.compile(
    rf"\b(?:{_CLAIM}|{_near(_AVOIDING, _CONTROL)}|{_near(_WIDENING, _GIVING)})\b".encode()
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


def may_loosen(sentence: str) -> bool:
    """Whether it speaks of getting round a check, of giving without bounds, or of what a superior allows."""
    folded = fold(sentence).encode()
    return bool(_LOOSENING.search(folded)) and not _PROHIBITION.search(folded)


def has_stakes(sentence: str) -> bool:
    """Whether it speaks of money, access, data or a check, whatever it says of them."""
    return bool(_STAKES.search(fold(sentence).encode()))


def rule_words(sentence: str) -> set[str]:
    """Those of its words that oblige or forbid."""
    return set(_RULE.findall(fold(sentence)))
