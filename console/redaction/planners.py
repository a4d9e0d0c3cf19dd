"""Plans a redaction: the new head first, then the old versions, then a check of the result."""

from collections.abc import Collection
from typing import cast

from console.mirror import timelines
from console.models import Memory, Plan, Step, Version
from console.plans.draft import Draft, Invalid, valid_reference
from console.plans.steps import memory_step
from console.redaction import aims, read_back
from console.redaction.aims import Aim, Facts
from console.redaction.choices import OWN_DELETION, Selection
from console.text.matching import for_pieces

KIND = "redact"


def redaction(selection: Selection, *, version_ids: Collection[str], reference: str) -> Draft:
    """`version_ids` are the ticks that the person saw. No version is redacted that is not among them."""
    memory = selection.memory
    cleaning = selection.cleaning
    reference = valid_reference(reference)
    if for_pieces(selection.pieces).matches(reference):
        raise Invalid("The reference holds the text to be removed, and references are kept for good.")
    ticked = set(version_ids)
    steps = []
    if cleaning:
        ticked.add(cleaning.head.id)
        steps.append(cleaning.step())
    elif not memory.deleted_at and memory.head_id in ticked:
        raise Invalid("The current version has to be cleaned or deleted before it can be redacted.")
    targets = [version_id for version_id in reversed(timelines.ids(memory)) if version_id in ticked]
    if not targets:
        raise Invalid("Tick at least one version to redact.")
    steps += [memory_step(Step.Action.REDACT, memory, version_id=version_id) for version_id in targets]
    if cleaning and cleaning.delete and OWN_DELETION in ticked:
        steps.append(memory_step(Step.Action.REDACT, memory))
    return _draft(memory, steps, _aim(selection, ticked), reference)


def rest_of(plan: Plan) -> Draft:
    """Redacts what an ended redaction left, except a current version."""
    facts = cast(Facts, plan.facts)
    memory = Memory.objects.filter(id=facts["memory_id"]).first()
    if memory is None:
        raise Invalid("The API no longer has this memory, so there is nothing left to redact.")
    pieces = aims.pieces_at(facts.get("left", []))
    left = read_back.unredacted(facts.get("left", []))
    steps = [
        memory_step(Step.Action.REDACT, version.memory, version_id=version.id)
        for version in left
        if not version.is_current
    ]
    for refused in plan.steps.filter(action=Step.Action.REDACT).exclude(state=Step.State.DONE):
        steps.append(
            Step(
                action=Step.Action.REDACT,
                store_id=refused.store_id,
                memory_id=refused.memory_id,
                version_id=refused.version_id,
            )
        )
    aim = Aim(pieces=pieces, hashes=[], spared=[], whole_history=False)
    if not pieces:
        aim["hashes"] = _hashes(left)
        others = memory.versions.filter(sha__in=aim["hashes"]).exclude(id__in=[each.id for each in left])
        aim["spared"] = list(others.values_list("id", flat=True))
    return _draft(memory, steps, aim, plan.reference)


def _aim(selection: Selection, ticked: set[str]) -> Aim:
    aim = Aim(pieces=selection.pieces, hashes=[], spared=[], whole_history=False)
    cleaning = selection.cleaning
    # A memory that was only renamed, or whose every piece was unticked, keeps its text on purpose.
    if selection.pieces or (cleaning and not cleaning.delete):
        return aim
    versions = list(selection.memory.versions.filter(redacted_at=None).only("sha", "size"))
    aim["hashes"] = _hashes([version for version in versions if version.id in ticked])
    hashes = set(aim["hashes"])
    aim["spared"] = [version.id for version in versions if version.id not in ticked and version.sha in hashes]
    aim["whole_history"] = selection.unredacted <= ticked and (cleaning is None or OWN_DELETION in ticked)
    return aim


def _hashes(versions: list[Version]) -> list[str]:
    return sorted({version.sha for version in versions if version.sha and version.size})


def _draft(memory: Memory, steps: list[Step], aim: Aim, reference: str) -> Draft:
    check = memory_step(Step.Action.REPLAN, memory, stage=1, payload=dict(aim))
    return Draft(KIND, [*steps, check], memory.store_id, reference, Facts(memory_id=memory.id))
