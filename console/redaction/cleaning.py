"""What replaces a memory's current version, so that it can be redacted."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from console.memories import services as memories
from console.models import Step, Version
from console.plans.draft import Invalid
from console.text.pieces import removed_pieces

UNCHANGED = (
    "The text and path are unchanged. The current version cannot be redacted until a different one "
    "replaces it, so remove the sensitive text or delete the memory."
)


@dataclass(frozen=True, repr=False)
class Cleaning:
    head: Version
    content: str
    path: str
    delete: bool

    def step(self) -> Step:
        """The update or deletion. Raises `Invalid` if it cannot be made."""
        if self.delete:
            return memories.delete(self.head.memory, seen_head=self.head.id).steps[0]
        steps = memories.edit(self.head, content=self.content, path=self.path).steps
        # An update that changes nothing writes no version, so the head would stay unredactable.
        if not steps:
            raise Invalid(UNCHANGED)
        return steps[0]

    def removed(self) -> list[str]:
        """The pieces that were taken out of the text and the path."""
        if self.delete:
            return []
        return [*removed_pieces(self.head.content or "", self.content), *self._removed_names()]

    def _removed_names(self) -> list[str]:
        new_path = self.step().path
        if new_path is None:
            return []
        kept = new_path.split("/")
        *folders, file_name = (self.head.path or "").split("/")
        names = [folder for folder in folders if folder not in kept]
        if file_name not in kept:
            names.append(PurePosixPath(file_name).stem)
        return names
