import json
from argparse import ArgumentParser
from typing import Any

from console import audit_log
from console.management.base import ApiCommand, usage_error
from console.mirror import search
from console.mirror.candidates import Query
from console.models import Memory
from console.text.matching import TermError
from console.thread_pool import batches


class Command(ApiCommand):
    help = "Lists the versions and stores that match the words on stdin."
    scoped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--history", action="store_true", help="include old versions and deleted memories"
        )
        parser.add_argument("--whole-words", action="store_true")
        parser.add_argument("--json", action="store_true", help="print JSON lines")

    def run(self, **options: Any) -> None:
        query = Query(
            self.read_stdin().strip(), options["history"], options["whole_words"], tuple(options["store"])
        )
        try:
            query.matcher  # noqa: B018 - reads the query, so that a bad one is refused before the sync
        except TermError as error:
            usage_error(f"{error} The words come on stdin.")
        outcome = self.catch_up(query.store_ids)
        audit_log.record(self.actor, "search")
        for store in search.stores(query):
            self._print(options["json"], store.id, None, None, True, store.name)
        for rows in batches(search.every_version(query)):
            live = Memory.objects.filter(id__in={row.memory_id for row in rows}, deleted_at=None)
            heads = set(live.values_list("head_id", flat=True))
            for row in rows:
                # An old version's path may have been redacted since it was mirrored.
                label = row.path if row.id in heads else "(old version)"
                self._print(options["json"], row.store_id, row.memory_id, row.id, row.id in heads, label)
        self.finish(complete=outcome.complete)

    def _print(
        self,
        as_json: bool,
        store_id: str,
        memory_id: str | None,
        version_id: str | None,
        current: bool,
        label: str | None,
    ) -> None:
        ids = {"store_id": store_id, "memory_id": memory_id, "version_id": version_id}
        if as_json:
            self.stdout.write(json.dumps(ids | {"current": current}))
        else:
            self.show("  ".join(filter(None, [*ids.values(), label])))
