"""A redaction's last step: asks the API whether the text is gone, and notes where it is not."""

from collections.abc import Iterable
from datetime import datetime
from typing import cast

from django.db.models import Q, QuerySet

from console.api.client import Reader
from console.db.transactions import write_transaction
from console.mirror import live
from console.models import Leftover, Memory, Plan, Step, Version
from console.plans.actions.base import REFUSED, Skip
from console.plans.actions.memories import NotListedYet
from console.redaction import aims
from console.redaction.aims import Aim, Facts

OTHERS_SHOWN = 20
IN_CURRENT = "The current version holds the text. It has to be cleaned before it can be redacted."
IN_EARLIER = "This version still holds the text. It was not ticked, or the API had not listed it yet."
IN_ORIGINAL = "This memory was deleted and created again. The deleted one's version still holds the text."
IN_OTHER = "This other memory holds the text too. Erase it everywhere, or dismiss this."
LISTED_LATE = "The API listed this version too late for it to be checked. Look at it: it may hold the text."
NOT_CHECKED = Skip("stopped", "The result is checked once the steps before this one are done.")


class Check:
    """The executor runs it as a replanner, which lets it wait for the API. It adds no steps."""

    def __init__(self, plan: Plan, step: Step, api: Reader) -> None:
        self._plan = plan
        self._facts = cast(Facts, plan.facts)
        self._aim = cast(Aim, step.payload)
        self._api = api

    def next_steps(self) -> list[Step]:
        changes = self._plan.steps.exclude(action=Step.Action.REPLAN)
        if changes.exclude(state=Step.State.DONE).exclude(action=Step.Action.REDACT, code=REFUSED).exists():
            raise NOT_CHECKED
        memory_id = self._facts["memory_id"]
        self._read_history(memory_id)
        originals = self._originals(memory_id)
        for original_id in originals:
            self._read_history(original_id)
        own = Version.objects.filter(memory_id__in=[memory_id, *originals])
        # A version that the API refused to redact is reported by its own step.
        left = self._confirmed(self._holders(own.exclude(id__in=changes.values("version_id"))))
        others = Version.objects.exclude(memory_id__in=[memory_id, *originals])
        self._facts["left"] = aims.places(self._aim, left)
        self._facts["elsewhere"] = aims.places(self._aim, _one_per_memory(aims.holders(self._aim, others)))
        self._save_facts()
        return []

    def _read_history(self, memory_id: str) -> None:
        """Brings the mirror up to date. Raises `NotListedYet` while the API's listing is behind."""
        store_id = self._plan.store_id
        head = live.head(store_id, memory_id, self._api)
        listed = live.history(store_id, memory_id, self._api)
        memory = Memory.objects.filter(id=memory_id).first()
        if memory is None:
            return
        if head is None:
            is_complete = not live.awaits_deletion(memory)
        else:
            is_complete = _reaches(listed, self._awaited_id(head.head_id))
        if not is_complete:
            raise NotListedYet

    def _awaited_id(self, head_id: str) -> str:
        """It is settled once, or an agent that keeps writing would keep the plan waiting for ever."""
        if "awaited_id" not in self._facts:
            # The plan knows what it wrote itself, so only the version before that has to be listed.
            cleaning = self._plan.steps.filter(action=Step.Action.UPDATE, result_version_id=head_id).first()
            self._facts["awaited_id"] = cleaning.base_id if cleaning else head_id
            self._save_facts()
        return self._facts["awaited_id"]

    def _originals(self, memory_id: str) -> list[str]:
        """The deleted memories that this one was created again from, here or at the same path."""
        found: set[str] = set()
        newest = {memory_id}
        while newest:
            newest = _undeleted_from(newest) - found
            found |= newest
        paths = Version.objects.filter(memory_id__in=[memory_id, *found]).values("path")
        deleted = Memory.objects.filter(store_id=self._plan.store_id, deleted_at__isnull=False)
        at_same_path = Version.objects.filter(memory__in=deleted.filter(path__in=paths))
        found.update(version.memory_id for version in aims.holders(self._aim, at_same_path))
        return list(deleted.filter(id__in=found - {memory_id}).values_list("id", flat=True))

    def _holders(self, versions: QuerySet[Version]) -> Iterable[Version]:
        if self._aim["whole_history"]:
            return versions.filter(redacted_at=None).order_by("-created_at")
        found = {version.id: version for version in aims.holders(self._aim, versions)}
        late = versions.filter(_listed_late(self._facts), redacted_at=None)
        return (found | late.in_bulk()).values()

    def _confirmed(self, versions: Iterable[Version]) -> list[Version]:
        """Leaves out those that have expired, or were redacted elsewhere since the mirror saw them."""
        versions = list(versions)
        if not versions:
            return []
        for memory_id in {version.memory_id for version in versions}:
            listed = live.history(self._plan.store_id, memory_id, self._api, whole=True)
            unlisted = [each for each in versions if each.memory_id == memory_id and each.id not in listed]
            live.checked(unlisted, self._api)
        now = Version.objects.filter(redacted_at=None).select_related("text")
        by_id = now.in_bulk([version.id for version in versions])
        return [by_id[version.id] for version in versions if version.id in by_id]

    def _save_facts(self) -> None:
        with write_transaction():
            self._plan.save(update_fields=["facts"])


