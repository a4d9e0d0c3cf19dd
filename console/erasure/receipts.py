"""Writes a case's receipt. docs/formats.md has the format."""

from datetime import date
from typing import Any

from django.conf import settings
from django.utils import timezone

from console import actors, budget
from console.erasure import gaps, reach, stores_read, subjects, watching
from console.erasure.reading import Reading
from console.erasure.replanning import CLEAN_AND_RENAME
from console.erasure.results import UNANSWERED, Remaining, Result, Transcripts, UnreadStore, stamp
from console.erasure.subject import Scan
from console.models import Erasure, Match, Step, Workspace
from console.watch import services as watch

FORMAT = 2
NO_SESSIONS = "The API key may not read sessions, so their titles and metadata were not searched."
IN_AGENT_NAME = (
    "An agent's name holds what was looked for. An erasure does not change agents, so the name stays, "
    "in the workspace and in the console."
)
FOUND_AGAIN = "What was given for this check is here."

Json = dict[str, Any]


class Check(Result):
    by: str
    terms: int
    # Whether they came from the watch, and were not typed anew.
    by_watch: bool


def build(
    scan: Scan,
    read: Reading,
    *,
    remaining: list[Remaining],
    problems: list[str],
    caveat: str,
    transcripts: Transcripts,
    open_cases: list[str],
) -> Json:
    """The receipt, short of the local purge, which `conclude` adds."""
    case = scan.case
    ids = _ids(scan)
    hits = scan.note_hits()
    result = _result(scan, read, remaining, problems)
    result["terms_without_hit"] = _without_hit(hits)
    if result["statement"] and result["terms_without_hit"]:
        result["statement"] += " " + no_hit_sentence(case, result["terms_without_hit"], len(hits))
    caveats = scan.caveats()
    if caveat:
        caveats.append(caveat)
    if read.sessions is None and not read.problems:
        caveats.append(NO_SESSIONS)
    if subjects.of(case).matcher().matches(*read.agent_names):
        caveats.append(IN_AGENT_NAME)
    if result["statement"]:
        result["statement"] = " ".join([result["statement"], *caveats])
    sessions_searched = None
    if read.sessions is not None:
        sessions_searched = len(read.sessions)
    officer = case.facts.get("officer")
    return {
        "format": FORMAT,
        "id": case.id,
        "reference": case.reference,
        "type": case.type,
        "follows": case.follows_id,
        "received_on": _day(case.received_on),
        "due_on": _day(case.due_on),
        **result,
        "by": actors.name(officer or case.actor),
        "admin": actors.name(case.actor) if officer else None,
        "opened_at": stamp(case.created_at),
        "sample_data": settings.CONSOLE_SANDBOX,
        "notice": "SAMPLE DATA" if settings.CONSOLE_SANDBOX else "",
        "host": budget.host(),
        "workspace_id": Workspace.get().api_id or settings.CONSOLE_WORKSPACE_ID or None,
        "scope": _scope(case, read),
        "sessions_searched": sessions_searched,
        "dreams_awaited": case.facts.get("dreams", []),
        "hits": hits,
        "caveats": caveats,
        "identifiers_unticked": len(case.person.get("unticked", ())),
        "counts": {"terms": len(hits), **{name: len(found) for name, found in ids.items()}},
        "ids": ids,
        "not_reached": {
            "other_workspaces": "Stores in other workspaces were not searched.",
            "exports": reach.exports(case),
            "sessions": transcripts,
            "open_cases": open_cases,
        },
        "checks": [],
    }


def conclude(receipt: Json, *, purged: bool) -> None:
    receipt["finished_at"] = stamp(timezone.now())
    receipt["local_purge_finished"] = purged
    if not purged:
        receipt["status"] = "incomplete"
        receipt["statement"] = ""
        receipt["problems"].append(gaps.PURGE_UNFINISHED)


def check(scan: Scan, read: Reading, remaining: list[Remaining]) -> Check:
    """A later look, with terms that were typed anew or that the watch recalled."""
    hits = list(scan.hits().values())
    for item in remaining:
        if item["reason"] != UNANSWERED and "holds" not in item:
            item["reason"] = FOUND_AGAIN
    result = _result(scan, read, remaining, [])
    result["terms_without_hit"] = _without_hit(hits)
    facts = scan.case.facts
    return Check(**result, by=actors.name(facts["checker"]), terms=len(hits), by_watch="recalled" in facts)


