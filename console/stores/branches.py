"""One page of one folder in a store's tree."""

from console.mirror import tree
from console.mirror.tree import Folder
from console.models import Memory
from console.web.paging import Paged

PAGE = 100

Item = Folder | Memory


def page_of(store_id: str, path: str, *, number: int, selected: Memory | None) -> Paged[Item]:
    """Subfolders, then files. Whichever leads to the selected memory is always on the first page."""
    folders = tree.subfolders(store_id, path)
    start = (number - 1) * PAGE
    # One more than fits, to learn whether there is another page.
    end = start + PAGE + 1
    files = tree.files(store_id, path)[max(0, start - len(folders)) : max(0, end - len(folders))]
    found: list[Item] = [*folders[start:end], *files]
    shown = found[:PAGE]
    pinned = _leading_to(selected, path, folders)
    if pinned and number > 1:
        shown = [item for item in shown if item != pinned]
    elif pinned and pinned not in shown:
        shown.append(pinned)
    return Paged(shown, number, more=len(found) > PAGE)


def _leading_to(selected: Memory | None, path: str, folders: list[Folder]) -> Item | None:
    if selected is None or not selected.path:
        return None
    if selected.folder == path:
        return selected
    return next((folder for folder in folders if selected.path.startswith(f"{folder.path}/")), None)