def _listed_late(facts: Facts) -> Q:
    """The versions that existed, unknown, when pieces were dropped."""
    if "forgot_at" not in facts:
        return Q(id__in=[])
    forgot_at = datetime.fromisoformat(facts["forgot_at"])
    existed = Q(memory_id=facts["memory_id"], created_at__lte=forgot_at) & ~Q(operation="deleted")
    return existed & ~Q(id__in=facts["known_ids"])


def _reaches(listed: set[str], version_id: str) -> bool:
    """Whether the listing has the version, or a later one. Versions are listed in the order of writing."""
    if version_id in listed:
        return True
    awaited = Version.objects.filter(id=version_id).first()
    if awaited is None:
        return bool(listed)
    later = Version.objects.filter(memory_id=awaited.memory_id, created_at__gt=awaited.created_at)
    return not listed.isdisjoint(later.values_list("id", flat=True))


def _undeleted_from(memory_ids: set[str]) -> set[str]:
    creations = Step.objects.filter(action=Step.Action.CREATE, result_id__in=memory_ids)
    source_ids = [ids[0] for ids in creations.values_list("source_ids", flat=True) if ids]
    return set(Version.objects.filter(id__in=source_ids).values_list("memory_id", flat=True))


def _one_per_memory(versions: Iterable[Version]) -> list[Version]:
    """Stops at one more than is shown, which is enough to say that there are more."""
    found: dict[str, Version] = {}
    for version in versions:
        found.setdefault(version.memory_id, version)
        if len(found) > OTHERS_SHOWN:
            break
    return list(found.values())


def unredacted(found: list[aims.Place]) -> list[Version]:
    """The versions at these places that have not been redacted since."""
    versions = Version.objects.filter(redacted_at=None).select_related("memory", "store")
    by_id = versions.in_bulk([place["version_id"] for place in found])
    return [by_id[place["version_id"]] for place in found if place["version_id"] in by_id]


def leftovers(facts: Facts, *, with_other_memories: bool) -> list[Leftover]:
    found = [_leftover(version, _reason(version, facts)) for version in unredacted(facts.get("left", []))]
    if with_other_memories:
        found += [_leftover(version, IN_OTHER) for version in unredacted(facts.get("elsewhere", []))]
    return found


def _leftover(version: Version, reason: str) -> Leftover:
    return Leftover(
        store_id=version.store_id, memory_id=version.memory_id, version_id=version.id, reason=reason
    )


def _reason(version: Version, facts: Facts) -> str:
    if Version.objects.filter(_listed_late(facts), id=version.id).exists():
        return LISTED_LATE
    if version.memory_id != facts["memory_id"]:
        return IN_ORIGINAL
    if version.is_current:
        return IN_CURRENT
    return IN_EARLIER
