"""Random work on a few files, done the way agents do it. A model says which lines each file should keep."""

import random
from collections import Counter
from itertools import count

from tests.support import command, contents, writes
from tests.undo import replacing
from tests.writers import Writer

FILES = ["/a.md", "/b.md", "/c.md"]
SEEDS = [*range(30), 111]


class Desk:
    """`wanted` has each file's lines as they would be had the session never written."""

    def __init__(self, workspace, seed):
        self.workspace = workspace
        self.rng = random.Random(seed)
        self.numbers = count()
        self.store = workspace.create_store(f"Seed {seed}")["id"]
        self.agent = self._new_writer()
        self.colleague = self._new_writer()
        self.wanted = {path: {self._new_line() for _ in range(5)} for path in FILES}
        self.removed_by_others = []
        for path, lines in self.wanted.items():
            self.colleague.put(path, "".join(sorted(lines)))

    def _new_writer(self):
        return Writer(self.workspace, self.store, self.workspace.create_session("", [self.store])["id"])

    def _new_line(self):
        return f"- fact {next(self.numbers)}\n"

    def files(self):
        found = contents(self.workspace, self.store)
        return {path: text.splitlines(keepends=True) for path, text in found.items()}

    def work(self, times):
        own = [self._add, self._remove, self._replace, self._move]
        others = [self._add, self._remove, self._replace, self._remove_newest, self._write_again]
        for _ in range(times):
            path = self.rng.choice(FILES)
            if self.rng.random() < 0.4:
                self.rng.choice(own)(self.agent, path)
            else:
                self.rng.choice(others)(self.colleague, path)

    def _with(self, writer, path, line):
        lines = self.files()[path]
        lines.insert(self.rng.randint(0, len(lines)), line)
        if writer is self.colleague:
            self.wanted[path].add(line)
        return "".join(lines)

    def _add(self, writer, path):
        writer.put(path, self._with(writer, path, self._new_line()))

    def _replace(self, writer, path):
        ways = replacing.WAYS if writer is self.agent else replacing.WAYS[:2]
        self.rng.choice(ways)(writer, path, self._with(writer, path, self._new_line()))

    def _remove(self, writer, path, line=None):
        lines = self.files()[path]
        line = line or self.rng.choice(lines)
        if len(lines) == 1:
            return None
        lines.remove(line)
        writer.put(path, "".join(lines))
        if writer is self.colleague:
            self.wanted[path].discard(line)
            self.removed_by_others.append((path, line))
        return line

    def _remove_newest(self, writer, path):
        self._remove(writer, path, max(self.files()[path], key=lambda line: int(line.split()[-1])))

    def _write_again(self, writer, _):
        if self.removed_by_others:
            path, line = self.removed_by_others.pop()
            if line not in self.files()[path]:
                writer.put(path, self._with(writer, path, line))

    def _move(self, writer, path):
        target = self.rng.choice([other for other in FILES if other != path])
        line = self._remove(writer, path)
        if line and line not in self.files()[target]:
            writer.put(target, self._with(writer, target, line))


def lines_in(files):
    return {line for path in FILES for line in files.get(path, ())}


def test_each_file_keeps_just_the_lines_of_others_or_stays_as_it_is(sandbox, workspace):
    outcomes = Counter()
    for seed in SEEDS:
        desk = Desk(workspace, seed)
        desk.work(14)
        before = desk.files()
        ran = command("undo_session", desk.agent.by, "--apply")
        after = desk.files()
        held = {row.split()[3] for row in ran.out.splitlines() if row.startswith("held")}
        assert ran.code == bool(held), (seed, ran)

        for path in FILES:
            if path in held:
                assert after[path] == before[path], seed
            else:
                assert sorted(after[path]) == sorted(desk.wanted[path]), (seed, path)
        assert set(after) <= {*FILES, *held}, seed
        assert lines_in(before) & lines_in(desk.wanted) <= lines_in(after), seed

        sandbox.calls.clear()
        command("undo_session", desk.agent.by, "--apply")
        assert writes(sandbox) == [], seed
        outcomes.update("held" if path in held else "undone" for path in FILES)
    assert outcomes["undone"] > 2 * outcomes["held"] > 0, outcomes
