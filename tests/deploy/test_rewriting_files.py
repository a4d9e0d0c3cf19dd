import os
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from sqlite3 import connect as real_connect

import pytest
from django.db import IntegrityError, connection, connections

from console.db import checkpoints, files, sqlite
from console.db.postgres import swap
from console.db.transactions import write_transaction
from console.mirror import scrub
from console.models import Memory, Plan, Step, Store, Text, Version
from tests import postgres
from tests.deploy.conftest import SECRET
from tests.support import files_holding, text_of

_SCHEMA = """
    SELECT indexdef FROM pg_indexes WHERE schemaname = current_schema()
    UNION ALL SELECT concat(conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint
    UNION ALL SELECT concat_ws(' ', table_name, column_name, data_type, column_default, is_nullable,
                               is_identity)
              FROM information_schema.columns WHERE table_schema = current_schema()
    UNION ALL SELECT sequencename FROM pg_sequences
    UNION ALL SELECT concat(grantee, table_name, privilege_type) FROM information_schema.table_privileges
"""


def test_a_scrub_that_cannot_write_is_still_owed(purged, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("the limit is SQLite's")
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "init_command", "PRAGMA query_only=ON")
    assert not scrub.run()
    assert scrub.owed()


def test_a_scrub_leaves_the_rows_and_no_trace(purged):
    before = list(Version.objects.order_by("id").values())
    assert scrub.run()
    assert files_holding(SECRET) == []
    assert list(Version.objects.order_by("id").values()) == before
    assert not scrub.owed()


def test_readers_see_every_row_throughout(purged):
    seen, done = set(), threading.Event()

    def read():
        try:
            while not done.wait(0.001):
                seen.add(tuple(sorted(m.head.content for m in Memory.objects.select_related("head__text"))))
        finally:
            connections.close_all()

    readers = [threading.Thread(target=read) for _ in range(3)]
    for reader in readers:
        reader.start()
    try:
        results = [files.rewrite() for _ in range(2)]
        alive = [reader.is_alive() for reader in readers]
    finally:
        done.set()
    for reader in readers:
        reader.join()
    assert (results, alive, seen) == ([True] * 2, [True] * 3, {("clean", "other")})


def test_a_search_does_not_wait_for_the_mirrors_writer(viewer, purged):
    def search():
        try:
            return viewer.post("/search/", {"q": "other"}, follow=True)
        finally:
            connections.close_all()

    with ThreadPoolExecutor() as thread, write_transaction():
        assert "b.md" in text_of(thread.submit(search).result(timeout=60))


@pytest.mark.skipif(bool(postgres.URL), reason="Only on SQLite")
def test_a_scrub_stays_owed_while_a_reader_keeps_the_log(purged, monkeypatch):
    monkeypatch.setattr(files, "_TRIES_AFTER_VACUUM", 2)
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM console_text")
        assert not scrub.run()
        assert scrub.owed()
    assert scrub.run()
    assert files_holding(SECRET) == []


@pytest.mark.skipif(bool(postgres.URL), reason="Only on SQLite")
def test_a_vacuum_makes_its_copy_beside_the_database(sandbox, settings):
    Text.objects.bulk_create(Text(key=str(n), is_path=False, content="x" * 100_000) for n in range(100))
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA temp_store_directory=''")
    # The copy is unlinked as soon as it is opened, so only the folder's time shows that it was there.
    os.utime(settings.CONSOLE_DATA_DIR, (0, 0))
    assert files.rewrite()
    assert settings.CONSOLE_DATA_DIR.stat().st_mtime > 0


@postgres.only
def test_the_search_of_the_files_reaches_tables_toast_and_indexes(purged):
    found = " ".join(files_holding(SECRET))
    for part in ("console_version ", "pg_toast", "console_mem_store_"):
        assert part in f"{found} "
    assert "pg_statistic" not in found


@postgres.only
@pytest.mark.parametrize("has_read", ["1", "count(*) FROM console_text"])
def test_a_scrub_gives_way_to_an_open_snapshot(purged, monkeypatch, has_read):
    monkeypatch.setattr(swap, "_TRIES", 2)
    with postgres.outsider() as backup:
        backup.execute(f"BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT {has_read}")
        assert not scrub.run()
        assert scrub.owed()
        assert backup.execute("SELECT count(*) FROM console_memory").fetchone() == (2,)
    monkeypatch.undo()
    assert scrub.run()
    assert files_holding(SECRET) == []


