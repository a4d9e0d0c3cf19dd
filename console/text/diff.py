"""What changed between two texts."""

from dataclasses import dataclass

from console.text.align import Change, align
from console.text.tokens import split_lines


@dataclass(frozen=True, repr=False)  # A repr would put memory text in tracebacks and logs.
class Diff:
    old_lines: list[str]
    new_lines: list[str]
    changes: list[Change]

    @property
    def added(self) -> int:
        return sum(change.new_end - change.new_start for change in self.changes)

    @property
    def removed(self) -> int:
        return sum(change.old_end - change.old_start for change in self.changes)

    @property
    def same(self) -> bool:
        return not self.changes


def compare(old: str, new: str) -> Diff:
    """Compares lines, endings included. Words are compared only when a diff is shown."""
    old_lines = split_lines(old)
    new_lines = split_lines(new)
    return Diff(old_lines, new_lines, align(old_lines, new_lines, quick=True))
