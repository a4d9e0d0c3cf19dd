"""What outlasts a person's case for its checks and follow-ups: ids and positions, never text or a hash.

Identifiers that are typed anew may not be the same person's. So whatever the memo takes for theirs is asked
about again, unless it has been deleted already and only its history is left.
"""

from collections.abc import Iterator, Mapping
from typing import TypedDict

from console.erasure.person.workspace import LocalWorkspace
from console.mirror import prefilter
from console.models import Memory, Version
from console.text.matching import REPLACEMENT, for_pieces
from console.text.people import Clue, Dossier, Finding, Judge, Person, Report, Verdict
from console.text.people.dossier import Claim, MemoryClaim
from console.text.people.leads import lead_value
from console.text.people.results import metadata_field

_EARLIER = "an earlier case took it for theirs"
_UNANSWERED = "an earlier case erased their name here, and left the question about the rest open"


class Lead(TypedDict):
    kind: str
    version_id: str
    start: int
    end: int


class WholeMemory(TypedDict):
    store_id: str
    only_versions: list[str] | None
    was_approved: bool


class OpenPart(TypedDict):
    version_id: str
    start: int
    end: int
    kind: str


class Memo(TypedDict, total=False):
    has_namesake: bool
    shares_initial: bool
    kin_stores: dict[str, str]
    mentioned: list[str]
    # What was left, of what was or may have been theirs.
    stores: list[str]
    memories: dict[str, WholeMemory]
    leads: list[Lead]
    # Parts and passages that lost the name, while nobody said whether the rest is theirs.
    open_parts: list[OpenPart]
    # The stores and sessions in whose details the same happened.
    open_details: list[str]
    # The places that an answer said to keep.
    kept: list[str]


def write(report: Report) -> Memo:
    dossier = report.dossier
    memories = {}
    for result in report.memories:
        claimed = dossier.memories.get(result.memory_id)
        if claimed and result.whole and result.whole.decision is not False:
            memories[result.memory_id] = WholeMemory(
                store_id=result.store_id, only_versions=claimed.only_versions, was_approved=result.whole.erase
            )
    return Memo(
        has_namesake=dossier.has_namesake,
        shares_initial=dossier.shares_initial,
        kin_stores=dossier.kin_stores,
        mentioned=dossier.mentioned,
        stores=[each.store.id for each in report.stores if each.whole and each.whole.decision is not False],
        memories=memories,
        leads=list(_leads_left(report)),
        open_parts=list(_open_parts(report)),
        open_details=sorted(set(_open_details(report))),
        kept=sorted({position for position, finding in _positions(report) if _was_kept(finding)}),
    )


def _open_parts(report: Report) -> Iterator[OpenPart]:
    for memory in report.memories:
        for version_id, finding in memory.all_findings():
            if finding.claim.is_extent and finding.is_open and finding is not memory.whole:
                start, end = finding.reach
                kind = finding.part.kind.value if finding.part else finding.kind
                yield OpenPart(version_id=version_id, start=start, end=end, kind=kind)


def _open_details(report: Report) -> Iterator[str]:
    for place in report.places():
        if place.finding.kind == "passage" and not place.memory_id and place.finding.decision is not False:
            yield place.session_id or place.store_id


def _was_kept(finding: Finding) -> bool:
    return finding.decision is False and finding.verdict != Verdict.OTHER


def _positions(report: Report) -> Iterator[tuple[str, Finding]]:
    def of(place_id: str, found: list[Finding], where: str = "") -> Iterator[tuple[str, Finding]]:
        return ((f"{place_id} {where or each.kind} {each.start} {each.end}", each) for each in found)

    def of_details(
        place_id: str, found: list[Finding], metadata: Mapping[str, str]
    ) -> Iterator[tuple[str, Finding]]:
        """A passage's field goes by its number, as a key of metadata is text too."""
        names = ["name", "description", "title", *sorted(map(metadata_field, metadata))]
        for each in found:
            where = f"passage in {names.index(each.field)}" if each.kind == "passage" else ""
            yield from of(place_id, [each], where)

    for store in report.stores:
        yield from of(store.store.id, [store.whole] if store.whole else [])
        yield from of_details(store.store.id, store.findings, store.store.metadata)
    for session in report.sessions:
        yield from of_details(session.session.id, session.findings, session.session.metadata)
    for memory in report.memories:
        yield from of(memory.memory_id, [memory.whole] if memory.whole else [])
        for version_id, found in memory.findings.items():
            yield from of(version_id, found)
        for version_id, found in memory.path_findings.items():
            yield from of(version_id, found, "path")


