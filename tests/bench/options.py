"""The benchmarks' command line."""

import argparse
import pkgutil
import random
from pathlib import Path

from tests.bench import suites
from tests.bench.labs import SHAPES

_SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]
# It needs 10 GB of disk.
_ONLY_BY_NAME = "huge"
_QUICK = {"suites": ["pages", "searching", "commands"], "sizes": ["medium"], "runs": 8}


def _parser():
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"quick, or any of {', '.join(_SUITES)}")
    add("--seed", type=int, default=random.randrange(10**6))
    add("--runs", type=int, default=30, help="requests to time for each page")
    add(
        "--sizes",
        nargs="+",
        choices=SHAPES,
        default=["small", "large", "wide"],
        help="the workspaces for pages, searching and commands",
    )
    add("--stores", nargs="+", type=int, default=[50, 5000], help="the workspaces for defaults")
    add("--real-time", action="store_true", help="run defaults on the default budget at every size")
    add("--labs", type=Path, metavar="FOLDER", help="keep the workspaces here, for other runs to share")
    add("--pii-sample", type=Path, help="labelled personal data, for the detectors' accuracy")
    add("--markdown", type=Path, help="a folder of ordinary Markdown, for false findings")
    add("--notes-repository", type=Path, help="a git repository of Markdown notes, for triage")
    add("--postgres", metavar="URL", help="a PostgreSQL server on which to create databases")
    return parser


def read_options():
    parser = _parser()
    options = parser.parse_args()
    if options.suites == ["quick"]:
        vars(options).update(_QUICK)
    if unknown := set(options.suites) - set(_SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    if not options.suites:
        options.suites = [name for name in _SUITES if name != _ONLY_BY_NAME]
    return options
