"""Saving a draft onto a memory that someone else may have changed."""

from dataclasses import dataclass

from console.memories import planners
from console.models import Version
from console.plans.draft import Draft, Invalid, valid_path
from console.text.merge import merge


class Unresolved(Exception):
    """The draft cannot be saved until the person has seen the current version and decided."""


@dataclass(frozen=True, repr=False)
class Edit:
    """A draft. `base` is the version that it started from, or None if that one's text is gone."""

    base: Version | None
    content: str
    path: str

    def merged_with(self, theirs: Version) -> str | None:
        """The text with both sides' changes, or None if they overlap."""
        if self.base is None:
            return None
        return merge(self.base.content or "", self.content, theirs.content or "")

    def renames_differently(self, theirs: Version) -> bool:
        """Whether both sides renamed the memory, to different paths."""
        if self.base is None or self.base.path in (self.path, theirs.path):
            return False
        try:
            return valid_path(self.path) != theirs.path
        except Invalid:
            return True


def plan(edit: Edit) -> Draft:
    if edit.base is None:
        raise Unresolved
    return planners.edit(edit.base, content=edit.content, path=edit.path)


def plan_onto(edit: Edit, theirs: Version | None, *, merging: bool, keep_path: str) -> Draft:
    """Merges with the version that a conflict showed, or replaces it. `keep_path` is "mine" or "theirs"."""
    if theirs is None:
        raise Unresolved
    content = edit.merged_with(theirs) if merging else edit.content
    if content is None:
        raise Unresolved
    return planners.edit(theirs, content=content, path=_path(edit, theirs, keep_path))


def _path(edit: Edit, theirs: Version, keep_path: str) -> str:
    if edit.renames_differently(theirs):
        if not keep_path:
            raise Unresolved
        keeps_mine = keep_path == "mine"
    else:
        keeps_mine = edit.path != (edit.base or theirs).path
    return edit.path if keeps_mine else theirs.path or ""
