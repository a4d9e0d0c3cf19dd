"""One text as it reads for one person: its matches, and what in it is theirs or another's."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from console.text.structure import Span

from . import words
from .details import Detail, is_role_mailbox
from .full_names import Form, Mention
from .hits import NAME_FORMS, Hit
from .labels import names_third_party
from .profile import Profile
from .source import Remembering, Source
from .words import letters

_DISTINCTION = re.compile(
    r"not (?:to be )?confuse|n[o']t the same|namesake|same name|no relation|(?:another|different|other) "
    r"(?:customer|person)|verwechs|namensvetter|namensgleich|nicht (?:identisch|der ?selbe|die ?selbe)",
    re.IGNORECASE,
)
_LONGEST_DISTINCTION = 40
_STRETCH = 200
_START = attrgetter("start")
_END = attrgetter("end")
_LINKING_WORDS = words.EMAIL_WORDS | words.PHONE_WORDS | words.ID_WORDS | words.SUBJECTS | words.ADDRESS_WORDS


class Page(Remembering):
    def __init__(self, profile: Profile, source: Source) -> None:
        super().__init__()
        self.profile = profile
        self.source = source
        self.text = source.text
        # Other people with the family name, in order, for each of the person's names that has any.
        self.kin: tuple[list[Mention], ...] = ()
        self.hits: list[Hit] = []
        self._starts: Sequence[int] = ()
        # For each match, the furthest that it or an earlier one reaches.
        self._reaches: Sequence[int] = ()
        # Names that may be theirs. They are no matches until the officer says so.
        self.guesses: Sequence[Hit] = ()
        # For an access document, the words that other texts write as names.
        self.name_words: frozenset[str] = frozenset()

    def set_hits(self, hits: list[Hit]) -> None:
        """They are in the order of their starts."""
        self.hits = hits
        self._starts = [hit.start for hit in hits]
        self._reaches = list(accumulate(map(_END, hits), max))

    def within(self, span: Span) -> list[Hit]:
        return self.hits[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]

    def overlapping(self, start: int, end: int, near: int | None = None) -> list[Hit]:
        """The matches that share a character with a span, and begin near its start or near `near`."""
        first = bisect_right(self._reaches, start)
        if first == len(self._starts) or self._starts[first] >= end:
            return []
        near = start if near is None else near
        first = max(first, bisect_left(self._starts, near - 300))
        last = bisect_left(self._starts, min(end, near + 100))
        return [hit for hit in self.hits[first:last] if start < hit.end] if first < last else []

    @cached_property
    def between_hits(self) -> Remembering:
        """For what depends only on where the matches stand, which most surveys agree on."""
        return self.source.remember(("between", *(hit.span for hit in self.hits)), Remembering)

    def without_hits(self, span: Span, gap: str = " ") -> str:
        pieces = []
        position = span[0]
        for hit in self.within(span):
            pieces.append(self.text[position : hit.start])
            if hit.end > position:
                position = hit.end
        return gap.join([*pieces, self.text[position : span[1]]])

    def is_same_name(self, hit: Hit) -> bool:
        """Whether a match is their whole name and no more, in either order."""
        if hit.kind != Form.FULL:
            return False
        written = letters(self.text[hit.start : hit.end])
        return not hit.is_doubtful or any(
            written == name.family + name.given for _, name in self.profile.names
        )

    def has_a_role(self, hit: Hit) -> bool:
        """As in `referred by`, which sets the name apart from the place's own subject."""
        field = self.source.field_at(hit.start)
        return names_third_party(self.source.lead_in(hit.start) + " " + (field.key if field else ""))

    def draws_distinction(self, span: Span) -> bool:
        """As in `not to be confused with`."""
        # The mentions in a long line ask about nearly the same words, and most stretches have none of these.
        stretches = range(span[0] - span[0] % _STRETCH, span[1], _STRETCH)
        is_likely = any(map(self._has_distinction, stretches))
        return is_likely and _DISTINCTION.search(self.text, *span) is not None

    def _has_distinction(self, start: int) -> bool:
        end = start + _STRETCH + _LONGEST_DISTINCTION
        return self.source.remember(
            ("distinction", start), lambda: _DISTINCTION.search(self.text, start, end) is not None
        )

    def details(self, span: Span) -> list[Detail]:
        """Anybody's details, where a number that is shaped like the person's id is an id."""
        return self.source.found_in(span, self.profile.similar_ids.pattern, self._details)

    def _details(self, start: int, end: int) -> list[Detail]:
        found = self.source.details((start, end))
        similar = self.profile.similar_ids.finditer(self.text, start, end)
        ids = [Detail(*match.span(), "id") for match in similar]
        if not ids:
            return found
        starts = {detail.start for detail in ids}
        return sorted([*ids, *(detail for detail in found if detail.start not in starts)])

    def attached(self, hit: Hit) -> list[Detail]:
        """The details that directly follow a name, as in `Ann Lee (C-1, ann@example.org)`."""
        found: list[Detail] = []
        position = hit.end
        start, end = self.source.line(hit.start)
        # As in a signature, a name on a line of its own goes with the next.
        fills_line = start == hit.start and end - hit.end in (1, 2)
        is_alone = fills_line and end < len(self.text)
        if is_alone:
            end = self.source.line(end)[1]
        for detail in self.details((start, end)):
            if detail.start < position:
                continue
            gap = self.text[position : detail.start]
            if is_alone:
                gap = gap.strip()
            is_bracketed = bool(re.search(r"[(<\[][^)>\]]*\Z", self.text[hit.end : detail.start]))
            gap_words = set(words.words(gap)) - {"s"}
            if len(gap) > 30 or not gap_words <= _LINKING_WORDS or re.search(r'["|\n]|\A[)>]?\. ', gap):
                break
            written = self.text[detail.start : detail.end]
            is_listed = detail.kind == "email" and not (is_bracketed or gap_words or is_alone)
            if is_listed and not self.is_ours(detail) and not self._has_their_name(written):
                break
            if any(earlier.kind == detail.kind for earlier in found) and not is_bracketed:
                break
            found.append(detail)
            position = detail.end
        return found

    def _has_their_name(self, email: str) -> bool:
        mailbox = letters(email.partition("@")[0])
        return any(
            word in mailbox
            for _, name in self.profile.names
            for word in [*name.families.letters, *name.givens.letters]
        )

    def is_ours(self, detail: Detail) -> bool:
        if letters(self.text[detail.start : detail.end]) in self.profile.known:
            return True
        hits = self.overlapping(detail.start, detail.end)
        return any(hit.kind not in NAME_FORMS and hit.kind != "lookalike" for hit in hits)

    def is_foreign(self, detail: Detail) -> bool:
        """Whether it is an id or an e-mail address that can be compared with theirs, and differs."""
        is_identifier = detail.kind in ("id", "email")
        return (
            is_identifier
            and self.is_comparable(self.text[detail.start : detail.end])
            and not self.is_ours(detail)
        )

    def is_comparable(self, identifier: str) -> bool:
        """Whether an id or an e-mail address of the same kind is known of them."""
        if "@" in identifier:
            return "email" in self.profile.kinds and not is_role_mailbox(identifier)
        if identifier.isdecimal():
            return self.profile.has_numeric_id
        return self.profile.similar_ids.fullmatch(identifier) is not None

    def is_unfamiliar(self, detail: Detail) -> bool:
        """Whether it is a phone number or an address other than those known. People have several."""
        return detail.kind in self.profile.kinds & {"phone", "address"} and not self.is_ours(detail)

    def is_product(self, detail: Detail) -> bool:
        if detail.kind != "number":
            return False
        field = self.source.field_at(detail.start)
        labels = [
            *re.findall("^[a-z]+", letters(self.text[detail.start : detail.end])),
            *words.words(self.source.lead_in(detail.start))[-1:],
            *words.words(field.key if field and field.start == detail.start else ""),
        ]
        return not words.PRODUCTS.isdisjoint(labels)

    def other_names(self, span: Span) -> list[Detail]:
        return list(self._other_names(span))

    def has_other_name(self, span: Span) -> bool:
        return any(self._other_names(span))

    def _other_names(self, span: Span) -> Iterator[Detail]:
        for find in (self.source.names, self.kin_within):
            yield from (name for name in find(span) if not self.overlapping(name.start, name.end))

    def kin_within(self, span: Span) -> list[Detail]:
        found: list[Detail] = []
        for kin in self.kin:
            near = kin[bisect_right(kin, span[0], key=_END) : bisect_left(kin, span[1], key=_START)]
            found += (Detail(each.start, each.end, "name") for each in near)
        return found

    @cached_property
    def has_sure_match(self) -> bool:
        return any(hit.is_sure for hit in self.hits)
