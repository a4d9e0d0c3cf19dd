"""Runs the suites in `suites/`, each a module with `measure(labs)`, and prints Markdown tables."""

import argparse
import importlib
import pkgutil
import random
import tempfile
from pathlib import Path

from tests.bench import suites
from tests.bench.data import Prose
from tests.bench.lab import Labs

names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)}; by default all")
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument(
    "--huge", action="store_true", help="also time 1,000,000 versions, which needs 10 GB of disk"
)
parser.add_argument("--pii-sample", type=Path, help="labelled personal data, for the detectors' accuracy")
parser.add_argument("--markdown", type=Path, help="a folder of ordinary Markdown, for false findings")
parser.add_argument("--notes-repository", type=Path, help="a git repository of Markdown notes, for triage")
parser.add_argument("--postgres", metavar="URL", help="a PostgreSQL server on which to create databases")
options = parser.parse_args()
if unknown := set(options.suites) - set(names):
    parser.error(f"no such suite: {', '.join(unknown)}")

print(f"Seed {options.seed}")
with tempfile.TemporaryDirectory(prefix="console-bench-") as root:
    labs = Labs(root, Prose(random.Random(options.seed)), options)
    for name in options.suites or names:
        print(f"\n## {name}\n\n| Work | Measured | Target |\n|---|---|---|", flush=True)
        for row in importlib.import_module(f"{suites.__name__}.{name}").measure(labs):
            print(
                f"| {row.what} | {row.measured} | {row.target}{' **missed**' * (row.met is False)} |",
                flush=True,
            )
