import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from console.db.transactions import write_transaction
from console.erasure import cases, matches, progress, summaries
from console.management.base import ApiCommand
from console.models import Erasure, Match
from console.plans.draft import Invalid

# A worker may take the case first, and then the command waits for it.
_WAIT = 24 * 3600


class Command(ApiCommand):
    help = "Erases the terms on stdin, one a line, from every memory and version, and prints the receipt."
    scoped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--reference", required=True, help="a ticket number for the receipt")
        parser.add_argument(
            "--delete-archived", action="store_true", help="delete matching memories in archived stores"
        )
        parser.add_argument(
            "--delete-named", action="store_true", help="delete what is named after a term, not rename it"
        )
        parser.add_argument("--apply", action="store_true", help="erase; without it, only preview")
        parser.add_argument("--json", action="store_true")

    def run(self, **options: Any) -> None:
        case = cases.open_case(
            reference=options["reference"], terms=self.read_stdin(), scope=options["store"], by=self.actor
        )
        try:
            self._advance(case, options)
            if not options["apply"]:
                return self._preview(case, as_json=options["json"])
            while case.state == Erasure.State.PREVIEW:
                if case.facts["previews"] > progress.ROUNDS:
                    cases.stop(case, by=self.actor)
                else:
                    cases.approve(case, by=self.actor, seen_round=case.facts["previews"])
                self._advance(case, options)
        finally:
            # Nothing was approved, so nothing is to be resumed and the terms must not stay.
            if not case.plans.exists():
                cases.stop(case, by=self.actor)
        if not case.receipt:
            raise Invalid("The case was cancelled.")
        return self._receipt(case.receipt, as_json=options["json"])

    def _advance(self, case: Erasure, options: dict[str, Any]) -> None:
        progress.advance(case, wait=_WAIT, report=self.progress)
        if case.state != Erasure.State.PREVIEW:
            return
        flags = {name: options[name] for name in ("delete_named", "delete_archived")}
        with write_transaction():
            for match in list(case.matches.filter(approved=False)):
                Match.objects.filter(id=match.id).update(choice=matches.unattended_choice(match, **flags))
        for number, count in summaries.broad_terms(case):
            self.say(f"Warning: term {number} matches {count:,} memories.")
        for session in summaries.running_sessions(case):
            self.say(f"Warning: {session.id} is running with an affected store attached.")

    def _preview(self, case: Erasure, *, as_json: bool) -> None:
        found = list(
            case.matches.values("store_id", "memory_id", "version_ids", "named", "archived", "choice")
        )
        summary, unread = summaries.summary(case), case.facts["unread"]
        complete = not unread and not case.facts["list_error"]
        if as_json:
            status = "preview" if complete else "incomplete"
            preview = {
                "status": status,
                "reference": case.reference,
                "counts": asdict(summary),
                "matches": found,
            }
            self.stdout.write(json.dumps(preview | {"unread_stores": sorted(unread)}, indent=2))
        else:
            for match in found:
                what = (
                    f"{match['memory_id']}  {len(match['version_ids'])} versions"
                    if match["memory_id"]
                    else "store details"
                )
                self.show(f"{match['choice']:8}{match['store_id']}  {what}")
            self.show(
                ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in asdict(summary).items())
            )
        for store_id, reason in {
            **unread,
            **({"The store list": e} if (e := case.facts["list_error"]) else {}),
        }.items():
            self.say(f"Incomplete: {store_id} could not be read. {reason}")
        self.say("Nothing was changed. Add --apply to erase.")
        self.finish(complete=complete)

    def _receipt(self, receipt: dict[str, Any], *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps(receipt, indent=2))
        else:
            self.show("{notice} Erasure {reference} is {status}. {statement}".format(**receipt).strip())
            for name, count in receipt["counts"].items():
                self.show(f"  {name.replace('_', ' ')}: {count:,}")
            for item in [*receipt["unread_stores"], *receipt["remaining"]]:
                self.show(f"  {item['store_id']} {item.get('memory_id', '')}: {item['reason']}")
            for problem in receipt["problems"]:
                self.show(f"  {problem}")
            self.show(f"The receipt is at /erasures/{receipt['id']}/ in the console.")
        self.finish(complete=receipt["status"] == "complete")
