import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from console.erasure import cases
from console.erasure.person import lists, requests, work
from console.erasure.receipts import Json
from console.management.base import usage_error
from console.management.erasing import ErasureCommand
from console.models import Erasure
from console.models.erasure import Flags
from console.plans.draft import Invalid

_NOT_AN_ERASURE = "This is an access request, so nothing was erased. Answer it in the console."


class Command(ErasureCommand):
    help = "Erases the people in a CSV file, one request a row, and prints a receipt for each."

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
        found = lists.read(_read(options["file"]))
        for column in found.ignored_columns:
            self.say(f"Warning: the heading of column {column} is not known, so that column is not used.")
        flags = Flags(
            apply=options["apply"], delete_stores=options["delete_stores"], possible=options["possible"]
        )
        opened = self._open([row for row in found.rows if row.type == Erasure.Type.PERSON], flags)
        with self.carried_out(list(opened.values())):
            results = [self._result(row, opened.get(row.number)) for row in found.rows]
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

    def _open(self, rows: list[lists.Row], flags: Flags) -> dict[int, Erasure]:
        """The cases by row number. Either all are opened, or none."""
        opened = {}
        problems = []
        for row in rows:
            try:
                opened[row.number] = requests.new_request(
                    row.person,
                    reference=row.reference,
                    by=self.actor,
                    received_on=row.received_on,
                    due_on=row.due_on,
                    flags=flags,
                )
            except Invalid as error:
                problems.append(f"Row {row.number}: {error}")
        lists.refuse(problems)
        cases.save_new(list(opened.values()))
        return opened

    def _result(self, row: lists.Row, case: Erasure | None) -> Json:
        if case is None:
            return {"reference": row.reference, "status": "incomplete", "problems": [_NOT_AN_ERASURE]}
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
        return sys.stdin.buffer.read(lists.MOST_BYTES + 1)
    try:
        with Path(name).open("rb") as file:
            return file.read(lists.MOST_BYTES + 1)
    except OSError as error:
        usage_error(f"The list could not be read: {error.strerror}.")
