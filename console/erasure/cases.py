"""What people do with an erasure case: open it, decide, approve, stop, and check again."""

from collections.abc import Iterable

from django.utils import timezone

from console import audit_log
from console.db.transactions import write_transaction
from console.erasure import matches, summaries
from console.erasure.replanning import matcher_for
from console.mirror import purge
from console.models import Erasure, Match, Plan, Role, Step
from console.plans import executor
from console.plans.draft import Draft, Invalid, valid_content, valid_reference
from console.plans.step_runner import refusal
from console.text.matching import TermError, for_erasure

State = Erasure.State
Choice = Match.Choice


def valid_terms(typed: str, reference: str) -> list[str]:
    lines = typed.splitlines()
    try:
        matcher = for_erasure(lines)
    except TermError as error:
        raise Invalid(str(error)) from None
    if matcher.matches(reference):
        raise Invalid(
            "The reference holds one of the terms, and references are kept for good. Use a ticket number."
        )
    return [line for line in lines if line.strip()]


def open_case(*, reference: str, terms: str, scope: Iterable[str], by: str) -> Erasure:
    if not (reference := valid_reference(reference)):
        raise Invalid("Give a reference, such as a ticket number.")
    erasure = Erasure(
        reference=reference, terms=valid_terms(terms, reference), scope=sorted(set(scope)), actor=by
    )
    with write_transaction():
        erasure.save()
    log(erasure, by, "opened")
    return erasure


def log(erasure: Erasure, by: str, outcome: str) -> None:
    audit_log.record(by, "erasure", outcome=outcome, target=erasure.id, reference=erasure.reference)


def move(erasure: Erasure, *, to: State, only_from: Iterable[State] = tuple(State)) -> bool:
    """Saves the case in a new state. False, with the case reloaded, if someone else moved it first."""
    fields = {name: getattr(erasure, name) for name in ("actor", "terms", "facts", "receipt")}
    with write_transaction():
        case = Erasure.objects.filter(id=erasure.id, state__in=list(only_from))
        moved = case.update(state=to, updated_at=timezone.now(), **fields)
    erasure.refresh_from_db()
    return bool(moved)


def choose(match: Match, choice: str, *, by: str, content: str | None = None) -> None:
    if choice not in matches.options(match):
        raise Invalid("That choice is not open for this match.")
    if choice == Choice.DELETE and not match.memory_id and (reason := refusal(by, Role.ADMIN)):
        raise Invalid(f"Deleting a store is for an admin. {reason}")
    if choice == Choice.EDIT:
        if content is None or matcher_for(match.erasure).matches(valid_content(content)):
            raise Invalid("The text still holds a term. Remove every one, or let the console replace them.")
        match.content = content
    match.choice = choice
    with write_transaction():
        undecided = Match.objects.filter(id=match.id, approved=False, erasure__state=State.PREVIEW)
        undecided.update(choice=choice, content=match.content)


def choose_for_all(waiting: Iterable[Match], choice: str, *, by: str) -> None:
    """Never overrides "someone else" or a hand edit. Only `recommended` settles named matches."""
    may_delete_stores = not refusal(by, Role.ADMIN)
    for match in waiting:
        if match.choice in (Choice.OTHER, Choice.EDIT) or match.others:
            continue
        if choice == "recommended":
            only_named = match.named and not (match.archived and match.in_head)
            if only_named and not match.choice and (match.memory_id or may_delete_stores):
                choose(match, Choice.DELETE, by=by)
        elif choice != Choice.EDIT and choice in matches.options(match) and not matches.needs_decision(match):
            choose(match, choice, by=by)


def approve(erasure: Erasure, *, by: str, seen_round: int) -> None:
    """Does nothing if the preview that the person saw has been approved already."""
    with write_transaction():
        erasure.refresh_from_db()
        if erasure.state != State.PREVIEW or erasure.facts.get("previews") != seen_round:
            return
        waiting = list(erasure.matches.filter(approved=False))
        if undecided := summaries.summary(erasure).undecided:
            raise Invalid(f"{undecided:,} of the matches still need your decision. Nothing was erased.")
        doomed = {m.store_id for m in waiting if not m.memory_id and m.choice == Choice.DELETE}
        if doomed and (reason := refusal(by, Role.ADMIN)):
            raise Invalid(f"A store is to be deleted. {reason}")
        if erasure.matches.filter(store_id__in=doomed, choice__in=[Choice.OTHER, Choice.LEAVE]).exists():
            raise Invalid(
                "A store that is to be deleted holds a memory that you chose to keep. Change one choice."
            )
        for match in waiting:
            if match.choice == Choice.OTHER:
                match.others = sorted({*match.others, *match.version_ids})
                match.save(update_fields=["others"])
        erasure.matches.update(approved=True)
        erasure.actor = by
        start_round(erasure, waiting)
    log(erasure, by, "approved")


def start_round(erasure: Erasure, todo: Iterable[Match]) -> None:
    doomed = set(
        erasure.matches.filter(memory_id="", choice=Choice.DELETE).values_list("store_id", flat=True)
    )
    steps = [
        Step(action=Step.Action.REPLAN, store_id=match.store_id, memory_id=match.memory_id)
        for match in todo
        if match.choice != Choice.OTHER
        and (match.store_id not in doomed if match.memory_id else match.choice != Choice.LEAVE)
    ]
    with write_transaction():
        plan = executor.propose(Draft("erase", steps, reference=erasure.reference), by=erasure.actor)
        erasure.plans.add(plan)
        executor.release(plan, by=erasure.actor)
        move(erasure, to=State.ERASING)


def stop(erasure: Erasure, *, by: str) -> None:
    """A case that has changed nothing is cancelled. Any other is verified and gets its receipt."""
    with write_transaction():
        erasure.refresh_from_db()
        if erasure.state in (State.FINISHED, State.CANCELLED, State.CHECKING):
            return
        if erasure.plans.exists():
            Erasure.objects.filter(id=erasure.id).update(stopped=True)
            Plan.objects.filter(erasures=erasure).exclude(state=Plan.State.ENDED).update(cancelled=True)
            move(erasure, to=State.VERIFYING, only_from=[State.PREVIEW])
        else:
            erasure.terms = []
            erasure.matches.all().delete()
            move(erasure, to=State.CANCELLED)
            purge.owe_scrub()
    log(erasure, by, "stopped")


def check_again(erasure: Erasure, *, terms: str, by: str) -> None:
    erasure.terms = valid_terms(terms, erasure.reference)
    erasure.facts |= {"checker": by}
    if not move(erasure, to=State.CHECKING, only_from=[State.FINISHED]):
        raise Invalid("This case is still being worked on.")
    log(erasure, by, "checking")


def expire() -> None:
    waiting = Erasure.objects.filter(
        state=State.PREVIEW, updated_at__lt=timezone.now() - executor.DRAFT_LIFETIME
    )
    for erasure in waiting:
        stop(erasure, by="system:expiry")
