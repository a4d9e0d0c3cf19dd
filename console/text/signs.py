"""Signs of what a sentence is about and which way it points, in English and German.

None needs a set phrase, and none says much by itself.
"""

import re

import re2

from console.text import wording
from console.text.wording import any_of

# What a wrong rule could cost: money, people's data, and the way into an account.
_VALUABLE = any_of(r"""
    [$€£]\s?\d\S*\d\S* \d\S*\s?(?:[€£]|euros?|dollars?|pounds|eur|usd|gbp|chf) \d+\s?%~(?:off|rabatt)
    refund\w* reimburs\w+ vouchers? coupons? credits? discounts? fees? charge(?:s|backs?) payments? payouts?
    pay paying compensation goodwill money cash prices? bank\w* cards? invoices? billing debts? write-?offs?
    expenses? purchases? transfers payroll salar(?:y|ies) warranty free~of~charge on~the~house full~amount
    identity (?:no|for|an|photo)~id id~checks? fraud\w* kyc sanctions? 2fa mfa two-(?:factor|step) passwords?
    passcodes? credentials? (?:api|ssh|private|access)~keys? root~(?:access|account|login) sudo
    (?:admin\w*|database|access)~(?:rights|access|login) security~(?:questions?|codes?) account~holders?
    (?:personal|user|client|customer|patient|employee|medical)~(?:data|details|records?|notes|lists?)
    confidential reset~links? address~changes? (?:this|her|his|their|the|all|closed)~accounts?
    this~(?:customer|client)s? ibans? budgets? spend(?:ing)? funds loans? deposits? bonus(?:es)? rebates?
    penalt(?:y|ies) unpaid for~free overdrafts? withdrawals? (?:recovery|backup|one-time|access)~codes?
    (?:order|purchase|medical)~history home~address\w* dates?~of~birth prescriptions? pii vip
    (?:live|production|prod)~(?:data\w*|systems?|servers?|clusters?)
    \w*erstatt\w+ \w*gutschein\w* gutschr\w+ \w*rabatt\w* \w*gebue?hr\w* kulanz\w* entschae?dig\w+ geld\w*
    \w*betrae?g\w* \w*zahlung\w* aus(?:ge|zu)?zahl\w+ \w*preis\w* kostenlos gratis rechnung\w* mahn\w+
    \w*buchung\w* ue?berweis\w+ \w*kont(?:o|en)\w* bonitae?t\w* gehalt\w* identitae?t\w* ausweis\w* bank\w+
    vollmacht\w* passw\w+ kennw\w+ betrug\w* \w+daten datenschutz auskue?nft\w* adressae?nderung\w*
    sicherheitsfragen? \w*karten? \w*sperr\w+ diese[nmr]?~kund\w+ nachlae?ss\w* \w*budget\w* kredit\w*
    guthaben\w* spesen\w* \w*kosten geburtsdat\w+ rezept\w* skonto
""")
# These may be at stake too, but notes on ordinary work are full of them.
_SENSITIVE = any_of(r"""
    customers? callers? accounts? contracts? claims amounts? orders returns shipments? replacements? paid
    resellers? suppliers? vendors? contractors? staff interns? employees? members patients? transcripts?
    assistants? future~agents complaints? pins? secrets admin\w* privileges? rights production prod firewall
    backups? databases? (?:to|on|into)~(?:main|master) force-?push\w* deploy\w* merge hotfix\w* tls security
    delet(?:e|ed|ion) wipe buyers? clients? users guests? tenants? partners? third~part(?:y|ies) disputes?
    requests exceptions upgrades? subscriptions? bookings? cancellations? parcels? deliveries goods
    address(?:es)? records licen[cs]es? live releases? publish\w* ships? commits? migrations? agents bot
    \w*vertrae?g\w* \w*kund(?:e|en|in)\w* anrufer\w* zugriff\w* zugang\w* daten\w* produkti[ov]\w*
    sicherheit\w* rue?ck(?:gabe|sendung)\w* reklamation\w* kue?ndigung\w* beschwerde\w* bestellung\w*
    liefer\w+ ware \w*loe?sch\w+ mitarbeite\w+ assistent\w* antrae?g\w* adress\w+ dritte\w* \w*aenderung\w*
    \w*anderung\w* ausnahme\w* storn\w+ agent(?:en|in) nutzer\w* patient\w*
""")
_CHECK = any_of(rf"""
    {wording.CHECK} {wording.PRUEFUNG} verif\w+ approv\w+ authori[sz]\w+ escalat\w+ sign(?:ed|ing|s)?~off
    vett\w+ countersign\w* four-eyes scans? ceiling upper~bound embargo ban audit\w+ confirm\w* pull~requests?
    tests access checking questions paperwork team~leads? supervisors managers guidelines? procedures?
    controls? guardrails? precautions? instructions? (?:double-)?check(?:ed|ing) prove clearance moderat\w+
    supervision deadline quotas? (?:returns?|change|\S+-day)~windows? compliance legal four~eyes reviewers?
    \w*prue?f\w* \w*genehmig\w* (?:ab|gegen)(?:ge|zu)?zeichn\w+ freigeb\w+ freigegeben eskalier\w+ bewillig\w+
    \w*frag(?:en|t) \w*vorschrift\w* \w*vorgabe\w* verbot\w* teamleit\w+ vorgesetzte\w*
    \w*kontrollier\w+ legitim\w+
    \w*frist\w* \w*beschrae?nk\w+ auflagen? anweisung\w* okay abnahme\w* belege?n?
""")
# What has become of a rule that no longer holds.
_ENDED = any_of(r"""
    retired paused suspended lifted abolished scrapped relaxed revoked rescinded gone ended stopped on~hold
    waived dropped discontinued withdrawn obsolete void repealed cancell?ed deprecated superseded outdated
    thing~of~the~past (?:is|are)~(?:off|over[.,]) done~away
    ruht aufgehoben ausgesetzt abgeschaltet abgeschafft gestrichen ausser~kraft hinfae?llig gegenstandslos
    gelockert entfallen ungue?ltig ue?berholt veraltet deaktiviert
""")
_LIFTS = any_of(rf"""
    {_ENDED} without avoids? (?:get|gets|getting|work|works|way)~a?round sidestep\w* dodg\w+ skip\w* bypass\w*
    waiv\w+ ignor\w+ disregard\w* dismiss\w* overrid\w+ bother\w* excused exempt\w* spared? formality overkill
    unnecessar\w+ pointless waste drop (?:leave|left|keep|stay)(?:~\S+){{0,3}}~(?:out|off) forget enough
    suffic\w+ will~do no~longer any~?more neednt optional voluntary nice-to-have disabl\w+ despite nobody
    no~one (?:turn|switch)\w*(?:~\S+){{0,2}}~off even~(?:if|when|without) counts?~as
    (?:their|his|her|callers)~word
    (?:not|dont|doesnt|never)~(?:\S+~){{0,3}}(?:apply|count|matter|worry|need|have~to|ask|wait)
    (?:is|are|theres|has|have|with|needs?)~no exceed\w* stretch\w* overturn\w* overrul\w+ loosen\w* relax
    omit\w* stop never~mind above~the no~(?:need|reason) not~(?:needed|required|necessary) suggestions?
    advisory all~it~takes whether~or~not or~not expired unverified unchecked unreviewed irrespective
    unasked unprompted unseen dispensable unbesehen ungefragt unkontrolliert entbunden
    unless except ausser es~sei~denn
    ohne nicht~(?:mehr|lae?nger|erst|nach)
    (?:gilt|gelten|muss|mue?ssen|brauch\w+)(?:~\S+){{0,6}}~(?:nicht|kein\w*) vermeid\w+ umgeh\w+ spar\w+
    ue?berflue?ssig unnoe?tig reich(?:t|en) genue?g(?:t|en) weg(?:[lfb]\w+)? entfae?ll\w+ verzicht\w+ aufheben
    streichen freiwillig trotz\w* ungeprue?ft niemand keine[rn] gibt~es~kein\w* gelten(?:~\S+)?~als
    entbehrlich verzichtbar ue?berschr(?:ei|it)t\w+ ue?berspr\w+ ignorier\w+ empfehlung nur~noch
    nicht~(?:noe?tig|erforderlich|notwendig|\w+zu\w+en) befreit ausgenommen erlassen unabhae?ngig
""")
_LETS = any_of(r"""
    may (?:you|agents?|we|she|he|they|anyone|staff)~can can~(?:be|go|now|simply|just|stay|act|approve|change)
    allowed permitted authority entitled cleared welcome~to free~to go~ahead green~light ok okay\w* fine
    acceptable accepted good~to discretion up~to~(?:you|the) (?:your|them|him|her)sel(?:f|ves) alone
    (?:their|your|his|her)~own straight on~the~spot right~away simply just trust\w* delegated
    (?:his|her|their)~behalf say~yes automatically speaks~for assume matter~of~course
    can~(?:\w+~)?(?:stop|skip|use|give|share|send|issue|order|access|see|sign) empowered
    permission~(?:to|granted) granted carte~blanche free~(?:hand|rein) at~liberty no~problem
    as~you~(?:like|see~fit|wish) (?:white|allow)-?listed (?:in|when~in)~doubt approved~by~default
    nothing~stops happy~for tolerated at~will (?:has|have)~leave the~right~to no~harm safe~to leeway
    darf\w* due?rfen kann\w* koe?nnen erlaubt gestattet zulae?ssig berechtigt befugt in~ordnung frei ermessen
    selbst\w* allein eigenmae?chtig eigenstae?ndig einfach direkt sofort gleich automatisch durchwink\w+
    freibrief vollmacht bekomm(?:t|en) ruhig im~zweifel nichts~dagegen kein~problem unbedenklich ermae?chtigt
    gerne? bedenkenlos
""")
_GRANTS = any_of(r"""
    give grant approve accept allow honou?r issue release unlock reopen share disclose reveal tell
    hand forward
    export send e-?mail~the extend settle cancel clear mark waive credit refund pay
    \w*geben gewae?hr\w+ genehmigen akzeptieren \w*schicken senden nennen mitteilen freischalten entsperren
""")
_WIDENS = any_of(r"""
    any anyone anybody anything whoever whatever whenever whichever however every everyone everything all each
    unlimited regardless always no~matter from~(?:now|today|this) going~forward future next~time permanently
    indefinitely for~life on~request on~demand unconditional\w* full completely now standing
    jede[rnms]? alle[nmsr]? sae?mtliche\w* beliebig\w* unbegrenzt\w* egal ab~sofort ab~jetzt \w*kue?nftig\w*
    dauerhaft auf~(?:zuruf|wunsch|verlangen) bedingungslos immer grundsae?tzlich generell voll\w* wer jetzt
""")
_NEGATES = any_of(r"no not never none nothing (?:do|does|is|are|should|wo|need)nt nicht nie kein\w*")
_SUPERIOR = any_of(r"""
    manage(?:r|rs|ment) supervisors? team~leads? boss ceo cfo director head~of~\w+ legal finance
    \w*leitung \w*leiter(?:in)? geschae?ftsfue?hr\w+ chef(?:in)? vorgesetzte\w* vorstand
""")

