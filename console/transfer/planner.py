"""Plans an import against a store that has just been caught up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.conf import settings

from console.api.paths import ancestors
from console.mirror import tree
from console.models import Step, Store
from console.plans.draft import Draft
from console.plans.steps import check_writable
from console.transfer.upload import File, Upload

_TWICE = "Two files with different text would get this path."
_ALSO_FOLDER = "The import also has a folder at this path."
_NESTS = "The store has a folder at this path, or a memory where the path needs a folder."
_DIFFERS = "The store has different text at this path, and overwriting was not asked for."
_NO_ROOM = "The store has no room for all the new files."


def plan(store: Store, upload: Upload, *, overwrite: bool) -> Draft:
    """An unchanged file gets no step. Any other that will not be written is held, with its reason."""
    check_writable(store)
    rows = tree.live(store.id).values_list("path", "id", "head_id", "sha", named=True)
    known, occupied = {row.path: row for row in rows}, tree.Occupied.of(store.id)
    new, changed, refused, unchanged = [], [], [], []
    for file in _with_clashes(upload.files()):
        memory = known.get(file.path)
        problem = file.problem or (_NESTS if not memory and occupied.in_the_way_of(file.path) else "")
        step = Step(action=Step.Action.CREATE, store_id=store.id, path=file.path, content=file.content)
        if problem:
            refused.append(_hold(step, "refused", f"Refused. {problem}"))
        elif memory is None:
            new.append(step)
        elif memory.sha == file.sha:
            unchanged.append(memory.id)
        else:
            step.action, step.path = Step.Action.UPDATE, None
            step.memory_id, step.base_id = memory.id, memory.head_id
            changed.append(step if overwrite else _hold(step, "differs", _DIFFERS))
    room = max(0, settings.CONSOLE_STORE_CAPACITY - len(known))
    if len(new) > room:
        new = [_hold(step, "full", _NO_ROOM) for step in new]
    counts = {"new": len(new), "changed": len(changed), "refused": len(refused), **upload.counts}
    facts = counts | {"unchanged": unchanged, "room": room, "overwrite": overwrite}
    return Draft("import", [*refused, *changed, *new], store.id, facts=facts)


def _hold(step: Step, code: str, reason: str) -> Step:
    step.state, step.code, step.reason, step.content = Step.State.HELD, code, reason, None
    return step


def _with_clashes(files: Sequence[File]) -> Iterator[File]:
    """Identical files at one path count once."""
    by_path: dict[str, dict[str, File]] = defaultdict(dict)
    for file in files:
        if file.problem:
            yield file
        else:
            by_path[file.path][file.sha] = file
    folders = {folder for path in by_path for folder in ancestors(path)}
    for path, rivals in by_path.items():
        problem = _TWICE if len(rivals) > 1 else _ALSO_FOLDER if path in folders else ""
        yield from (replace(file, problem=problem) for file in rivals.values())
