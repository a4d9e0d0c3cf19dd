import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.utils import timezone

from console.erasure import cases, runner
from console.erasure.intake import lists, opening, tables
from console.erasure.person import work
from console.erasure.receipts import Json
from console.management.base import usage_error
from console.management.erasing import ErasureCommand
from console.models import Erasure
from console.models.erasure import Flags

_NOT_AN_ERASURE = "This is an access request, so nothing was erased. Answer it in the console."
_OPEN_ALREADY = (
    "This request is open already, with other identifiers or choices, so this row was not used. "
    "Finish or cancel it in the console."
)


class Command(ErasureCommand):
    help = "Erases the people in a CSV or .xlsx file, one request a row, and prints a receipt for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", metavar="FILE", help="with a reference column; - reads stdin")
        parser.add_argument(
            "--delete-stores", action="store_true", help="delete a store that is surely theirs"
        )
        parser.add_argument(
            "--possible",
            choices=["erase", "leave"],
            default="",
            help="answer every possible match; without it they are left, and the receipt is incomplete",
        )

    def run(self, **options: Any) -> None:
        found = lists.read_file(_read(options["file"]))
        for note in found.notes:
            self.say(f"Warning: {note}")
        flags = self.common_flags(options) | Flags(
            delete_stores=options["delete_stores"], possible=options["possible"]
        )
        results = self._erase(found.rows, flags)
        for result in results:
            if options["json"]:
                self.stdout.write(json.dumps(result))
            elif "open_questions" in result:
                self._show_preview(result)
            else:
                self.show_result(result)
        if not options["apply"]:
            self.say("Nothing was changed. Add --apply to erase.")
        self.finish(complete=all(result["status"] != "incomplete" for result in results))

    def _erase(self, rows: list[lists.Row], flags: Flags) -> list[Json]:
        """A request that is open already is carried on, not opened again."""
        erasures = [row for row in rows if row.type == Erasure.Type.PERSON]
        intake = self._prepare(erasures, flags)
        resumed = {}
        with runner.held_back():
            for row in erasures:
                case = intake.known.get(row.number)
                if case and opening.take_over(row, case, flags=flags, by=self.actor):
                    resumed[row.number] = case
            cases.save_new(list(intake.new.values()))
        running = intake.new | resumed
        # A run that was killed in its last moments leaves cases that lack only the scrub.
        nearly_done = Erasure.objects.filter(state=Erasure.State.VERIFYING, receipt__has_key="status")
        with self.carried_out(list(intake.new.values()), [*resumed.values(), *nearly_done]):
            return [self._result(row, running.get(row.number)) for row in rows]

    def _prepare(self, rows: list[lists.Row], flags: Flags) -> opening.Intake:
        """An id that is a number is checked against the stores, so those are read first."""
        intake = opening.prepare(rows, by=self.actor, flags=flags)
        if not intake.problems and any(row.numbers for row in rows if row.number in intake.new):
            began = timezone.now()
            self.catch_up()
            intake = opening.prepare(rows, by=self.actor, flags=flags)
            for case in intake.new.values():
                # That was their pass, which need not be made twice.
                case.facts["pass_at"] = began.isoformat()
        lists.refuse(intake.problems)
        return intake

    def _result(self, row: lists.Row, case: Erasure | None) -> Json:
        if case is None:
            problem = _OPEN_ALREADY if row.type == Erasure.Type.PERSON else _NOT_AN_ERASURE
            return {"reference": row.reference, "status": "incomplete", "problems": [problem]}
        if case.state != Erasure.State.PREVIEW:
            return self.result_of(case)
        matches = list(case.matches.all())
        keys = [row.person.clue_key(*identifier) for identifier in row.person.identifiers()]
        return {
            "reference": case.reference,
            "status": "preview" if self.report_coverage(case) else "incomplete",
            "as_of": case.facts["as_of"],
            "counts": asdict(work.totals(matches)),
            "hits": [case.facts["per_term"][key] for key in dict.fromkeys(keys)],
            "open_questions": len(case.facts["asked"]),
            "stores_to_delete": [match.store_id for match in matches if match.deletes_store],
            "unread_stores": sorted(case.facts["unread"]),
        }

    def _show_preview(self, preview: Json) -> None:
        counts = preview["counts"] | {
            "open_questions": preview["open_questions"],
            "identifiers_without_a_hit": preview["hits"].count(0),
        }
        parts = [f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items() if count]
        self.show(f"{preview['reference']}  {', '.join(parts) or 'nothing to do'}")
        for store_id in preview["stores_to_delete"]:
            self.show(f"  delete {store_id}")


def _read(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(tables.MOST_BYTES + 1)
    try:
        with Path(name).open("rb") as file:
            return file.read(tables.MOST_BYTES + 1)
    except OSError as error:
        usage_error(f"The list could not be read: {error.strerror}.")
