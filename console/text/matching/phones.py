"""Phone, card and identity numbers, in any grouping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import phonenumbers
from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, NumberParseException, PhoneNumber, PhoneNumberFormat

from .addresses import IPV4
from .escapes import Span
from .folding import fold, letters_of
from .reading import Reading
from .rule import Rule, SpelledRule
from .words import is_grouping, shape_of

MIN_DIGITS = 7
_MAX_DIGITS = 19
_NUMBER = re.compile(r"(\(?\+?[ (]*[0-9][0-9\s()./-]*?)(?:,? ?(?:ext\.?|x) ?[0-9]{1,6})?")
_DATE = re.compile(r"[0-9]{4}([./-])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([./-])[0-9]{1,2}\2[0-9]{4}")
_PREFIX_AREA = re.compile(r"[0-9 \t()./+-]*\Z")
_PREFIX_START = re.compile(r"(?<![0-9+])\+(?=[ (]?[0-9])|(?<![0-9])(?<![0-9][./:-])[0-9]")
# The number of a list item, or a figure in the column before, is no prefix.
_SET_APART = re.compile(r"[^0-9]{4}|\A[0-9]{1,2}(?:[.)] | - |\t)")
_PREFIX_LENGTH = 16
_EXIT_CODE = re.compile(r"\A(?:0011|011|00)")
# Where a number dialled at home is not simply the national number, with or without a zero before it.
_HOME_FORMS = {
    "AR": re.compile("0[0-9]{2,4}15[0-9]{6,8}"),
    "BY": re.compile("80[0-9]{9}"),
    "HU": re.compile("06[0-9]{8,9}"),
    "RU": re.compile("8[0-9]{10}"),
}
_COUNTRIES = {str(code) for code in COUNTRY_CODE_TO_REGION_CODE}


@dataclass(frozen=True, repr=False)
class Number(SpelledRule):
    """`letters` is the national number. A match takes in the prefixes written before it."""

    countries: frozenset[str]
    # What is dialled before the national number at home, such as 0.
    trunks: frozenset[str]
    is_country_known: bool
    # The offsets, counted from the end, at which the term itself is grouped.
    joints: frozenset[int]
    whole: bool

    def confirm(self, reading: Reading, start: int, end: int) -> Span | None:
        text = reading.text
        if self.whole and text[end : end + 1].isdecimal():
            return None
        first = self._first_position(text, start)
        if first is None or not self._is_grouped(reading, start, end):
            return None
        has_unopened_bracket = text.count(")", first, end) > text.count("(", first, end)
        if has_unopened_bracket and text[first - 1 : first] == "(":
            first -= 1
        return first, end

    def _is_grouped(self, reading: Reading, start: int, end: int) -> bool:
        if reading.has_blank_line(start, end):
            return False
        may_regroup = not _is_ip_address(reading.text[start : min(end, start + 16)])
        return all(
            len(self.letters) - offset in self.joints or (may_regroup and is_grouping(gap))
            for offset, gap in reading.gaps(start, end)
        )

    def _first_position(self, text: str, start: int) -> int | None:
        """Where the match begins once its prefix is included, or None if this is another number."""
        for position in _prefix_starts(text, start):
            prefix = text[position:start]
            if self._accepts(prefix):
                return position
            if self._is_abroad(prefix) and not text[position - 1 : position].isalnum():
                return None
        if self.whole and (text[start - 1 : start].isdecimal() or "" not in self.trunks):
            return None
        return start

    def _accepts(self, prefix: str) -> bool:
        digits = letters_of(prefix)
        if digits in self.trunks:
            return bool(digits)
        dialled = _EXIT_CODE.sub("", digits)
        # Unless something marks it as a country code, it may as well be the last column of a table.
        is_marked = prefix[0] == "+" or dialled != digits
        countries = {dialled.removesuffix(trunk) for trunk in self.trunks} | {dialled}
        return any(is_marked or self._is_evident(country, prefix) for country in countries & self.countries)

    def _is_evident(self, country: str, prefix: str) -> bool:
        """Whether digits with no + or 00 before them are still clearly a country code."""
        if self.is_country_known:
            return True
        is_joined = prefix.isdecimal() or country == "1"
        return is_joined and parse_valid(f"+{country}{self.letters}") is not None

    def _is_abroad(self, prefix: str) -> bool:
        """Whether the prefix is another country's code, which makes it another number."""
        code = letters_of(prefix)
        return (
            self.is_country_known
            and prefix[0] == "+"
            and not _COUNTRIES.isdisjoint({code, code.removesuffix("0")})
        )


