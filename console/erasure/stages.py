"""The stages of a case. Each takes cases with the same scope, and can be run again after a crash."""

from collections.abc import Sequence

from django.conf import settings
from django.utils import timezone

from console.api.errors import Passing
from console.db.transactions import write_transaction
from console.erasure import (
    approval,
    cases,
    dreams,
    follow_ups,
    leftovers,
    local,
    no_match,
    reach,
    reading,
    receipts,
    states,
    subjects,
    unread_earlier,
    verdict,
    waiting,
    watching,
)
from console.erasure.progress import Progress, Report
from console.erasure.reading import Reading
from console.erasure.subject import Place, Scan
from console.mirror import scrub
from console.models import Erasure, Leftover, Plan
from console.plans import executor
from console.plans.draft import Invalid

State = Erasure.State

# How often text that comes back is erased again, and how many previews a command approves.
ROUNDS = 3


def search(group: list[Erasure], report: Report | None) -> None:
    read = reading.for_preview(group, Progress(group, report))
    to_scan = []
    for case in _going_on(group, read):
        if not watching.recall(case, read):
            cases.stop(case, by=case.actor)
        elif (
            case.is_about_person
            and read.sessions is None
            and not case.follows_id
            and "flags" not in case.facts
        ):
            # Its page searches the local copy, and there is nothing to add to that.
            _note_preview(case, read)
            states.move(case, to=State.PREVIEW)
        else:
            to_scan.append(case)
    for scan in subjects.scan(to_scan, read.sessions):
        scan.note_hits()
        if read.outcome.complete and follow_ups.is_needless(scan):
            cases.stop(scan.case, by=scan.case.actor)
            continue
        try:
            _offer(scan, scan.places(), read)
        except Invalid:
            cases.stop(scan.case, by=scan.case.actor)


def erase(group: list[Erasure], report: Report | None) -> None:
    for number, case in enumerate(group):
        if len(group) == 1:
            _run_plans(case, report)
            continue
        _run_plans(case, None)
        if report:
            report("Erasing", number + 1, len(group))


def _run_plans(case: Erasure, report: Report | None) -> None:
    note = Progress([case], report).start("Erasing")
    for plan in case.plans.exclude(state=Plan.State.ENDED):
        if executor.run(plan, wait=settings.LEASE_SECONDS + 1, progress=note).waiting:
            case.waiting_since = plan.waiting_since
            waiting.for_outage(case, plan.waiting_reason)
            return
    states.move(case, to=State.VERIFYING)


def verify(group: list[Erasure], report: Report | None) -> None:
    cleared = dreams.hold_back(group)
    if not cleared.cases:
        return
    read = reading.for_receipt(cleared.cases, Progress(cleared.cases, report), also=cleared.outputs)
    ending = []
    searched_at = timezone.now()
    for scan in subjects.scan(_going_on(cleared.cases, read), read.sessions):
        scan.note_hits()
        found = verdict.judge(scan)
        if not _carry_on(scan, found, read):
            ending.append((scan, found))
    together = {scan.case.id for scan, _ in ending}
    attached = reach.AttachedSessions(read.sessions)
    for scan, found in ending:
        case = scan.case
        try:
            transcripts = reach.transcripts(case, attached, patient=waiting.may_wait(case))
        except Passing as trouble:
            waiting.for_outage(case, str(trouble))
            continue
        earlier = unread_earlier.check(case, read)
        if earlier.caveat:
            case.facts["leaves_earlier_open"] = True
        case.receipt = receipts.build(
            scan,
            read,
            remaining=found.remaining,
            problems=[cleared.problems.get(case.id, ""), earlier.problem],
            caveat=earlier.caveat,
            transcripts=transcripts,
            open_cases=local.purge(scan, ending_too=together),
        )
        if no_match.needs_confirming(scan):
            case.facts["needs_confirming"] = True
        scan.prepare_end()
        with write_transaction():
            watching.begin(scan, read, searched_at=searched_at)
            states.wipe(case, to=State.VERIFYING)


def check(group: list[Erasure], report: Report | None) -> None:
    read = reading.for_receipt(group, Progress(group, report), also=set())
    to_scan = []
    for case in _going_on(group, read):
        if watching.recall(case, read):
            to_scan.append(case)
        else:
            cases.stop(case, by=case.facts["checker"])
    for scan in subjects.scan(to_scan, read.sessions):
        case = scan.case
        result = receipts.check(scan, read, verdict.judge(scan).remaining)
        assert case.receipt
        case.receipt["checks"].append(result)
        if result["remaining"]:
            case.facts.pop("needs_confirming", None)
        with write_transaction():
            states.wipe(case, to=State.CHECKING)
            if case.state == State.CHECKING:
                leftovers.record(case, result)
                follow_ups.clear_warnings(case, result)


def conclude(group: list[Erasure], report: Report | None) -> None:
    Progress(group, report).start("Purging the console's own copies")
    purged = scrub.run()
    for case in group:
        if case.state == State.CHECKING:
            states.move(case, to=State.FINISHED)
            continue
        assert case.receipt
        receipts.conclude(case.receipt, purged=purged)
        with write_transaction():
            leftovers.record(case, case.receipt)
            if case.facts.get("needs_confirming"):
                leftovers.add(case, [Leftover(reason=no_match.REASON)])
            leftovers.hand_over(case)
            states.move(case, to=State.FINISHED)
            follow_ups.clear_warnings(case, case.receipt)
            follow_ups.take_up_if_released(case)
        states.log(case, case.actor, case.receipt["status"])


def _going_on(group: Sequence[Erasure], read: Reading) -> list[Erasure]:
    """The cases that need not wait for what could not be read, or cannot."""
    for case in group:
        case.refresh_from_db(fields=["stopped"])
    going_on = waiting.held_by_unread(group, read.outcome)
    if read.trouble:
        return waiting.held_by_outage(going_on, read.trouble)
    return going_on


def _carry_on(scan: Scan, found: verdict.Verdict, read: Reading) -> bool:
    """Starts another round or puts up another preview, if there is reason to."""
    case = scan.case
    if case.stopped:
        return False
    previews = case.facts["previews"]
    try:
        if found.again and case.plans.count() < ROUNDS + previews - 1:
            scan.prepare_round()
            with write_transaction():
                for match in found.again:
                    match.save()
                approval.start_round(case, found.again)
            return True
        is_new = found.unseen or scan.has_new_questions()
        if is_new and ("flags" not in case.facts or previews < ROUNDS):
            _offer(scan, found.unseen, read)
            return True
    except Invalid:
        # Whoever approved has lost their role since, so the case ends with what is left.
        case.refresh_from_db()
    return False


def _offer(scan: Scan, places: Sequence[Place], read: Reading) -> None:
    """Puts up a preview. A command that was told to apply approves it in the same breath."""
    case = scan.case
    _note_preview(case, read)
    scan.prepare_preview(places)
    with write_transaction():
        if not states.move(case, to=State.PREVIEW):
            case.matches.filter(approved=False).delete()
        elif case.facts.get("flags", {}).get("apply"):
            approval.approve(case, by=case.actor)


def _note_preview(case: Erasure, read: Reading) -> None:
    case.facts["previews"] = case.facts.get("previews", 0) + 1
    case.facts["as_of"] = read.as_of.isoformat()
    case.facts["read"] = len(read.outcome.read)
    case.facts["unread"] = read.outcome.failed
    case.facts["list_error"] = read.outcome.list_error
    case.facts["sessions_unread"] = read.sessions is None
    case.facts.pop("store_trouble_since", None)
