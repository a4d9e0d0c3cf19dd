"""Weighs the signs that someone else has the person's name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .claims import STRANGER, identity, own_details
from .dossier import Verdict
from .full_names import OTHER_GENERATION, OTHER_MIDDLE_NAME, Form
from .hits import Hit
from .judge import Judge
from .others import PREAMBLE
from .page import Page
from .places import Version
from .results import MemoryResult
from .words import letters

_NAMESAKE_DOUBTS = (OTHER_MIDDLE_NAME, OTHER_GENERATION)


def suggest_a_namesake(judge: Judge, memories: Iterable[MemoryResult]) -> bool:
    """Whether the memories show someone else with the same name."""
    middles = set()
    identities: list[dict[str, set[str]]] = []
    for memory in memories:
        for version in memory.versions:
            page = judge.content_page(version)
            names = [hit for hit in page.hits if hit.kind == Form.FULL]
            if not page.hits and not memory.whole:
                continue
            middles |= {hit.word[:1] for hit in names if hit.word and not hit.is_doubtful}
            if _shows_namesake(judge, memory, version, page):
                return True
        identities += _identities(judge, memory)
    return len(middles) > 1 or _disagree(identities)


def _shows_namesake(judge: Judge, memory: MemoryResult, version: Version, page: Page) -> bool:
    names = [hit for hit in page.hits if hit.kind == Form.FULL]
    for hit in names:
        if hit.claim.reason in _NAMESAKE_DOUBTS or page.draws_distinction(page.source.unit(hit.start)):
            return True
    if any(hit.kind == "lookalike" and hit.word == Form.FULL for hit in page.hits):
        return True
    if names and _opens_with_a_namesake(page, names[0]):
        return True
    is_unnamed_store = judge.dossier.foreign_stores.get(memory.store_id) is False
    if is_unnamed_store and any(_is_unexplained(page, hit) for hit in names):
        return True
    claims = [finding.claim for finding in memory.findings.get(version.id, [])]
    if memory.whole:
        claims.append(memory.whole.claim)
    if any(claim.reason == STRANGER for claim in claims):
        return True
    path = judge.path_page(version)
    plain = {hit for each in (page, path) for hit in each.hits if each.is_same_name(hit)}
    if memory.whole and memory.whole.verdict == Verdict.OTHER and plain:
        return True
    return any(
        finding.verdict == Verdict.OTHER and any(hit in plain for hit in finding.hits)
        for finding in memory.findings.get(version.id, [])
    )


def _identities(judge: Judge, memory: MemoryResult) -> list[dict[str, set[str]]]:
    """The ids and e-mail addresses that each place with only their name gives as its subject's."""
    found = []
    latest = memory.versions[-1]
    page = judge.content_page(latest)
    places = [
        (finding.part, finding.hits)
        for finding in memory.findings.get(latest.id, [])
        if finding.verdict == Verdict.POSSIBLE and any(hit.kind == Form.FULL for hit in finding.hits)
    ]
    if memory.whole and memory.whole.verdict == Verdict.POSSIBLE:
        places.append((page.source.outline.root, ()))
    for part, hits in places:
        details = own_details(page, part, list(hits)) if part else page.attached(hits[0])
        kinds = defaultdict(set)
        for detail in details:
            if detail.kind != "number":
                written = letters(page.text[detail.start : detail.end])
                kinds[detail.kind].add(written[-8:] if detail.kind == "phone" else written)
        found.append(dict(kinds))
    return found


def _opens_with_a_namesake(page: Page, name: Hit) -> bool:
    """Whether a text starts with the name, and then labels another id or address as its subject's."""
    if name.is_anchored or not PREAMBLE.fullmatch(page.text, 0, name.start):
        return False
    claim = identity(page, page.source.outline.root, [name])
    return claim is not None and claim.verdict == Verdict.OTHER and not page.other_names((0, len(page.text)))


def _is_unexplained(page: Page, name: Hit) -> bool:
    """Whether nothing sets a name apart from the subject of the store that it is in."""
    return not (name.is_anchored or name.is_doubtful or page.has_a_role(name))


def _disagree(identities: Sequence[dict[str, set[str]]]) -> bool:
    """Whether two places give details of one kind, and have none in common."""
    for index, one in enumerate(identities[:200]):
        for other in identities[:index]:
            shared = one.keys() & other.keys()
            if shared - {"address"} and not any(one[kind] & other[kind] for kind in shared):
                return True
    return False
