"""Every command in `commands.toml`, with the budget lifted: seconds, API calls and peak memory."""

import subprocess
import time
from functools import partial

from tests.bench.scene import Scene
from tests.bench.tables import COMMANDS, Cell, by_size

_MOST_MB = 200


def measure(labs):
    targets = {_label(name): f"≤ {_MOST_MB} MB" for name, command in COMMANDS.items() if not command.serves}
    return by_size(labs, _run_all, targets)


def _label(name):
    return f"`{COMMANDS[name].run.split()[0]}`: {name}"


def _run_all(lab):
    scene = Scene(lab)
    for name, command in COMMANDS.items():
        yield _label(name), partial(_time, lab, scene, command)


def _time(lab, scene, command):
    arguments = command.run.format_map(scene.values).split()
    if command.serves:
        return _time_to_listen(lab, arguments)
    ran = lab.run(*arguments, stdin=command.stdin.format_map(scene.values), ok=command.ok)
    return Cell(f"{ran.seconds:.1f} s, {ran.calls:,} calls, {ran.peak_mb:.0f} MB", ran.peak_mb <= _MOST_MB)


def _time_to_listen(lab, arguments):
    began = time.perf_counter()
    with lab.running(*arguments, stdout=subprocess.PIPE) as process:
        assert "http://" in process.stdout.readline()
        return Cell(f"{time.perf_counter() - began:.1f} s")
