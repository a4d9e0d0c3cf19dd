"""What a check reports."""

from typing import Literal, NamedTuple


class Result(NamedTuple):
    level: Literal["ok", "note", "problem"]
    message: str


def ok(message: str) -> Result:
    return Result("ok", message)


def note(message: str) -> Result:
    return Result("note", message)


def problem(message: str) -> Result:
    return Result("problem", message)
