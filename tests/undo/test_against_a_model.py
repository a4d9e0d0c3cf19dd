"""Random histories on a few paths that clash. Every line is unique, so a model can say whose it is."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from console.sandbox.errors import Refusal
from tests.support import command, contents, writes
from tests.writers import ago

PATHS = ["/a", "/b", "/c", "/d", "/a/x", "/e/f", "/e"]
ROUNDS = 8


@dataclass
class Without:
    """A memory as it would be had the session never written."""

    lines: set[str] = field(default_factory=set)
    path: str | None = None
    deleted: bool = False


class World:
    """The model goes by id. So unless `replacing`, the session leaves alone the paths that it emptied."""

    def __init__(self, workspace, seed, *, replacing=True):
        self.workspace = workspace
        self.rng = random.Random(seed)
        self._numbers = count()
        self._replacing = replacing
        self._emptied = set()
        self.store = workspace.create_store(f"Seed {seed}")["id"]
        self.session = workspace.create_session("Random", [self.store])["id"]
        self.model: dict[str, Without] = {}
        self.session_paths: set[tuple[str, str]] = set()

    def act(self, times, share):
        """`share` is how much of it the session does."""
        for _ in range(times):
            by = self.session if self.rng.random() < share else None
            live = sorted(self.workspace.memories(self.store), key=lambda memory: memory["path"])
            acts = [self._create, self._edit, self._rename, self._delete]
            act = self.rng.choices(acts, [3, 5, 4, 1])[0] if live else self._create
            with suppress(Refusal):
                act(by, self.rng.choice(live or [None]))

    def _line(self):
        return f"line {next(self._numbers)}\n"

    def _create(self, by, _):
        path = self.rng.choice(PATHS)
        if by and path in self._emptied:
            return
        lines = [self._line() for _ in range(3)]
        made = self.workspace.create_memory(self.store, path, "".join(lines), by)
        self.model[made["id"]] = Without() if by else Without(set(lines), path)

    def _edit(self, by, memory):
        old = memory["content"].splitlines(keepends=True)
        new, at = list(old), self.rng.randint(0, len(old))
        new[at : at + self.rng.randint(0, 1)] = [self._line() for _ in range(self.rng.randint(0, 1))]
        self.workspace.update_memory(self.store, memory["id"], "".join(new), by=by)
        if not by:
            model = self.model[memory["id"]]
            model.lines = model.lines - (set(old) - set(new)) | (set(new) - set(old))

    def _rename(self, by, memory):
        path = self.rng.choice([path for path in PATHS if path != memory["path"]])
        if by and path in self._emptied:
            return
        self.workspace.update_memory(self.store, memory["id"], path=path, by=by)
        if by:
            self.session_paths.add((memory["id"], path))
        elif (model := self.model[memory["id"]]).path:
            model.path = path

    def _delete(self, by, memory):
        self.workspace.delete_memory(self.store, memory["id"], by)
        self.model[memory["id"]].deleted = not by
        if by and not self._replacing:
            self._emptied.add(memory["path"])


def test_undoing_a_session_that_wrote_alone_gives_the_store_back_exactly(workspace):
    for seed in range(ROUNDS):
        world = World(workspace, seed)
        world.act(12, share=0)
        before = contents(workspace, world.store)
        world.act(30, share=1)
        assert command("undo_session", world.session, "--apply").code == 0, seed
        assert contents(workspace, world.store) == before, seed


def test_undoing_among_other_writers_leaves_just_their_work_or_holds_back(sandbox, workspace):
    states = Counter()
    for seed in range(ROUNDS * 2):
        world = World(workspace, seed, replacing=False)
        world.act(10, share=0)
        world.act(16, share=0.5)
        before = {memory["id"]: memory for memory in workspace.memories(world.store)}
        ran = command("undo_session", world.session, "--apply")
        steps = [line.split() for line in ran.out.splitlines()]
        states.update(step[0] for step in steps)
        held = {step[2] for step in steps if step[0] == "held"}
        assert ran.code == bool(held), seed

        after = {memory["id"]: memory for memory in workspace.memories(world.store)}
        assert [after.pop(key, None) for key in held] == [before.get(key) for key in held], seed
        wanted = {key: m for key, m in world.model.items() if key not in held and not m.deleted}
        wanted = {key: m for key, m in wanted.items() if m.lines or m.path}
        texts = sorted(sorted(memory["content"].splitlines(keepends=True)) for memory in after.values())
        assert texts == sorted(sorted(model.lines) for model in wanted.values()), seed
        for key in after.keys() & wanted.keys():
            if wanted[key].path and (key, wanted[key].path) not in world.session_paths:
                assert after[key]["path"] == wanted[key].path, seed

        sandbox.calls.clear()
        command("undo_session", world.session, "--apply")
        assert writes(sandbox) == [], seed
    assert set(states) == {"done", "held"}
    assert states["done"] > states["held"]


def test_whatever_replaced_what_no_line_of_anyone_else_is_lost(sandbox, workspace):
    for seed in range(ROUNDS * 2):
        world = World(workspace, seed)
        world.act(8, share=0)
        world.act(24, share=0.7)
        theirs = {line for memory in world.model.values() if not memory.deleted for line in memory.lines}
        before = live_lines(world)
        ran = command("undo_session", world.session, "--apply")
        assert theirs & before <= live_lines(world), seed
        assert ran.code or live_lines(world) == theirs, (seed, ran)

        sandbox.calls.clear()
        command("undo_session", world.session, "--apply")
        assert writes(sandbox) == [], seed


def live_lines(world):
    texts = contents(world.workspace, world.store).values()
    return {line for text in texts for line in text.splitlines(keepends=True)}


def test_restoring_to_any_times_in_any_order_gives_the_store_as_it_was(workspace):
    for seed in range(ROUNDS // 2):
        world, moments = World(workspace, seed), []
        for _ in range(3):
            world.act(15, share=0.5)
            moments.append((ago(), contents(workspace, world.store)))
        world.act(15, share=0.5)
        for to, then in world.rng.sample(moments, 3):
            ran = command("restore_store", world.store, "--to", to.isoformat(), "--apply")
            assert (ran.code, contents(workspace, world.store)) == (0, then), (seed, ran)