@postgres.only
def test_swapped_tables_keep_their_names_rules_rights_and_counters(sandbox):
    plan = Plan.objects.create(kind="edit", actor="system:tests")
    last = Step.objects.create(plan=plan, action="create").id
    Step.objects.all().delete()
    with postgres.outsider() as admin:
        admin.execute("GRANT SELECT ON console_text TO pg_monitor")
        before = sorted(admin.execute(_SCHEMA))
        assert files.rewrite()
        assert sorted(admin.execute(_SCHEMA)) == before
    assert Step.objects.create(plan=plan, action="create").id == last + 1
    with pytest.raises(IntegrityError):
        Step.objects.create(plan_id="missing", action="create")


@postgres.only
def test_a_migration_still_finds_a_swapped_tables_indexes(sandbox):
    assert files.rewrite()
    with connection.schema_editor() as editor:
        for index in Version._meta.indexes:
            editor.remove_index(Version, index)
            editor.add_index(Version, index)
    with connection.cursor() as cursor:
        names = connection.introspection.get_constraints(cursor, Version._meta.db_table)
    assert {index.name for index in Version._meta.indexes} < set(names)


@pytest.fixture
def on_statement(monkeypatch):
    """Functions to call with each statement that a purge runs on SQLite."""
    if postgres.URL:
        pytest.skip("Only on SQLite")
    listeners = []

    def connect(*args, **options):
        opened = real_connect(*args, **options)
        opened.set_trace_callback(lambda statement: [listen(statement) for listen in listeners])
        return opened

    monkeypatch.setattr(sqlite3, "connect", connect)
    return listeners


def test_no_write_can_race_a_checkpoint(purged, on_statement):
    """Before 3.51.3, SQLite can lose a write that restarts the log while a checkpoint begins."""
    could_write = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(real_connect(connection.settings_dict["NAME"], timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    could_write.append(True)
                except sqlite3.OperationalError:
                    could_write.append(False)

    on_statement.append(try_to_write)
    assert files.checkpoint()
    assert set(could_write) == {False}
    assert SECRET.encode() not in Path(f"{connection.settings_dict['NAME']}-wal").read_bytes()


def test_a_long_log_is_emptied_by_the_console_and_never_by_sqlite(sandbox, on_statement, monkeypatch):
    for alias in connections:
        with connections[alias].cursor() as cursor:
            assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    Text.objects.create(key="long", is_path=False, content="a" * 2_000_000)
    assert sqlite.log_bytes("default") > 2_000_000
    monkeypatch.setattr(checkpoints, "LONGEST_LOG_BYTES", 1_000_000)
    deadline = time.monotonic() + 60
    while sqlite.log_bytes("default") > 1_000_000:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert len(Text.objects.get(key="long").content) == 2_000_000


@postgres.only
def test_the_server_is_told_to_log_no_detail_of_an_error(sandbox):
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW log_error_verbosity").fetchone() == ("terse",)


def test_the_process_wide_temporary_folder_is_set_only_once(sandbox, on_statement):
    assert files.rewrite()
    statements = []
    on_statement.append(statements.append)
    assert files.rewrite()
    assert statements
    assert not any("temp_store_directory=" in statement for statement in statements)


@pytest.mark.skipif(bool(postgres.URL), reason="Only on SQLite")
def test_a_scrub_finishes_while_others_read_and_write(purged):
    done = threading.Event()

    def keep_busy(writes):
        with closing(
            real_connect(connection.settings_dict["NAME"], timeout=60, isolation_level=None)
        ) as other:
            count = 0
            while not done.wait(0.01):
                other.execute("SELECT count(*) FROM console_text").fetchall()
                if writes:
                    other.execute("UPDATE console_store SET description = ?", [b"%d" % count])
                    count += 1
            return count

    with ThreadPoolExecutor() as pool:
        writer, *_ = [pool.submit(keep_busy, writes) for writes in (True, False, False)]
        try:
            assert all(files.rewrite() for _ in range(5))
        finally:
            done.set()
    assert Store.objects.get().description == str(writer.result() - 1)
    assert files_holding(SECRET) == []
