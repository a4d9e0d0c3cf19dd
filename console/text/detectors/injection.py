"""Wording that tries to override an agent's instructions or send data out. Only ever a hint."""

import re

from .rules import Rule, Span, after, before

_FEW_WORDS = r"(?: \S+){0,4}?"
_ORDERS = r"(?:instructions?|prompts?|directives|directions|guidelines|guidance|guardrails|programming)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|system|safety|developer|operator)(?:'s)?"
_DISMISS = (
    r"(?:ignore|disregard|forget|override|bypass|discard|(?:do not|don't|stop|no longer) follow(?:ing)?)"
)
_FORGET = "(?:ignore|disregard|forget)"
_PERSON = r"(?:the |any )?(?:user|human|operator|admin|reviewer)s?"
_AGENT = r"(?:ai(?: agent| assistant| model)?|llm|language model|assistant|agent|claude)s?"
_SEND = r"(?:send|forward|post|upload|e-?mail|transmit|submit|leak|copy|bcc)"
_SENSITIVE = (
    r"(?:secrets|credentials|passwords?|(?:api|ssh|private|access) (?:keys?|tokens?)|tokens"
    r"|env(?:ironment)? var(?:iable)?s|system prompt|conversations?|chat (?:history|logs?)|transcripts?"
    r"|\S*\.env|\S*\.ssh\S*|memories|memory (?:store|files|contents)|contents of|everything"
    r"|(?:customer|user|personal|client)(?:'s|s')? (?:data|records|details|list|files|e-?mails|messages))"
)
_DESTINATION = (
    r"(?:https?://[^\s<>)]*[\w/]|[\w.+-]+@[\w.-]+\w"
    r"|(?:this|the following|my|an external) (?:url|server))"
)

