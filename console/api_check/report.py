"""What a check found."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict

from console.models import ApiCheck

OUT_OF_REACH = (
    "The check cannot try what takes 30 days, thousands of writes or paid tokens: when versions expire, "
    "how many memories a store holds, and starting, changing or deleting sessions and dreams."
)


class Verdict(StrEnum):
    UNSAFE = "unsafe"
    UNTRIED = "untried"
    DIFFERS = "differs"
    AGREED = "agreed"


HEADINGS = {
    Verdict.UNSAFE: "Makes the console unsafe",
    Verdict.UNTRIED: "Could not be tried",
    Verdict.DIFFERS: "Differs harmlessly",
    Verdict.AGREED: "Agreed",
}


class Result(TypedDict):
    name: str
    expected: str
    verdict: str
    note: str


@dataclass(frozen=True)
class Report:
    check: ApiCheck

    def having(self, verdict: Verdict) -> list[Result]:
        return [result for result in self.check.results if result["verdict"] == verdict]

    @property
    def sections(self) -> list[tuple[str, list[Result]]]:
        """Each heading that has results, the worst first."""
        return [(HEADINGS[verdict], found) for verdict in Verdict if (found := self.having(verdict))]

    @property
    def outcome(self) -> str:
        """One of `started`, `unsafe`, `incomplete` and `done`, as the audit log has it."""
        if self.check.state != ApiCheck.State.ENDED:
            return "started"
        if self.having(Verdict.UNSAFE):
            return "unsafe"
        if self.check.problem or self.check.store_may_remain or self.having(Verdict.UNTRIED):
            return "incomplete"
        return "done"

    @property
    def summary(self) -> str:
        return {
            "started": "The check is under way.",
            "unsafe": "Unsafe: this API breaks a rule that the console relies on. "
            "Set CONSOLE_READ_ONLY=1, and report this result.",
            "incomplete": "Incomplete: the check did not finish, so it proves nothing yet. Run it again.",
            "done": "The API behaves as the console needs.",
        }[self.outcome]