def _leads_left(report: Report) -> Iterator[Lead]:
    """One place for each lead that still stands somewhere, from which it can be read again."""
    versions = [version for memory in report.memories for version in memory.versions]
    for clue in report.clues:
        if clue.given or not clue.ticked or not report.hits[clue.key]:
            continue
        matcher = for_pieces([clue.value])
        for version in reversed(versions):
            if spans := matcher.spans(version.content):
                yield Lead(kind=clue.kind, version_id=version.id, start=spans[0][0], end=spans[0][1])
                break


def dossier(memo: Memo, person: Person) -> Dossier:
    """What a search with new identifiers starts from."""
    possible = Claim(Verdict.POSSIBLE, _EARLIER, is_extent=True)
    memories = memo.get("memories", {})
    live = set(Memory.objects.filter(id__in=memories, deleted_at=None).values_list("id", flat=True))
    claims = {}
    for memory_id, whole in memories.items():
        is_settled = whole["was_approved"] and memory_id not in live
        claim = Claim(Verdict.SURE, _EARLIER) if is_settled else possible
        claims[memory_id] = MemoryClaim(claim, whole["store_id"], [], whole["only_versions"])
    return Dossier(
        person,
        clues=list(_read_leads(memo.get("leads", []))),
        has_namesake=memo.get("has_namesake", False),
        shares_initial=memo.get("shares_initial", False),
        stores={store_id: Claim(Verdict.POSSIBLE, _EARLIER) for store_id in memo.get("stores", ())},
        kin_stores=memo.get("kin_stores", {}),
        memories=claims,
        open_parts=_reopened(memo.get("open_parts", []), person),
        mentioned=memo.get("mentioned", []),
        cleaned_details=memo.get("open_details", []),
    )


def _reopened(parts: list[OpenPart], person: Person) -> dict[str, dict[str, Claim]]:
    claim = Claim(
        Verdict.POSSIBLE, _UNANSWERED, person.key("extent", _UNANSWERED), REPLACEMENT, is_extent=True
    )
    rows = Version.objects.filter(id__in=[part["version_id"] for part in parts])
    histories = LocalWorkspace().histories(set(rows.values_list("memory_id", flat=True)))
    versions = {version.id: version for version in histories}
    judge = Judge(Dossier(person), {})
    found: dict[str, dict[str, Claim]] = {}
    for part in parts:
        version = versions.get(part["version_id"])
        span = (part["start"], part["end"])
        if version and (key := judge.part_key(version, part["kind"], span)):
            found.setdefault(version.memory_id, {})[key] = claim
    return found


def _read_leads(leads: list[Lead]) -> Iterator[Clue]:
    versions = Version.objects.filter(id__in=[lead["version_id"] for lead in leads])
    text_ids = dict(versions.values_list("id", "text_id"))
    contents = prefilter.contents(text_ids.values())
    for lead in leads:
        content = contents.get(text_ids.get(lead["version_id"]) or 0, "")
        if value := lead_value(content[lead["start"] : lead["end"]]):
            yield Clue("", lead["kind"], value, verdict=Verdict.POSSIBLE, reason=_EARLIER)


def answers(memo: Memo, report: Report) -> dict[str, bool]:
    """Says no again wherever the earlier case did."""
    kept = set(memo.get("kept", ()))
    return {finding.key: False for position, finding in _positions(report) if position in kept}
