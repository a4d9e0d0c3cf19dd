from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from console import audit_log
from console.management.base import usage_error
from console.management.planning import PlanCommand
from console.models import Step
from console.replace import choices, finishing, planners
from console.replace.replacement import Replacement
from console.replace.scope import Scope
from console.text.tokens import body, split_lines


class Command(PlanCommand):
    help = "Replaces a text in every current memory. Two lines come on stdin: the old text and the new."
    scoped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--whole-words", action="store_true")
        parser.add_argument(
            "--inside-numbers", action="store_true", help="also where it is part of a longer number"
        )
        parser.add_argument("--ignore-case", action="store_true")

    def run(self, **options: Any) -> None:
        lines = [body(line) for line in split_lines(self.read_stdin())]
        if len(lines) < 2 or any(map(str.strip, lines[2:])):
            usage_error("Give two lines on stdin: the old text, then the new. The second may be empty.")
        replacement = Replacement(lines[0], lines[1], options["ignore_case"], options["whole_words"])
        replacement.validate()
        outcome = self.catch_up(options["store"])
        draft = planners.replace(
            replacement,
            Scope(options["store"]),
            wants_part=lambda line: options["inside_numbers"],
            just_read=True,
        )
        groups = choices.groups(step for step in draft.steps if step.memory_id)
        if left := sum(group.times for group in groups if not group.ticked):
            self.say(f"Lines left alone, as it is part of a longer number there: {left:,}.")
            self.say("--inside-numbers changes those too, and --whole-words only where it stands alone.")
        if not draft.steps:
            self.say("No current memory has exactly that text. Spaces and case count.")
        else:
            self.say("Earlier versions keep the old text. To remove it for good, use `erase`.")
        if not options["apply"]:
            self._show_lines([group for group in groups if group.ticked])
        self.carry_out(draft, apply=options["apply"], complete=outcome.complete)

    def _show_lines(self, groups: list[choices.Group]) -> None:
        shown = [(group.step.store_id, group.step.memory_id) for group in groups]
        audit_log.record_shown(self.actor, shown, where="preview")
        for group in groups:
            pieces = group.pieces
            self.show("Once:" if group.times == 1 else f"{group.times:,} times:")
            self.show("  - " + "".join(piece.same + piece.old for piece in pieces))
            self.show("  + " + "".join(piece.same + piece.new for piece in pieces))

    def _list(self, steps: Iterable[Step], planned_paths: Mapping[int, str | None]) -> Counter[str]:
        """The closing check is no change, so it is listed only if it met trouble of its own."""
        worth_listing = (step for step in steps if step.memory_id or step.code not in ("", finishing.SHORT))
        return super()._list(worth_listing, planned_paths)
