"""E-mail and IP addresses."""

import ipaddress
import re

from .rules import EDGE, Rule, Span, after, before

# Scripts written without spaces are left out, or an address would swallow the sentence around it.
_LETTER = r"A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u052f\u1e00-\u1eff"
_LOCAL_BACKWARDS = re.compile(rf"(?:[{_LETTER}_+%-]|[.'](?=[{_LETTER}_])){{1,64}}")
_DOMAIN = re.compile(
    rf"(?:[{_LETTER}-]{{1,63}}\.){{1,8}}(?:xn--[a-z0-9]{{2,20}}|[A-Za-z\u0430-\u044f]{{2,24}})"
)
_FILE_ENDING = re.compile(r"\.(?:md|txt|json|ya?ml|csv|html|pdf|eml|vcf|log)\Z")
_NOT_A_DOMAIN = re.compile(
    r"\d[x.][\d.]*\w+\Z|\d+\.\d|.*\.(?:png|jpe?g|gif|svg|webp|[jt]s|service|socket|tgz)\Z"
)
_LOGIN = re.compile(r"(?:://(?:[^\s/]*:)?|\b(?:ssh|scp|sftp)(?: -\w(?: \S+)?)* )\Z")
_REMOTE_PATH = re.compile(r":[~/]|:[\w.-]+/|\(\)")

_VERSION_WORD = re.compile(
    r"(?:(?<![a-z])(?:v|ver|versions?|release[ds]?|build|firmware|section|chapter|clause|oid|rev|patch|sdk"
    r"|driver|kernel)(?: is)?\W{0,4}|§ ?|[=>~]=|(?-i:[A-Z][a-z]+/))\Z",
    re.IGNORECASE,
)
_UPGRADE = re.compile(
    r"(?i)\b(?:up(?:grad|dat)|downgrad|bump|patch|roll|install|pinn|version)[a-z]*(?: \S+){0,4} \Z"
)
_NETWORK_WORD = re.compile(
    r"(?i)(?<![a-z])(?:ip|dns|host|addr|server|resolver|ping|firewall|record|allow|block)|://"
)
_IPV4_CONTINUES = re.compile(r"[A-Za-z0-9]|\.\d|-[A-Za-z]")
_IPV6 = re.compile(r"[0-9A-Fa-f:]{3,39}(?:(?:\.\d{1,3}){3})?(?![A-Za-z0-9])")


def _email(text: str, at: int, end: int) -> Span | None:
    domain = _DOMAIN.match(text, end)
    local = _LOCAL_BACKWARDS.match(text[max(0, at - 64) : at][::-1])
    if not domain or not local:
        return None
    name = local[0][::-1].lstrip("_+%-")
    if text.endswith("\\", 0, at - len(name)) and name.startswith(("n", "r", "t")):
        name = name[1:]
    start = at - len(name)
    host = _without_file_ending(domain[0], in_path=text.endswith("/", 0, start))
    if name in ("", "git") or "." not in host or _NOT_A_DOMAIN.match(host):
        return None
    if _LOGIN.search(before(text, start)) or _REMOTE_PATH.match(after(text, domain.end())):
        return None
    return start, end + len(host)


def _without_file_ending(host: str, *, in_path: bool) -> str:
    """`/people/ana@example.org.md` names a file, but `.md` alone is also Moldova's domain."""
    if host.endswith(".md") and host.count(".") == 1 and not in_path:
        return host
    return _FILE_ENDING.sub("", host)


def _ipv4(text: str, start: int, end: int) -> Span | None:
    leading = before(text, start)
    if _IPV4_CONTINUES.match(text, end) or re.fullmatch(r"\d\.", leading[-2:]):
        return None
    try:
        address = ipaddress.IPv4Address(text[start:end])
    except ValueError:
        return None
    octets = address.packed
    names_no_machine = octets[0] in (0, 127) or octets[0] >= 224 or octets[3] == 0
    if names_no_machine or _VERSION_WORD.search(leading):
        return None
    has_small_parts = max(octets) < 20 and octets[0] != 10
    follows_an_upgrade = octets[0] < 30 and _UPGRADE.search(leading)
    if (has_small_parts or follows_an_upgrade) and not _NETWORK_WORD.search(leading):
        return None
    return start, end


def _ipv6(text: str, start: int, _end: int) -> Span | None:
    match = _IPV6.match(text, start)
    if not match or re.search(r"(?i)\b[0-9a-f]{1,4}:\Z", before(text, start)):
        return None
    value = match[0] if match[0].endswith("::") else match[0].removesuffix(":")
    try:
        address = ipaddress.IPv6Address(value)
    except ValueError:
        return None
    if address.is_reserved or address.is_multicast or value.endswith("::"):
        return None
    return start, start + len(value)


RULES = (
    Rule("email", "E-mail address", r"[^\s@](@)[A-Za-z0-9?-]+\.[A-Za-z0-9?]", _email),
    Rule("ip", "IPv6 address", rf"{EDGE}([23fF][0-9A-Fa-f]{{3}}):[0-9A-Fa-f]{{0,4}}:[0-9A-Fa-f:]", _ipv6),
    Rule("ip", "IPv4 address", rf"{EDGE}(\d{{1,3}}(?:\.\d{{1,3}}){{3}})", _ipv4),
)
