"""What a person should know before a change is made: data that stops parsing, and links that break."""

from dataclasses import dataclass, field

from console.links import services as links
from console.models import Step, Version
from console.text.structure import front_matter, parse_problem

MEND = "mend"
LEAVE = "leave"


@dataclass(frozen=True)
class Cautions:
    parse_problem: str = ""
    breakage: links.Breakage = field(default_factory=links.Breakage)


class Unconfirmed(Exception):
    """The person has yet to answer a caution."""


def about(step: Step) -> Cautions:
    """For a step that updates or deletes a memory."""
    base = Version.objects.select_related("text").filter(id=step.base_id).first()
    problem = ""
    if base and step.content is not None:
        problem = _stops_parsing(base, step.path or base.path or "", step.content)
    links.catch_up([step])
    return Cautions(problem, links.breakage([step]))


def links_known_to_break(step: Step) -> links.Breakage:
    """A quick look in the console's copy, for a page. `about` has the last word."""
    return links.breakage([step], most=links.READ_FOR_A_PAGE)


def _stops_parsing(base: Version, path: str, text: str) -> str:
    before = base.content or ""
    if parse_problem(base.path or "", before):
        return ""
    if problem := parse_problem(path, text):
        return problem
    # Taking the front matter out altogether is no slip.
    if text.lstrip().startswith("--") and front_matter(before)[0] and not front_matter(text)[0]:
        return "The front matter can no longer be read. Its keys go between two lines of three dashes."
    return ""
