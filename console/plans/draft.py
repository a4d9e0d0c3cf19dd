"""What a planner returns, and how planning or approving can be refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from console.api import limits, paths
from console.models import Step
from console.models.fields import to_bytes

REFERENCE_CHARS = 100


class Invalid(Exception):
    """A plain reason, for the person, why nothing was done."""


@dataclass
class Draft:
    kind: str
    steps: list[Step]
    store_id: str = ""
    reference: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    subject: str = ""


def valid_path(typed: str) -> str:
    if not typed.strip():
        raise Invalid("Give the memory a path, such as /notes/todo.md.")
    path = paths.tidy(typed)
    if problem := paths.problem(path):
        raise Invalid(problem)
    return path


def valid_content(content: str) -> str:
    if (size := len(to_bytes(content))) > limits.CONTENT_BYTES:
        raise Invalid(
            f"The text is {size:,} bytes long, and a memory holds at most {limits.CONTENT_BYTES:,}."
        )
    return content


def valid_reference(typed: str) -> str:
    reference = " ".join(typed.split())
    if len(reference) > REFERENCE_CHARS or not reference.isprintable():
        raise Invalid(f"A reference is up to {REFERENCE_CHARS} visible characters, such as a ticket number.")
    return reference
