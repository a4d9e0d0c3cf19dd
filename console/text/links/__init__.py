"""Links from one memory to another: finding them, following them and mending them."""

from .directory import INDEX_NAMES, Directory, absolute, is_index, is_note, name_key
from .mending import mend
from .reading import WIKI_LINK, Target, declared_name, mentioned_paths, targets

__all__ = [
    "WIKI_LINK",
    "Directory",
    "absolute",
    "INDEX_NAMES",
    "Target",
    "declared_name",
    "is_index",
    "is_note",
    "mend",
    "mentioned_paths",
    "name_key",
    "targets",
]
