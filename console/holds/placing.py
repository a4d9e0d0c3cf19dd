"""Placing and releasing a hold."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.utils import timezone

from console import actors, audit_log
from console.db.transactions import write_transaction
from console.holds import coverage, details
from console.models import HeldPlace, Hold, Memory, Role, Store, Version
from console.plans.draft import Invalid, valid_reference

ReleaseHook = Callable[[str], None]
_release_hooks: list[ReleaseHook] = []


class Place(NamedTuple):
    store_id: str
    memory_id: str = ""


def on_release(hook: ReleaseHook) -> ReleaseHook:
    """Registers a function that is given a hold's reference, in the transaction that releases it."""
    _release_hooks.append(hook)
    return hook


def in_force(reference: str) -> Hold | None:
    """The hold with this reference, in whatever case it was typed."""
    wanted = required_reference(reference).casefold()
    holds = Hold.objects.filter(released_at=None)
    return next((hold for hold in holds if hold.reference.casefold() == wanted), None)


def required_reference(typed: str) -> str:
    reference = valid_reference(typed)
    if not reference:
        raise Invalid("Give a reference, such as a matter number.")
    return reference


def places_of(store_ids: Iterable[str], memory_ids: Iterable[str]) -> list[Place]:
    """Refuses an id that the console does not know, as a mistyped one would protect nothing."""
    stores = list(dict.fromkeys(store_ids))
    memories = list(dict.fromkeys(memory_ids))
    if not stores and not memories:
        raise Invalid("Choose at least one store or memory.")
    if unknown := len(stores) - len(Store.objects.only("id").in_bulk(stores)):
        raise Invalid(f"{unknown:,} of the stores could not be found. No hold was placed.")
    found = Memory.objects.only("store_id").in_bulk(memories)
    if unknown := len(memories) - len(found):
        raise Invalid(f"{unknown:,} of the memories could not be found. No hold was placed.")
    return [*map(Place, stores), *(Place(found[key].store_id, key) for key in memories)]


def place(reference: str, places: Iterable[Place], *, by: str) -> Hold:
    """Adds the places to the hold with this reference, which is made if none is in force."""
    reference = required_reference(reference)
    _check_role(by, "place_hold", reference)
    with write_transaction():
        hold = in_force(reference) or Hold.objects.create(reference=reference, placed_by=by)
        known = set(hold.places.values_list(*Place._fields))
        new = [HeldPlace(hold=hold, **each._asdict()) for each in places if each not in known]
        HeldPlace.objects.bulk_create(new, batch_size=500)
    audit(by, "place_hold", hold, new)
    return hold


def release(hold: Hold, *, by: str) -> None:
    """Releasing twice does nothing more."""
    _check_role(by, "release_hold", hold.reference)
    now = timezone.now()
    with write_transaction():
        released = Hold.objects.filter(id=hold.id, released_at=None).update(released_at=now, released_by=by)
        if released:
            # The trash drops them next, unless another hold keeps them.
            overdue = Version.objects.filter(expired=True, kept_until=None)
            overdue.filter(coverage.versions_in(hold.places.all())).update(kept_until=now)
            details.drop(details.only_under(hold))
            for hook in _release_hooks:
                hook(hold.reference)
    hold.refresh_from_db()
    if released:
        audit(by, "release_hold", hold, hold.places.all())


def dropped_on_release(hold: Hold) -> int:
    """How many versions the API no longer has, and no other hold keeps."""
    only_here = Version.objects.filter(coverage.versions_in(hold.places.all()), expired=True)
    return only_here.exclude(coverage.versions_in(coverage.places().exclude(hold=hold))).count()


def audit(by: str, action: str, hold: Hold, places: Iterable[HeldPlace], *, detail: str = "") -> None:
    """One row for each place, so that the log of a store or a memory shows it."""
    for each in places:
        audit_log.record(
            by,
            action,
            store_id=each.store_id,
            memory_id=each.memory_id,
            target=hold.id,
            reference=hold.reference,
            detail=detail,
        )


def _check_role(by: str, action: str, reference: str) -> None:
    if actors.role_of(by) < Role.COMPLIANCE:
        audit_log.record(by, action, outcome="refused", reference=reference)
        raise Invalid(f"This needs the {Role.COMPLIANCE.label} role.")
