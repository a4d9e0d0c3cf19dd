"""The release wrote values' hashes into the audit log, and kept a dismissal after its value was gone."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest

from tests import postgres, processes
from tests.released.conftest import box, environment, expected, folder, saved  # noqa: F401

# ruff: noqa: F811


@pytest.fixture(scope="module")
def database(folder, environment):
    @contextmanager
    def connect(suffix=""):
        if postgres.URL:
            with psycopg.connect(environment["DATABASE_URL"], autocommit=True) as connection:
                yield connection
        else:
            file = folder / "data" / f"console.sqlite3{suffix}"
            with closing(sqlite3.connect(file, isolation_level=None)) as connection:
                yield connection

    return connect


@pytest.fixture(scope="module")
def files_holding(folder, database):
    def files_holding(digest):
        if not postgres.URL:
            files = [file for file in (folder / "data").rglob("*") if file.is_file()]
            return [file.name for file in files if digest.encode() in file.read_bytes()]
        with database() as connection:
            return postgres.files_holding([digest.encode()], connection)

    return files_holding


@pytest.fixture(scope="module", autouse=True)
def upgraded(folder, environment, expected, database, files_holding):
    erased = expected["digests"]["erased"]
    with database() as connection:
        connection.execute(
            "INSERT INTO console_verdict (digest, state, actor, at) "
            f"VALUES ('{erased}', 'dismissed', 'user:1', '2027-01-01 00:00:00')"
        )
        connection.execute("ANALYZE")
    assert files_holding(erased)
    ran = processes.run(folder, "scan", settings=environment)
    assert ran.returncode == 0, ran.stderr


def test_an_erased_values_hash_is_in_no_file(expected, files_holding):
    assert files_holding(expected["digests"]["erased"]) == []


def test_verdicts_on_values_that_are_still_held_are_kept(expected, database):
    with database() as connection:
        verdicts = dict(connection.execute("SELECT state, digest FROM console_verdict").fetchall())
    assert verdicts == {state: expected["digests"][state] for state in ("dismissed", "flagged")}


def test_the_audit_log_keeps_its_rows_without_the_hashes_and_is_still_append_only(database):
    with database(".ledger") as connection:
        rows = connection.execute(
            "SELECT target FROM console_auditevent WHERE action IN ('reveal', 'finding')"
        )
        assert set(rows.fetchall()) == {("",)}
        for statement in ("UPDATE console_auditevent SET actor = ''", "DELETE FROM console_auditevent"):
            with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
                connection.execute(statement)