def _is_ip_address(text: str) -> bool:
    return bool(IPV4.fullmatch(text)) and all(int(part) < 256 for part in text.split("."))


def _prefix_starts(text: str, start: int) -> Iterator[int]:
    """Where a dialling prefix that ends at `start` could begin, the longest first."""
    area = _PREFIX_AREA.search(text, max(start - _PREFIX_LENGTH, 0), start)
    if area is None:
        return
    for found in _PREFIX_START.finditer(text, area.start(), start):
        if not _SET_APART.search(text[found.start() : start]):
            yield found.start()


def parse_number(number: str, region: str | None = None) -> PhoneNumber | None:
    try:
        return phonenumbers.parse(number, region)
    except NumberParseException:
        return None


def parse_valid(number: str, region: str | None = None) -> PhoneNumber | None:
    parsed = parse_number(number, region)
    if parsed and phonenumbers.is_valid_number(parsed):
        return parsed
    return None


def _international(phone: PhoneNumber, joints: frozenset[int], whole: bool) -> list[Rule]:
    code = phone.country_code or 0
    national = phonenumbers.national_significant_number(phone)
    at_home = letters_of(phonenumbers.format_number(phone, PhoneNumberFormat.NATIONAL))
    region = phonenumbers.region_code_for_country_code(code)
    trunks = {phonenumbers.ndd_prefix_for_region(region, strip_non_digits=True) or ""}
    spellings = [national]
    if at_home.endswith(national):
        trunks.add(at_home.removesuffix(national))
    else:  # Argentina, for one, dials other digits at home than from abroad.
        spellings.append(at_home)
    # A very short number means something only with its country code.
    prefixes: frozenset[str] = frozenset()
    if len(national) >= MIN_DIGITS - 1:
        prefixes = frozenset({"", *trunks})
    countries = frozenset({str(code)})
    return [
        Number(digits, countries, prefixes, is_country_known=True, joints=joints, whole=whole)
        for digits in spellings
    ]


def _national(digits: str, joints: frozenset[int], whole: bool) -> Rule:
    national = digits
    trunks = {""}
    if re.match("0[1-9]", digits) and MIN_DIGITS < len(digits) <= 13:
        national = digits[1:]
        trunks = {"0"}
        # A short number without its zero is as likely to be some other number.
        if len(digits) > 9:
            trunks.add("")
    elif len(digits) == 10:
        trunks.add("0")
    possible = _countries_with(len(national)) | _countries_with(len(digits))
    return Number(national, possible, frozenset(trunks), is_country_known=False, joints=joints, whole=whole)


@cache
def _countries_with(length: int) -> frozenset[str]:
    """Where a national number can be this long. Nowhere is it as long as a card number."""
    return frozenset(
        code
        for code in _COUNTRIES
        if length <= 13 and phonenumbers.is_possible_number(PhoneNumber(int(code), 10 ** (length - 1)))
    )


def _implied_phones(digits: str) -> list[PhoneNumber]:
    """The phones that `0044 20…`, `1-202…` or Russia's `8 916…` may stand for."""
    found = [parse_valid(digits, region) for region, form in _HOME_FORMS.items() if form.fullmatch(digits)]
    if 11 <= len(digits) <= 17:
        found.append(parse_valid("+" + _EXIT_CODE.sub("", digits)))
    return [phone for phone in found if phone]


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def number_rules(term: str, whole: bool) -> list[Rule]:
    """The rules for a term that is a long number, or none."""
    if len(term) > 64:
        return []
    found = _NUMBER.fullmatch(fold(term))
    if not found or is_date(found[1]) or all(map(_is_ip_address, found[1].split())):
        return []
    shape = shape_of(found[1])
    digits = shape.letters
    joints = frozenset(len(shape.letters) - offset for offset in shape.gaps)
    if shape.has_blank_line or not MIN_DIGITS <= len(digits) <= _MAX_DIGITS:
        return []
    if "+" not in shape.lead:
        phones = _implied_phones(digits)
    elif parsed := parse_number(f"+{digits}"):
        phones = [parsed]
    else:
        phones = []
    rules = [rule for phone in phones for rule in _international(phone, joints, whole)]
    return [*rules, _national(digits, joints, whole)]
