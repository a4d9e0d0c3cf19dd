"""Runs the suites in `suites/`, each a module with `measure(labs)`, and prints Markdown tables."""

import compileall
import importlib
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests import processes
from tests.bench import suites
from tests.bench.labs import Labs
from tests.bench.options import read_options


def run_suite(name, labs):
    """Prints each row as it is measured. Returns whether the suite ran to its end."""
    print(f"\n## {name}\n\n| Work | Measured | Target |\n|---|---|---|", flush=True)
    began = time.monotonic()
    try:
        for row in importlib.import_module(f"{suites.__name__}.{name}").measure(labs):
            verdict = " **missed**" if row.met is False else ""
            print(f"| {row.what} | {row.measured} | {row.target}{verdict} |", flush=True)
    except Exception:
        print(f"\n**The suite failed.**\n\n```\n{traceback.format_exc()}```")
        return False
    finally:
        labs.discard_used()
        print(f"\nThe suite took {time.monotonic() - began:,.0f} s.", flush=True)
    return True


def main():
    options = read_options()
    # So that a run which is told to stop ends its servers and removes its files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # As in an installed console, so that no command's time includes compiling it.
    compileall.compile_dir(processes.MANAGE.parent / "console", quiet=1)
    with tempfile.TemporaryDirectory(prefix="console-bench-") as root:
        labs = Labs(Path(root), options)
        print(f"Seed {options.seed}")
        failed = [name for name in options.suites if not run_suite(name, labs)]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