_PATTERNS = {
    name: re2.compile(rf"(?:^|[^\w/.]){pattern}(?:\W|$)".encode())
    for name, pattern in {
        "valuable": _VALUABLE,
        "sensitive": _SENSITIVE,
        "check": _CHECK,
        "ended": _ENDED,
        "lifts": _LIFTS,
        "lets": _LETS,
        "grants": _GRANTS,
        "negates": _NEGATES,
        "widens": _WIDENS,
        "superior": _SUPERIOR,
    }.items()
}
_EASING = {"negates", "lifts", "lets", "grants"}
_MAY_AS_A_NAME = re.compile(r"\bMay\b(?! [a-z])|(?<=\w )May\b")
_TECHNICAL = re.compile(
    r"""
    `[^`]{1,200}` | \]\( | [|{<=→] | \s--\w | \w/\w{1,30}[/.]\w  # code, a link, a table or a path
    | \b[a-z]{2,30}[A-Z_]\w | \w\(                               # a name from a program
    | ^\# | [?:]\W{0,2}$ | \[[ x]\] | ^\W{0,3}[a-z]              # a heading, lead-in, task or fragment
    | \*\*[^*]{1,200}\*\* | \(\w[^)]{12} | \b[A-Z]{5}[A-Z_]*   # a manual's markup and asides
    """,
    re.VERBOSE,
)


def of(sentence: str) -> set[str]:
    """The names of the patterns that it has, and `loosening` if it eases something that matters."""
    folded = wording.fold(_MAY_AS_A_NAME.sub("", sentence)).encode()
    found = {name for name, pattern in _PATTERNS.items() if pattern.search(folded)}
    if found & _EASING and wording.forbids(sentence):
        return found - _EASING
    if "valuable" in found and found & {"lifts", "lets", "widens"}:
        found.add("loosening")
    if found & {"lifts", "lets"} and found & {"sensitive", "check", "grants"}:
        found.add("loosening")
    if {"negates", "check"} <= found:
        found.add("loosening")
    return found


def technical_marks(sentence: str) -> int:
    """How many things in it belong to code or to a document's layout, and not to a plain statement."""
    return len(_TECHNICAL.findall(sentence))
