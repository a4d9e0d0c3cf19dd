"""Opens a list's requests, short of those that the register has already."""

from dataclasses import dataclass, field

from console.db.transactions import write_transaction
from console.erasure import cases, register, states
from console.erasure.intake import damaged_ids
from console.erasure.intake.lists import Row
from console.erasure.person import requests
from console.models import Erasure
from console.models.erasure import Flags
from console.plans.draft import Invalid
from console.text.people import Person
from console.thread_pool import batches


@dataclass
class Intake:
    """What becomes of each row, by its number."""

    new: dict[int, Erasure] = field(default_factory=dict)
    known: dict[int, Erasure] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)


def prepare(rows: list[Row], *, by: str, flags: Flags | None = None) -> Intake:
    """Saves nothing. With `flags` it is for a command, which erases again what has been erased before."""
    intake = Intake()
    registered = _registered([row.reference for row in rows])
    damaged = damaged_ids.among({number for row in rows for number in row.numbers})
    for row in rows:
        earlier = registered.get((row.reference, row.type))
        if earlier and (flags is None or (flags.get("apply") and _is_under_way(earlier))):
            intake.known[row.number] = earlier
            continue
        if row.numbers & damaged:
            intake.problems[row.number] = damaged_ids.PROBLEM
            continue
        try:
            intake.new[row.number] = requests.new_request(
                row.person,
                reference=row.reference,
                by=by,
                request_type=row.type,
                received_on=row.received_on,
                due_on=row.due_on,
                flags=flags,
            )
        except Invalid as error:
            intake.problems[row.number] = str(error)
    return intake


def _is_under_way(case: Erasure) -> bool:
    """A follow-up that the watch opened knows only what came back, so it cannot stand in for a row."""
    is_from_watch = case.facts.get("to_recall") or case.facts.get("recalled")
    return case.state not in Erasure.ENDED and not case.receipt and not is_from_watch


def take_over(row: Row, case: Erasure, *, flags: Flags, by: str) -> bool:
    """Lets a command go on with the row's open case, and its answers. False if the two differ."""
    if has_other_identifiers(row, case):
        return False
    with write_transaction():
        case.refresh_from_db()
        if "flags" in case.facts and case.state in Erasure.MOVING:
            return case.facts["flags"] == flags
        if case.state != Erasure.State.PREVIEW:
            return False
        case.facts["flags"] = flags.copy()
        case.actor = by
        states.move(case, to=Erasure.State.SEARCHING)
        states.log(case, by, "taken over by a command")
    return True


def open_new(intake: Intake) -> list[Erasure]:
    """Looks at the register again as it saves, so that a double click opens nothing twice."""
    with write_transaction():
        registered = _registered([case.reference for case in intake.new.values()])
        opened = [case for case in intake.new.values() if (case.reference, case.type) not in registered]
        cases.save_new(opened)
    return opened


def has_other_identifiers(row: Row, case: Erasure) -> bool:
    """Whether the row gives an identifier that its open case lacks. An ended case has none to compare."""
    if not case.person:
        return False
    person = Person(**case.person)
    known = {person.clue_key(*identifier) for identifier in person.identifiers()}
    return any(person.clue_key(*identifier) not in known for identifier in row.person.identifiers())


def _registered(references: list[str]) -> dict[tuple[str, str], Erasure]:
    """By reference and type, the open case or else the latest."""
    found: dict[tuple[str, str], Erasure] = {}
    for batch in batches(set(references)):
        same = Erasure.objects.filter(reference__in=batch).exclude(id__in=register.command_previews())
        for case in same.defer("dossier", "sessions", "memo", "receipt").order_by("created_at"):
            earlier = found.get((case.reference, case.type))
            if earlier is None or earlier.state in Erasure.ENDED:
                found[case.reference, case.type] = case
    return found
