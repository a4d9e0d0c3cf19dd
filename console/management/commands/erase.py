import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from console.erasure import cases, reach
from console.erasure.terms import summaries
from console.erasure.terms.subject import Terms
from console.management.erasing import ErasureCommand
from console.models import Erasure
from console.models.erasure import Flags

_MATCH_FIELDS = ("store_id", "memory_id", "version_ids", "named", "archived", "choice")


class Command(ErasureCommand):
    help = "Erases the terms on stdin, one a line, from every memory and version, and prints the receipt."
    scoped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--reference", required=True, help="a ticket number for the receipt")
        parser.add_argument(
            "--delete-archived", action="store_true", help="delete matching memories in archived stores"
        )
        parser.add_argument(
            "--delete-named", action="store_true", help="delete a memory or store whose name holds a term"
        )

    def run(self, **options: Any) -> None:
        flags = self.common_flags(options) | Flags(
            delete_named=options["delete_named"],
            delete_archived=options["delete_archived"],
        )
        case = cases.open_text_case(
            reference=options["reference"],
            terms=self.read_stdin(),
            scope=options["store"],
            by=self.actor,
            flags=flags,
        )
        for line in sorted({value.line for value in Terms(case).read().left_out}):
            self.say(f"Warning: part of line {line} is not looked for, as other people have it too.")
        with self.carried_out([case]):
            self._warn(case)
            if case.state == Erasure.State.PREVIEW:
                self._preview(case, as_json=options["json"])
            else:
                self._result(case, as_json=options["json"])

    def _warn(self, case: Erasure) -> None:
        if "per_term" not in case.facts:
            return
        for position, count in case.facts["per_term"].items():
            if not count:
                self.say(f"Term {int(position) + 1} has no hit. Check how it is written.")
        for number, count in summaries.broad_terms(case):
            self.say(f"Warning: term {number} matches {count:,} memories.")
        for session in reach.running_sessions(set(case.matches.values_list("store_id", flat=True))):
            self.say(f"Warning: {session.id} is running with an affected store attached.")

    def _preview(self, case: Erasure, *, as_json: bool) -> None:
        found = case.matches.filter(session_id="").values(*_MATCH_FIELDS)
        session_ids = list(case.matches.exclude(session_id="").values_list("session_id", flat=True))
        counts = asdict(summaries.summary(case))
        complete = self.report_coverage(case)
        if as_json:
            preview = {
                "status": "preview" if complete else "incomplete",
                "reference": case.reference,
                "counts": counts,
                "hits": [count for _, count in summaries.hits(case)],
                "matches": list(found),
                "sessions": session_ids,
                "unread_stores": sorted(case.facts["unread"]),
            }
            self.stdout.write(json.dumps(preview, indent=2))
        else:
            for match in found:
                what = "store details"
                if match["memory_id"]:
                    what = f"{match['memory_id']}  {len(match['version_ids'])} versions"
                self.show(f"{match['choice']:8}{match['store_id']}  {what}")
            for session_id in session_ids:
                self.show(f"replace {session_id}  title or metadata")
            self.show(", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items()))
        self.say("Nothing was changed. Add --apply to erase.")
        self.finish(complete=complete)

    def _result(self, case: Erasure, *, as_json: bool) -> None:
        result = self.result_of(case)
        if as_json:
            self.stdout.write(json.dumps(result, indent=2))
        else:
            self.show_result(result)
        self.finish(complete=result["status"] == "complete")
