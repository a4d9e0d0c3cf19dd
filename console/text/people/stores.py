"""Decides whose a store is, and whether it looks shared."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import words
from .claims import by_name, claim_for, identity
from .details import id_pattern, is_role_mailbox, looks_like_name
from .dossier import Claim, Verdict
from .headings import A_ROLE, THEIR_WORK, headed
from .hits import DIFFERENT, NAME_FORMS, UNIQUE, Hit
from .judge import Judge
from .others import crowd, introduced_name, is_about_another, subject_of
from .places import Store, Version
from .words import is_profile, label_kind, letters

SEVERAL_PEOPLE = 3
# A customer's store is always attached beside the same few others.
MANY_COMPANIONS = 8
_NAMED = "it is named after them"


class Ownership(NamedTuple):
    claim: Claim | None = None
    shared_because: str = ""
    # Whether nothing but the name speaks for it.
    is_by_name: bool = False


class StoreReader:
    """Reads a store's name and metadata. `known` is those of its versions that have been loaded."""

    def __init__(self, judge: Judge, store: Store, known: Sequence[Version]) -> None:
        self.judge = judge
        self.store = store
        self.known = known
        self.name = judge.page(store.name, label="store name")
        self.values = {key: judge.page(value, label=key) for key, value in store.metadata.items()}
        self.subjects = {key: page for key, page in self.values.items() if not _is_role(key)}

    def ownership(
        self, contents: Callable[[], Sequence[Version]], companions: Callable[[], int]
    ) -> Ownership:
        naming = self._naming()
        roles = [key for key, page in self.values.items() if _is_role(key) and page.hits]
        hinted = None if naming else self._hint()
        if not naming and (not hinted or (roles and hinted.is_extent)):
            return Ownership(shared_because=f"they are only its “{roles[0]}”" if roles else "")
        if listing := self._lists_several():
            return Ownership(shared_because=f"its “{listing}” lists other people too")
        foreign = self._foreign_kind()
        anchors = [(where, hit) for where, hit in naming if hit.kind in UNIQUE and hit.is_anchored]
        kinds = {hit.kind for _, hit in anchors}
        # Their e-mail address under another id may be a second account. Their phone alone is a household's.
        is_conflict = bool(foreign) and "id" not in kinds
        if is_conflict and "email" not in kinds and not self._has_their_profile():
            is_namesake = any(hit.kind in NAME_FORMS for _, hit in naming) or (
                hinted and not self.other_name()
            )
            if is_namesake and not anchors:
                return Ownership(Claim(Verdict.OTHER, f"it has {DIFFERENT[foreign]}"))
            return Ownership()
        if self.other_name() and kinds.isdisjoint({"id", "email"}):
            return Ownership()
        attached = companions()
        if attached >= MANY_COMPANIONS:
            return Ownership(shared_because=f"sessions attach it beside {attached} different stores")
        versions = contents()
        with_place, with_line = self._others(versions)
        if len(with_place | with_line) >= SEVERAL_PEOPLE:
            return Ownership(shared_because="it holds several other people's details")
        claim = self._claim(naming, anchors, hinted, versions)
        doubt = ""
        if is_conflict:
            doubt = f"it has {DIFFERENT[foreign]} too"
        elif with_place or self.other_name():
            doubt = "it holds another person's details too"
        else:
            doubt = self._naming_doubt(naming)
        if claim and claim.verdict == Verdict.SURE and doubt:
            claim = Claim(Verdict.POSSIBLE, f"{claim.reason}, but {doubt}")
        is_by_name = claim is not None and claim.reason.startswith(_NAMED)
        return Ownership(claim, is_by_name=is_by_name)

    def _lists_several(self) -> str:
        """The key of a metadata value that has their id beside other people's."""
        for key, page in self.values.items():
            details = page.details((0, len(page.text)))
            has_other = any(detail.kind == "id" and page.is_foreign(detail) for detail in details)
            if has_other and any(hit.kind == "id" for hit in page.hits):
                return key
        return ""

    def _naming(self) -> list[tuple[str, Hit]]:
        """The matches in its name and in metadata whose key gives the person no other role."""
        found = []
        loose = [(key, page) for key, page in self.values.items() if _is_loose_role(key)]
        for where, page in [("its name", self.name), *self.subjects.items(), *loose]:
            hits = headed(page, (0, len(page.text))).hits
            if by_name(hits):
                found += [(where, hit) for hit in hits]
        return found

    def _naming_doubt(self, naming: list[tuple[str, Hit]]) -> str:
        """Why it may only be their work, if neither a plain name or key nor a profile says otherwise."""
        doubt = headed(self.name, (0, len(self.store.name))).doubt
        unclear = {where for where, _ in naming if _is_loose_role(where)}
        if doubt in (A_ROLE, THEIR_WORK):
            unclear.add("its name")
        if not naming or any(where not in unclear for where, _ in naming):
            return ""
        hinted = self._hint()
        if hinted and hinted.verdict == Verdict.SURE:
            return ""
        return "they may only have a role in it"

    def _hint(self) -> Claim | None:
        """A profile at the top, or a description, that is about them."""
        for version in self.known:
            if is_profile(version.path) and version.path.count("/") == 1:
                page = self.judge.content_page(version)
                judged = claim_for(page, page.source.outline.root) if page.hits else None
                if judged and any(hit.kind in ("full", *UNIQUE) for hit in judged[1]):
                    return judged[0]
        page = self.judge.page(self.store.description, label="description")
        hits = [hit for hit in headed(page, (0, len(page.text))).hits if hit.kind in ("full", *UNIQUE)]
        return by_name(hits)

    def _has_their_profile(self) -> bool:
        pages = [self.judge.content_page(version) for version in self.known if is_profile(version.path)]
        claims = [identity(page, page.source.outline.root, page.hits) for page in pages if page.hits]
        has_email = any(hit.kind == "email" and hit.is_anchored for page in pages for hit in page.hits)
        is_theirs = any(claim and claim.verdict != Verdict.OTHER for claim in claims)
        return has_email and is_theirs and not self.other_name()

    def _foreign_kind(self) -> str:
        pages = [self.name, *self.subjects.values()]
        kinds = {
            detail.kind
            for page in pages
            for detail in page.details((0, len(page.text)))
            if page.is_foreign(detail)
        }
        return max(kinds, default="")

    def _claim(
        self,
        naming: list[tuple[str, Hit]],
        anchors: list[tuple[str, Hit]],
        hinted: Claim | None,
        versions: Sequence[Version],
    ) -> Claim | None:
        is_mere_contact = all(where != "its name" and hit.kind != "id" for where, hit in naming)
        has_own_name = not self.name.hits and not re.search("[0-9]", self.store.name)
        if anchors and is_mere_contact and has_own_name and not self._names_them(versions):
            return Claim(
                Verdict.POSSIBLE, f"“{anchors[0][0]}” holds their details, but nothing else in it does"
            )
        for where, _ in anchors:
            if where == "its name" or _is_subject(where):
                shown = where if where == "its name" else f"“{where}”"
                return Claim(Verdict.SURE, f"{shown} holds an identifier of theirs")
        if anchors:
            return Claim(Verdict.POSSIBLE, f"“{anchors[0][0]}” holds an identifier of theirs")
        named = by_name([hit for _, hit in naming]) or hinted
        evidence = self._evidence(versions)
        if named is None or named.verdict == Verdict.OTHER:
            return named
        if evidence and evidence.verdict == Verdict.OTHER:
            return evidence
        if not any(where == "its name" or _is_subject(where) for where, _ in naming):
            return Claim(Verdict.POSSIBLE, "its profile or its details describe them")
        if evidence and evidence.verdict == Verdict.SURE:
            return Claim(Verdict.SURE, "it has their name, and holds an identifier of theirs")
        if evidence:
            return Claim(Verdict.POSSIBLE, f"{_NAMED}, but {evidence.reason}")
        if named.verdict == Verdict.POSSIBLE:
            return Claim(Verdict.POSSIBLE, f"{_NAMED}, but {named.reason}")
        return Claim(Verdict.SURE, _NAMED)

    def _names_them(self, versions: Sequence[Version]) -> bool:
        pages = [*self.subjects.values(), *map(self.judge.content_page, versions)]
        return any(hit.kind in NAME_FORMS for page in pages for hit in page.hits)

    def _evidence(self, versions: Sequence[Version]) -> Claim | None:
        """What the identifiers in it say. A profile counts for more than any other memory."""
        if any(hit.is_anchored for page in self.values.values() for hit in page.hits):
            return Claim(Verdict.SURE, "")
        found = []
        for version in versions:
            page = self.judge.content_page(version)
            names = [hit for hit in page.hits if hit.kind in NAME_FORMS]
            claim = identity(page, page.source.outline.root, names)
            if claim:
                found.append((is_profile(version.path), claim))
        claims = [claim for in_profile, claim in found if in_profile] or [claim for _, claim in found]
        verdicts = {claim.verdict for claim in claims}
        if {Verdict.SURE, Verdict.OTHER} <= verdicts:
            return Claim(Verdict.POSSIBLE, "it holds both their identifiers and others")
        return next(
            (claim for claim in claims if claim.verdict != Verdict.POSSIBLE), next(iter(claims), None)
        )

    def _others(self, versions: Sequence[Version]) -> tuple[set[str], set[str]]:
        with_place: set[str] = set()
        with_line: set[str] = set()
        for version in {version.memory_id: version for version in versions if version.content}.values():
            page = self.judge.content_page(version)
            root = page.source.outline.root
            other = subject_of(page, root)
            if other and other.name and not page.kin and not _is_role(version.path):
                with_place.add(letters(other.name))
            elif not other or other.name:
                places, lines = crowd(page, root, SEVERAL_PEOPLE)
                with_place |= places
                with_line |= lines
                if not places and is_about_another(self.judge.path_page(version), version.path):
                    with_line.add(version.path)
            if len(with_place | with_line) >= SEVERAL_PEOPLE:
                break
        return with_place, with_line

    def other_name(self) -> str:
        """The name of the other person whom the store is about, if its details or its profile give one."""
        for key, page in [("", self.name), *self.subjects.items()]:
            if key and label_kind(key) != "name":
                continue
            for name in page.other_names((0, len(page.text))):
                return page.text[name.start : name.end]
            value = page.text.partition(": ")[2] if label_kind(page.text.partition(":")[0]) == "name" else ""
            value = page.text if key else value
            if looks_like_name(value) and not page.hits:
                return value
        for version in self.known:
            if is_profile(version.path) and version.path.count("/") == 1:
                page = self.judge.content_page(version)
                other = subject_of(page, page.source.outline.root)
                if other and other.name:
                    return other.name
                if introduced := introduced_name(page):
                    return introduced
        return ""

    def is_anothers(self, own_names: Sequence[str]) -> bool:
        """Whether it is some other customer's. `own_names` are those of the person's stores."""
        if self.other_name() or self._foreign_kind():
            return True
        for key, page in self.subjects.items():
            if label_kind(key) in UNIQUE and not page.hits and page.text and not is_role_mailbox(page.text):
                return True
        return any(id_pattern(name) and id_pattern(name) == id_pattern(self.store.name) for name in own_names)


def _is_role(key: str) -> bool:
    found = words.words(key)
    return not words.ROLES.isdisjoint(found) or not words.THIRD_PARTIES.isdisjoint(found)


def _is_loose_role(key: str) -> bool:
    """As `contact_id`, `lead_email` and `support_customer` are. A bare `contact` is a plain role."""
    found = set(words.words(key))
    rest = found - words.LOOSE_ROLES
    telling = words.ID_WORDS | words.SUBJECTS - {"name", "person", "user"}
    if "lead" in found:
        telling |= words.EMAIL_WORDS
    return rest != found and "agent" not in found and bool(rest) and rest <= telling


def _is_subject(key: str) -> bool:
    telling = words.SUBJECTS | words.ID_WORDS | {"subject", "tenant"}
    return bool(label_kind(key)) or not telling.isdisjoint(words.words(key))