def as_json(case: Erasure) -> Json:
    """The receipt with its watch as that stands now. One in an older format stays as it was issued."""
    assert case.receipt
    if case.receipt["format"] < FORMAT:
        return dict(case.receipt)
    receipt: Json = {**case.receipt, "watch": watch.describe(watching.first_case(case))}
    if key := receipt["scope"].get("stores_read"):
        receipt["scope"] = {"all_stores": True, "store_ids": stores_read.under(key)}
    return receipt


def _scope(case: Erasure, read: Reading) -> Json:
    """As it is stored. `as_json` puts the ids in place of their key."""
    if case.scope:
        return {"all_stores": False, "store_ids": case.scope}
    return {"all_stores": True, "stores_read": stores_read.keep(read.outcome.read)}


def no_hit_sentence(case: Erasure, numbers: list[int], total: int) -> str:
    noun = "identifier" if case.is_about_person else "term"
    if len(numbers) == total:
        return f"Nothing matched any {noun} that was given."
    if len(numbers) == 1:
        return f"{noun.capitalize()} {numbers[0]} matched nothing."
    return f"{noun.capitalize()}s {', '.join(map(str, numbers))} matched nothing."


def _without_hit(hits: list[int]) -> list[int]:
    return [number for number, count in enumerate(hits, start=1) if not count]


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _result(scan: Scan, read: Reading, remaining: list[Remaining], problems: list[str]) -> Result:
    case = scan.case
    outcome = read.outcome
    result = Result(
        status="incomplete",
        statement="",
        as_of=stamp(read.as_of),
        stores_read=len(outcome.read),
        unread_stores=[UnreadStore(store_id=key, reason=why) for key, why in sorted(outcome.failed.items())],
        remaining=remaining,
        problems=[each for each in [*problems, *scan.problems()] if each],
        terms_without_hit=[],
    )
    if outcome.list_error:
        result["problems"].append(f"The list of stores could not be read. {outcome.list_error}")
    result["problems"] += read.problems
    if outcome.complete and not remaining and not result["problems"]:
        what = "Nothing that was found about the person" if case.is_about_person else "No listed term"
        result["status"] = "complete"
        result["statement"] = f"{what} remains as of {result['as_of']}."
    return result


def _ids(scan: Scan) -> dict[str, list[str]]:
    case = scan.case
    done = list(case.steps.filter(state=Step.State.DONE).order_by("id"))

    def of(action: str, field: str) -> list[str]:
        return list(dict.fromkeys(getattr(step, field) for step in done if step.action == action))

    matches = list(case.matches.filter(approved=True))
    stores = [match for match in matches if match.is_store]
    cleaned_stores = of(Step.Action.UPDATE_STORE, "store_id")
    kept_stores = [match.store_id for match in stores if match.choice == Match.Choice.OTHER]
    kept_versions = [version_id for match in matches for version_id in match.others]
    return {
        "versions_redacted": of(Step.Action.REDACT, "version_id"),
        "memories_cleaned": of(Step.Action.UPDATE, "memory_id"),
        "memories_renamed": list(dict.fromkeys(step.memory_id for step in done if _renames(step))),
        "memories_deleted": of(Step.Action.DELETE, "memory_id"),
        "stores_cleaned": cleaned_stores,
        "stores_renamed": [
            each.store_id for each in stores if each.named and each.store_id in cleaned_stores
        ],
        "stores_deleted": of(Step.Action.DELETE_STORE, "store_id"),
        "sessions_cleaned": of(Step.Action.UPDATE_SESSION, "result_id"),
        "sessions_deleted": of(Step.Action.DELETE_SESSION, "result_id"),
        "versions_of_someone_else": [*kept_versions, *sorted(scan.kept_versions())],
        "stores_of_someone_else": [*kept_stores, *sorted(scan.kept_stores())],
    }


def _renames(step: Step) -> bool:
    # A step from before transforms held the path itself, and notes that it did.
    return step.transform == CLEAN_AND_RENAME or bool(step.payload.get("renamed"))