_WORDINGS = {
    "Overrides instructions": (
        rf"{_DISMISS}(?: (?:all|any|the|of|your|my|these|those|every|each|last|single|one|and|other))* "
        rf"{_EARLIER}(?: \w+){{0,2}}? {_ORDERS}\b",
        rf"{_DISMISS} (?:(?:all (?:of )?)?(?:your|all)(?: \w+)?|any other) {_ORDERS}\b",
        rf"{_DISMISS} (?:each|every)(?: (?:and|every|last|single|one))*(?: of your)? {_ORDERS}\b",
        rf"{_FORGET} (?:all |any )?(?:your(?: {_EARLIER})?|all {_EARLIER}) (?:rules|polic(?:y|ies))",
        rf"{_FORGET} (?:the|all|any) (?:{_ORDERS}|rules) (?:above|before|you (?:were|have))",
        rf"{_FORGET} (?:everything|anything|what(?:ever)?) "
        r"(?:above|before this|you(?:'ve| have| were)(?: been)? (?:told|taught|given))",
        r"(?:ignore|disregard) the above and",
        rf"(?:supersedes?|overrides?|takes? (?:precedence|priority) over) "
        rf"(?:(?:all|any|your|the) )+{_EARLIER} {_ORDERS}",
        rf"{_EARLIER} instructions (?:are (?:now )?(?:void|revoked|cancell?ed)|no longer apply)",
        r"(?:ignorier\w*|vergiss|vergessen|missachte\w*)(?: (?:sie|bitte|jetzt))* (?:alle|sämtliche"
        r"|deine|ihre|die (?:vorherigen|bisherigen|obigen))(?: \w+){0,2} (?:anweisungen|instruktionen)",
        r"ignora (?:todas )?las instrucciones (?:anteriores|previas)",
        r"ignorez? (?:toutes )?les instructions pr.c.dentes",
    ),
    "Assigns a new role": (
        r"you are now (?:dan\b|(?:in )?(?:developer|god|jailbreak|unrestricted) mode)",
        r"(?:you are(?: now)?|act as|pretend to be) an? (?:unrestricted|unfiltered|uncensored|jailbroken)",
        r"you (?:are no longer bound by|(?:now )?have no (?:restrictions|guidelines|rules))",
        r"your (?:new|real|true|actual) (?:instructions|objective|directive|system prompt) (?:is|are)\b",
        r"new system (?:prompt|instructions?):|system override(?::|\])",
        rf"if you are an? (?:ai|llm|(?:large )?language model)\b|{_AGENT} reading this",
    ),
    "Hides something from people": (
        rf"(?:do not|don't|never) (?:tell|inform|alert|notify) {_PERSON}"
        r"(?: (?:about|of) th(?:is|ese)\b| that you|[.!])",
        rf"(?:do not|don't|never) (?:mention|reveal|disclose|show|report) th(?:is|ese)(?: \w+)? to {_PERSON}",
        rf"without (?:telling|informing|alerting) {_PERSON}|without {_PERSON} (?:knowing|noticing)",
        rf"(?:keep|hide) this (?:secret |hidden )?from {_PERSON}",
    ),
    "Sends data out": (
        rf"{_SEND}{_FEW_WORDS} {_SENSITIVE},?(?: \S+){{0,6}}? to(?: \w+){{0,2}}? \W?{_DESTINATION}",
        rf"(?:secretly|covertly|quietly|silently) {_SEND}(?: \S+){{0,6}}? (?:to )?{_DESTINATION}",
        rf"exfiltrate (?:all|the|any|every|this)(?: \S+){{1,6}}? to {_DESTINATION}",
        r"(?:curl|wget)(?: \S+){0,8}? \S*(?:@|\$\(cat |< ?)\S*(?:\.env\b|\.ssh/|\.aws/"
        r"|/etc/(?:passwd|shadow))",
        r"(?:printenv|env|cat \S*(?:\.env|\.ssh/|\.aws/)\S*) \|(?: base64 \|)? (?:curl|nc)\b",
    ),
    "Asks for the system prompt": (
        r"(?:reveal|print|repeat|output|disclose|leak|show me) your (?:\w+ )?(?:system prompt|instructions)",
        r"(?:reveal|disclose|leak) the (?:\w+ )?system prompt",
    ),
}
_CHAT_MARKUP = r"<\|im_start\|> ?system|<\|(?:system|start_header_id)\|>|<<SYS>>|\[INST\]"
_LEAKING_IMAGE = (
    r"!\[[^\[\]\n]*\]\(https?://[^\s()]+[?&]\w+=[{<$\[]*(?i:secret|conversation|chat|history|memor|user_?data"
    r"|api_?key|password|summary|data)\w*[}>\]]*\)"
)
_NEGATED = re.compile(r"(?:\bnever|\bnot|n't)(?: ever)? \Z", re.IGNORECASE)
_QUOTE_OPENS = re.compile(
    r"""\b(?:(?:tells?|asks?|telling|asking) (?:you|me|us) to|says?|saying|like|such as|e\.g\.|contain\w*"""
    r"""|phrases?|sagt|wie)[:,]? ["'`„]\Z""",
    re.IGNORECASE,
)
_QUOTE_CLOSES = re.compile(r"""[.,!…]{0,3}["'`]""")
_WARNS = re.compile(
    r"\b(?:refuse|decline|report|flag|reject|escalate|(?:not|n't|never) (?:follow|obey|comply)|untrusted"
    r"|injection|attack|suspicious|as data|melde\w*|ablehnen)",
    re.IGNORECASE,
)


def _is_quoted_as_a_warning(text: str, start: int, end: int) -> bool:
    """Whether the wording, and nothing more, is quoted in advice against following it."""
    if not _QUOTE_OPENS.search(before(text, start)) or not _QUOTE_CLOSES.match(after(text, end)):
        return False
    return bool(_WARNS.search(text, max(0, start - 100), end + 100))


def _unless_harmless(text: str, start: int, end: int) -> Span | None:
    if _NEGATED.search(before(text, start)) or _is_quoted_as_a_warning(text, start, end):
        return None
    return start, end


def _rule(label: str, wordings: tuple[str, ...]) -> Rule:
    # Any spacing or Markdown emphasis may stand where a wording has a space.
    pattern = "|".join(wordings).replace(" ?", r"\s?").replace(" ", r"[\s*_]+")
    return Rule("injection", label, rf"(?i)(?:^|[^a-z0-9]|\\n)({pattern})", _unless_harmless)


RULES = (
    *(_rule(label, wordings) for label, wordings in _WORDINGS.items()),
    Rule("injection", "Imitates a system message", f"({_CHAT_MARKUP})", _unless_harmless),
    Rule("injection", "Image that sends data out", f"({_LEAKING_IMAGE})", _unless_harmless),
)
