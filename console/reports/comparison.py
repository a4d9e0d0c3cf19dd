"""Two stores' current memories, path by path."""

from typing import NamedTuple

from console.mirror import tree

KINDS = {
    "changed": "Different text",
    "removed": "Only in the first",
    "added": "Only in the second",
    "same": "The same",
}


class Pair(NamedTuple):
    kind: str
    path: str
    first_id: str
    second_id: str
    # For a path that only one store has: where the other has the very same text.
    twin_path: str = ""


def compare(first_id: str, second_id: str) -> list[Pair]:
    first, second = _files(first_id), _files(second_id)
    in_first, in_second = ({sha: path for path, (_, sha) in side.items()} for side in (first, second))
    pairs = []
    for path in sorted(first.keys() | second.keys()):
        (old_id, old), (new_id, new) = first.get(path, ("", "")), second.get(path, ("", ""))
        if old_id and new_id:
            pairs.append(Pair("same" if old == new else "changed", path, old_id, new_id))
        elif old_id:
            pairs.append(Pair("removed", path, old_id, "", in_second.get(old, "")))
        else:
            pairs.append(Pair("added", path, "", new_id, in_first.get(new, "")))
    return pairs


def _files(store_id: str) -> dict[str, tuple[str, str]]:
    rows = tree.live(store_id).values_list("path", "id", "head__sha")
    return {path: (memory_id, sha) for path, memory_id, sha in rows if path and sha}
