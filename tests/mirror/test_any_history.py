"""After any mix of changes and faults, a reconcile leaves the mirror equal to the server."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from console import budget
from console.api.errors import ApiError
from console.mirror import live, store_list, sync
from console.sandbox import Fault, Refusal
from tests.mirror.comparing import assert_mirrors
from tests.text.generated import seeded

PICK = st.integers(0, 50)
TEXTS = st.sampled_from(["", "a", "b", "nul\0", "crlf\r\n"])
PATHS = st.sampled_from(["/a", "/b", "/A", "/d/a", "/d/b"])
FAULTS = st.sampled_from(
    [{"status": 500}, {"html": True}, {"drop": "before"}, {"status": 403}, {"status": 429}]
)


def machine(sandbox):
    workspace = sandbox.workspace

    class Histories(RuleBasedStateMachine):
        @initialize(spread=st.sampled_from([timedelta(0), timedelta(seconds=1), timedelta(days=1)]))
        def begin(self, spread):
            """A spread of nothing gives equal times, and a day gives versions that a catch-up misses."""
            for store in workspace.stores():
                workspace.delete_store(store["id"])
            store_list.refresh(budget.get_client(), accept_vanished=True)
            self.spread, self.clock = spread, timezone.now() - 60 * spread
            self.stores = [workspace.create_store(name, at=self.clock)["id"] for name in ("kept", "other")]
            for store in self.stores:
                self.write(self.stores.index(store), "/a", "a")

        def now(self):
            self.clock += self.spread
            return self.clock

        def pick(self, index, what):
            found = [item for store in workspace.stores() for item in what(store["id"])]
            found.sort(
                key=lambda item: (
                    item["memory_store_id"] == self.stores[0],
                    str(item["path"]),
                    item["created_at"],
                )
            )
            return found[index % len(found)] if found else None

        @rule(index=PICK, path=PATHS, text=TEXTS)
        def write(self, index, path, text):
            with suppress(Refusal):
                workspace.create_memory(self.stores[index % 2], path, text, at=self.now())

        @rule(index=PICK, path=st.none() | PATHS, text=TEXTS)
        def edit_or_rename(self, index, path, text):
            if memory := self.pick(index, workspace.memories):
                with suppress(Refusal):
                    workspace.update_memory(
                        memory["memory_store_id"], memory["id"], text, path, at=self.now()
                    )

        @rule(index=PICK)
        def delete(self, index):
            if memory := self.pick(index, workspace.memories):
                workspace.delete_memory(memory["memory_store_id"], memory["id"], at=self.now())

        @rule(index=PICK, expire=st.booleans())
        def redact_or_expire(self, index, expire):
            if version := self.pick(index, workspace.versions):
                with suppress(Refusal):
                    workspace.expire([version["id"]]) if expire else workspace.redact(
                        version["memory_store_id"], version["id"]
                    )

        @rule(change=st.sampled_from(["rename", "rename", "archive", "delete"]), name=st.sampled_from("xy"))
        def change_store(self, change, name):
            with suppress(Refusal):
                if change == "rename":
                    workspace.update_store(self.stores[1], name=name)
                else:
                    getattr(workspace, f"{change}_store")(self.stores[1])

        @rule(index=PICK)
        def open_a_page(self, index):
            if version := self.pick(index, workspace.versions):
                with suppress(ApiError):
                    live.for_page(version["memory_store_id"], version["memory_id"])

        @rule(
            full=st.booleans(),
            fault=st.none() | FAULTS,
            skip=st.integers(0, 6),
            short=st.booleans(),
            lag=st.booleans(),
        )
        def sync(self, full, fault, skip, short, lag):
            sandbox.quirks.short_pages, sandbox.quirks.listing_lag = short, 300 * lag
            sandbox.faults.extend([Fault(skip=skip, times=4, **fault)] if fault else [])
            sync.run(full=full)
            sandbox.faults.clear()
            sandbox.quirks.listing_lag = 0

        def teardown(self):
            if hasattr(self, "stores"):
                assert sync.run(full=True).complete
                assert_mirrors(workspace)

    return Histories


def test_a_reconcile_leaves_the_mirror_equal_to_the_server(sandbox):
    quick = settings(seeded, max_examples=30, stateful_step_count=25)
    run_state_machine_as_test(machine(sandbox), settings=quick)
