"""Opening a case, stopping it and checking it again."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from console.db.transactions import write_transaction
from console.erasure import leftovers, states, subjects, watching
from console.models import Erasure, Plan, Role
from console.models.erasure import Flags
from console.plans import executor
from console.plans.draft import Invalid, valid_reference
from console.plans.step_runner import refusal
from console.watch import services as watch

State = Erasure.State

_KEPT_PAST_DUE = timedelta(days=30)
_COMMAND_PREVIEW_LIFETIME = timedelta(hours=1)


def open_text_case(
    *,
    reference: str,
    terms: str,
    scope: Iterable[str],
    by: str,
    follows: Erasure | None = None,
    flags: Flags | None = None,
) -> Erasure:
    case = new_case(Erasure.Type.TEXT, reference=reference, by=by, follows=follows, flags=flags)
    case.scope = sorted(set(scope))
    subjects.of(case).take(terms)
    check_reference(case)
    save_new([case])
    return case


def new_case(
    case_type: Erasure.Type,
    *,
    reference: str,
    by: str,
    follows: Erasure | None = None,
    flags: Flags | None = None,
) -> Erasure:
    """An unsaved case. Unless told which, it takes up an unfinished or reappeared one with its reference."""
    reference = valid_reference(reference)
    if not reference:
        raise Invalid("Give a reference, such as a ticket number.")
    case = Erasure(type=case_type, reference=reference, actor=by)
    is_open = Q(id__in=leftovers.case_ids()) | Q(id__in=watch.reappeared_ids())
    same = Erasure.objects.filter(is_open, type=case_type, reference=reference)
    case.follows = follows or same.order_by("-created_at").first()
    if flags is not None:
        case.facts["flags"] = flags.copy()
        if flags.get("apply") and (reason := refusal(by, Role.COMPLIANCE)):
            raise Invalid(reason)
    return case


def check_reference(case: Erasure) -> None:
    if subjects.of(case).matcher().matches(case.reference):
        raise Invalid(
            "The reference holds something that is to be looked for, and references are kept for good. "
            "Use a ticket number."
        )


def save_new(cases: list[Erasure]) -> None:
    """Saves them at once, so that whoever runs them runs them together."""
    with write_transaction():
        Erasure.objects.bulk_create(cases, batch_size=200)
        for case in cases:
            states.log(case, case.actor, "opened")


def stop(case: Erasure, *, by: str) -> None:
    """A case that has changed nothing is cancelled. Any other is verified and gets its receipt."""
    with write_transaction():
        case.refresh_from_db()
        if case.state in Erasure.ENDED:
            return
        if case.state == State.CHECKING:
            states.wipe(case, to=State.FINISHED)
        elif case.plans.exists():
            Erasure.objects.filter(id=case.id).update(stopped=True, resume_at=None)
            Plan.objects.filter(erasures=case).exclude(state=Plan.State.ENDED).update(cancelled=True)
            states.move(case, to=State.VERIFYING, only_from=[State.PREVIEW, State.APPROVAL])
        else:
            case.matches.all().delete()
            states.wipe(case, to=State.CANCELLED)
    states.log(case, by, "stopped")


def check_again(case: Erasure, *, terms: str, by: str) -> None:
    """With nothing typed, an active watch gives the check its identifiers."""
    case.facts.pop("recalled", None)
    if not terms.strip() and watching.is_active(case):
        case.facts["to_recall"] = True
    else:
        subjects.of(case).take(terms)
        check_reference(case)
    case.facts["checker"] = by
    case.facts.pop("pass_at", None)
    case.facts.pop("reconciled", None)
    if not states.move(case, to=State.CHECKING, only_from=[State.FINISHED]):
        raise Invalid("This case is still being worked on.")
    states.log(case, by, "checking")


def expire() -> None:
    """Stops what nobody has attended to. A request gets until well after its due date."""
    now = timezone.now()
    idle = Q(updated_at__lt=now - executor.DRAFT_LIFETIME)
    idle &= Q(due_on=None) | Q(due_on__lt=(now - _KEPT_PAST_DUE).date())
    left_by_command = Q(facts__has_key="flags", updated_at__lt=now - _COMMAND_PREVIEW_LIFETIME)
    for case in Erasure.objects.filter(idle | left_by_command, state__in=[State.PREVIEW, State.APPROVAL]):
        stop(case, by="system:expiry")
