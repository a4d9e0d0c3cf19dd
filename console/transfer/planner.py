"""Plans an import against a store that has just been caught up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import NotRequired, TypedDict

from django.conf import settings

from console.api.paths import ancestors
from console.mirror import tree
from console.models import Plan, Step, Store
from console.plans import executor
from console.plans.draft import Draft
from console.plans.steps import check_writable, hold
from console.transfer.reading import Unusable
from console.transfer.upload import File, Upload

KIND = "import"
_TWICE = "Two files with different text would get this path."
_ALSO_FOLDER = "The import also has a folder at this path."
_NESTS = "The store has a folder at this path, or a memory where the path needs a folder."
_DIFFERS = "The store has different text at this path, and overwriting was not asked for."
_NO_ROOM = "The store has no room for all the new files."
_CLUTTER = "Systems and apps leave such files in folders, so it is skipped."


class Facts(TypedDict):
    new: int
    changed: int
    refused: int
    room: int
    overwrite: bool
    # The ids of the memories that had the file's text already, and of their heads.
    unchanged: list[str]
    unchanged_heads: NotRequired[list[str]]
    skipped: NotRequired[int]
    has_history: NotRequired[bool]
    # How the files differ from what their export's manifest lists.
    edited: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]


class Import:
    """An unchanged file gets no step. Any other that will not be written is held, with its reason.

    The steps hold no text until they are saved, as all of it together can be hundreds of megabytes.
    """

    def __init__(self, store: Store, upload: Upload, *, overwrite: bool) -> None:
        check_writable(store)
        self._store = store
        self._refused: list[Step] = []
        self._changed: list[tuple[Step, File]] = []
        self._new: list[tuple[Step, File]] = []
        self._unchanged: dict[str, str] = {}
        self._skipped = [self._skipping(name) for name in sorted(upload.skipped)]
        files = upload.files()
        self._sort(files)
        room = max(0, settings.CONSOLE_STORE_CAPACITY - tree.live(store.id).count())
        if len(self._new) > room:
            for step, _ in self._new:
                hold(step, "full", _NO_ROOM)
        if not overwrite:
            for step, _ in self._changed:
                hold(step, "differs", _DIFFERS)
        self.facts = Facts(
            new=len(self._new),
            changed=len(self._changed),
            refused=len(self._refused),
            room=room,
            overwrite=overwrite,
            unchanged=list(self._unchanged),
            unchanged_heads=list(self._unchanged.values()),
            skipped=len(self._skipped),
            has_history=upload.has_history,
            edited=sum(file.sha != file.exported_sha for file in files if file.sha and file.exported_sha),
            added=upload.by_hand["added"],
            removed=upload.by_hand["removed"],
        )

    def preview(self) -> Draft:
        """For showing only. Each text is read, to learn whether it is held back, and then let go."""
        writes = []
        for planned, file in [*self._changed, *self._new]:
            step = _with_text(planned, file)
            executor.hold_back(Draft(KIND, [step], self._store.id))
            step.content = None
            writes.append(step)
        return Draft(KIND, [*self._refused, *writes, *self._skipped], self._store.id)

    def propose(self, *, by: str) -> Plan:
        plan = executor.propose(Draft(KIND, self._refused, self._store.id, facts=self.facts), by=by)
        try:
            executor.add_steps(plan, (_with_text(*pair) for pair in [*self._changed, *self._new]))
            executor.add_steps(plan, self._skipped)
        except BaseException:
            executor.cancel(plan)
            raise
        return plan

    def _sort(self, files: list[File]) -> None:
        rows = tree.live(self._store.id).values_list("path", "id", "head_id", "sha", named=True)
        known = {row.path: row for row in rows}
        occupied = tree.Occupied.of(self._store.id)
        for file in _with_clashes(files):
            memory = known.get(file.path)
            step = Step(action=Step.Action.CREATE, store_id=self._store.id, path=file.path)
            if file.problem:
                self._refused.append(_refuse(step, file.problem))
            elif memory is None and occupied.in_the_way_of(file.path):
                self._refused.append(_refuse(step, _NESTS))
            elif memory is None:
                self._new.append((step, file))
            elif memory.sha == file.sha:
                self._unchanged[memory.id] = memory.head_id
            else:
                step.action = Step.Action.UPDATE
                step.path = None
                step.memory_id = memory.id
                step.base_id = memory.head_id
                self._changed.append((step, file))

    def _skipping(self, name: str) -> Step:
        step = Step(action=Step.Action.CREATE, store_id=self._store.id, path=name)
        step.state = Step.State.LEFT_OUT
        step.code = "clutter"
        step.reason = _CLUTTER
        return step


def _with_text(planned: Step, file: File) -> Step:
    step = copy(planned)
    if step.state == Step.State.PENDING:
        try:
            step.content = file.text()
        except Unusable as why:
            _refuse(step, str(why))
    return step


def _refuse(step: Step, problem: str) -> Step:
    return hold(step, "refused", f"Refused. {problem}")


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
        problem = _ALSO_FOLDER if path in folders else ""
        if len(rivals) > 1:
            problem = _TWICE
        yield from (replace(file, problem=problem) for file in rivals.values())
