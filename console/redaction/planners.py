"""Plans taking sensitive text out of one memory: the new head first, then the old versions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from console.memories import services as memories
from console.mirror import occurrences, timelines
from console.models import Memory, Step, Version
from console.plans.draft import Draft, Invalid, valid_reference
from console.plans.steps import memory_step
from console.text.diff import removed_pieces
from console.text.matching import for_pieces

# Stands for the `deleted` version that the plan itself will write, which keeps the path.
OWN_DELETION = "deletion"
UNCHANGED = (
    "The text and path are unchanged. The current version cannot be redacted until a different one "
    "replaces it, so remove the sensitive text or delete the memory."
)


@dataclass(frozen=True)
class Cleaning:
    """What replaces the head."""

    head: Version
    content: str
    path: str
    delete: bool

    def step(self) -> Step:
        if self.delete:
            return memories.delete(self.head.memory, seen_head=self.head.id).steps[0]
        # An update that changes nothing writes no version, so the head would stay unredactable.
        if not (steps := memories.edit(self.head, content=self.content, path=self.path).steps):
            raise Invalid(UNCHANGED)
        return steps[0]

    def removed(self) -> list[str]:
        if self.delete:
            return []
        kept = self.step().path
        gone = [s for s in (self.head.path or "").split("/") if kept and s not in kept.split("/")]
        names = [PurePosixPath(name).stem if name == self.head.memory.name else name for name in gone]
        return [*removed_pieces(self.head.content or "", self.content), *names]


def holders(memory: Memory, pieces: Sequence[str]) -> dict[str, list[int]]:
    """For each version that holds any of the pieces, their positions in the list."""
    found: dict[str, list[int]] = {}
    for position, piece in enumerate(pieces):
        for version_id in occurrences.in_memory(for_pieces([piece]), memory.id):
            found.setdefault(version_id, []).append(position)
    return found


def plan(
    memory: Memory,
    *,
    version_ids: Collection[str],
    cleaning: Cleaning | None,
    pieces: Sequence[str],
    reference: str,
) -> Draft:
    reference = valid_reference(reference)
    if pieces and for_pieces(pieces).matches(reference):
        raise Invalid("The reference holds the text to be removed, and references are kept for good.")
    ticked = {*version_ids, *([cleaning.head.id] if cleaning else ())}
    targets = [version_id for version_id in reversed(timelines.ids(memory)) if version_id in ticked]
    if not targets:
        raise Invalid("Tick at least one version to redact.")
    if cleaning is None and not memory.deleted_at and memory.head_id in ticked:
        raise Invalid("The current version has to be cleaned or deleted before it can be redacted.")
    if cleaning and cleaning.delete and OWN_DELETION in ticked:
        targets.append("")
    steps = [cleaning.step()] if cleaning else []
    steps += [memory_step(Step.Action.REDACT, memory, version_id=version_id) for version_id in targets]
    return Draft("redact", steps, memory.store_id, reference, {"memory_id": memory.id})
