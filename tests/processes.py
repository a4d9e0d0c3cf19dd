"""The console as people run it: a process with a data folder of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

MANAGE = Path(__file__).parent.parent / "manage.py"


def environment(folder, **settings):
    inherited = {
        k: v
        for k, v in os.environ.items()
        if not k.startswith(("CONSOLE_", "DATABASE_", "ANTHROPIC_", "DJANGO_"))
    }
    own = {"CONSOLE_DATA_DIR": str(folder / "data"), "CONSOLE_WATCH_KEY": "made-up-watch-key-5d1e"}
    return inherited | own | {k: str(v) for k, v in settings.items()}


def connected(sandbox):
    """Settings for using this sandbox as if it were the real API, with the budget lifted."""
    budget = {"CONSOLE_READS_PER_MINUTE": 6_000_000, "CONSOLE_WRITES_PER_MINUTE": 6_000_000}
    return {"CONSOLE_API_KEY": "made-up-key-91c2", "CONSOLE_API_URL": sandbox.url, **budget}


def start(folder, *args, settings=None, **options):
    """The working folder is `folder`, so that the checkout's own `.env` is never read."""
    arguments = [sys.executable, MANAGE, *map(str, args)]
    return subprocess.Popen(
        arguments, cwd=folder, env=environment(folder, **settings or {}), text=True, **options
    )


def run(folder, *args, settings=None, stdin=""):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = start(folder, *args, settings=settings, **pipes)
    out, err = process.communicate(stdin)
    return subprocess.CompletedProcess(args, process.returncode, out, err)


@contextmanager
def serving(folder, settings=None):
    """Yields the process, with its `url`. Its stderr goes to `serve.log` in the folder."""
    with (folder / "serve.log").open("a") as log:
        process = start(folder, "serve", "--port", 0, settings=settings, stdout=subprocess.PIPE, stderr=log)
    with process:
        try:
            first = process.stdout.readline()
            assert first, (folder / "serve.log").read_text()
            process.url = re.search(r"http://[^/]+", first)[0]
            yield process
        finally:
            process.terminate()
