"""Decides whether a whole memory is the person's, by its paths and by any of its versions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from . import words
from .bystanders import another_customer
from .claims import claim_for, crowding, identity, weigh
from .dossier import Claim, MemoryClaim, Verdict
from .full_names import Form
from .headings import NOBODY, THEIR_WORK, Subject, headed
from .hits import BY_NAME, UNIQUE, Hit
from .labels import names_third_party
from .others import subject_of
from .page import Page
from .places import Version

_ReadPage = Callable[[Version], Page]

_SEGMENT = re.compile(r"[^/]+")
_STRONGEST_FIRST = [Verdict.SURE, Verdict.POSSIBLE, Verdict.OTHER]


def path_hits(page: Page) -> list[Hit]:
    """The matches by which a path is surely named after the person."""
    subject = _path_subject(page)
    return [] if subject.doubt else subject.hits


def _path_subject(page: Page) -> Subject:
    return page.remember("path subject", lambda: _read_path(page)) if page.hits else NOBODY


def _read_path(page: Page) -> Subject:
    doubtful = NOBODY
    for segment in reversed(list(_SEGMENT.finditer(page.text))):
        subject = headed(page, segment.span())
        rest = segment[0]
        for hit in subject.hits:
            rest = rest.replace(page.text[hit.start : hit.end], "")
        names_another = not words.PLAIN_GIVEN_NAMES.isdisjoint(words.words(rest))
        is_pair = not {"and", "und", "vs"}.isdisjoint(words.words(rest))
        if subject.hits and not names_another and not is_pair:
            doubt = subject.doubt or _doubt_below(page, segment.end())
            if not doubt:
                return subject
            doubtful = Subject(subject.hits, doubt)
        if any(page.is_foreign(detail) for detail in page.details(segment.span())):
            break
    return doubtful


def _doubt_below(page: Page, position: int) -> str:
    """A colleague's folder holds their customers, as in `/ann-lee/clients/tom-baker.md`."""
    below = page.text[position:]
    if page.within((position, len(page.text))) or names_third_party(below):
        return ""
    folders = words.words(below.rpartition("/")[0])
    names = words.PLAIN_GIVEN_NAMES
    if words.WORK_TOPICS.isdisjoint(folders) and names.isdisjoint(words.words(below)):
        return ""
    return THEIR_WORK


def _doubtful_path(page: Page) -> tuple[Claim, list[Hit]] | None:
    subject = _path_subject(page)
    if not any(hit.is_sure or hit.kind == Form.FULL for hit in subject.hits):
        return None
    if any(hit.claim.verdict == Verdict.OTHER for hit in subject.hits):
        return None
    return Claim(Verdict.POSSIBLE, subject.doubt, "extent", page.text, is_extent=True), subject.hits


def claim_memory(
    versions: Sequence[Version], content: _ReadPage, path: _ReadPage
) -> tuple[MemoryClaim, list[Hit]] | None:
    """Also gives the matches that name its subject. Versions are in order, oldest first."""
    written = [version for version in versions if version.content] or list(versions)
    judged = {version.id: _claim_version(content(version), path(version)) for version in written}
    claims = [each for each in judged.values() if each]
    if not claims:
        return None
    latest = written[-1]
    claim, hits = min(reversed(claims), key=_strength)
    is_another = any(each[0].verdict == Verdict.OTHER for each in claims)
    if is_another and not _is_identified(claim):
        claim, hits = next(each for each in claims if each[0].verdict == Verdict.OTHER)
    theirs = [
        version for version in written if (each := judged[version.id]) and each[0].verdict != Verdict.OTHER
    ]
    only = None
    if claim.verdict != Verdict.OTHER and latest not in theirs:
        if not _carries_on(theirs[-1], latest, content(latest), path(theirs[-1])):
            only = [version.id for version in theirs]
    elif claim.verdict != Verdict.OTHER:
        # A file that is written over for each caller was other people's before.
        others = {
            version.id for version in written if version not in theirs and _is_anothers(content(version))
        }
        if others:
            only = [version.id for version in versions if version.id not in others]
    if only is None or latest.id in only:
        claim = _unless_shared(claim, content(latest))
    if claim.is_extent:
        claim = replace(claim, question=content(latest).profile.key("extent", latest.memory_id))
    paths = {version.path for version in versions if path_hits(path(version))}
    if only is None:
        paths.add(latest.path)
    return MemoryClaim(claim, latest.store_id, sorted(paths), only), hits


def _unless_shared(claim: Claim, page: Page) -> Claim:
    """Knowing who is meant does not settle what else the memory holds."""
    if claim.is_extent or not claim.decision(page.profile.answers, ""):
        return claim
    doubt = crowding(page, page.source.outline.root) or another_customer(page, (0, len(page.text)))
    return Claim(Verdict.POSSIBLE, doubt, "extent", page.source.path, is_extent=True) if doubt else claim


def _is_identified(claim: Claim) -> bool:
    return claim.verdict == Verdict.SURE and claim.reason != BY_NAME


def _strength(judged: tuple[Claim, list[Hit]]) -> tuple[int, bool]:
    return _STRONGEST_FIRST.index(judged[0].verdict), not _is_identified(judged[0])


def _is_anothers(page: Page) -> bool:
    other = subject_of(page, page.source.outline.root)
    return other is not None


def _claim_version(content: Page, path: Page) -> tuple[Claim, list[Hit]] | None:
    by_path = path_hits(path)
    if not by_path and not content.hits:
        return _doubtful_path(path)
    root = content.source.outline.root
    by_content = claim_for(content, root)
    if not by_path:
        is_anothers_path = any(path.is_foreign(detail) for detail in path.details((0, len(path.text))))
        if by_content and is_anothers_path and not any(hit.is_anchored for hit in content.hits):
            return Claim(Verdict.OTHER, "its path has a different id or e-mail address"), by_content[1]
        return by_content or _doubtful_path(path)
    if any(hit.kind in UNIQUE and hit.is_sure for hit in by_path):
        return Claim(Verdict.SURE, "its path holds an identifier of theirs"), by_path
    if by_content and not by_content[0].is_extent:
        is_partial = all(hit.kind != Form.FULL for hit in by_content[1])
        # The full name in the path settles a title such as `Mr Lee`.
        if not (is_partial and by_path[0].is_sure and by_content[0].verdict == Verdict.POSSIBLE):
            return by_content
    other = subject_of(content, root)
    if other and other.name:
        return None
    # `/people/tobias.md` is theirs if it opens with their full name.
    opening = [hit for hit in content.hits[:1] if hit.kind == Form.FULL and hit.start < 40]
    evidence = identity(content, root, opening)
    if evidence is None and any(path.is_foreign(detail) for detail in path.details((0, len(path.text)))):
        evidence = Claim(Verdict.OTHER, "it has a different id")
    claim = weigh([*by_path, *opening], evidence)
    return (claim, [*by_path, *opening]) if claim else None


def has_moved_on(page: Page) -> bool:
    """Whether a memory's text is now about other people."""
    return bool(crowding(page, page.source.outline.root)) or _is_anothers(page)


def _carries_on(theirs: Version, latest: Version, page: Page, old_path: Page) -> bool:
    """Whether the latest version, which does not name them, is still the memory that was theirs."""
    if has_moved_on(page):
        return False
    if path_hits(old_path):
        return True
    old = set(map(str.strip, theirs.content.splitlines()))
    new = [line.strip() for line in latest.content.splitlines() if words.words(line)]
    return not page.hits and sum(line in old for line in new) * 2 > len(new)
