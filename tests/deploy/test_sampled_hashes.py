"""PostgreSQL's statistics keep no hash of a text, with which a guess at it could be confirmed."""

import hashlib
import threading

import pytest
from django.core.management import call_command
from django.db import connection

from console.db.postgres import samples
from console.mirror import scrub
from tests import postgres


def sampled_hashes():
    return postgres.files_holding(
        [hashlib.sha256(text).hexdigest().encode() for text in (b"clean", b"other")]
    )


@postgres.only
def test_no_hash_of_a_text_is_sampled(purged):
    assert "pg_statistic" not in sampled_hashes()
    assert scrub.run()
    assert "pg_statistic" not in sampled_hashes()


@pytest.fixture
def sampled(purged):
    with connection.cursor() as cursor:
        for table, column in (("text", "key"), ("version", "sha"), ("memory", "sha")):
            cursor.execute(f"ALTER TABLE console_{table} ALTER {column} SET STATISTICS 100; ANALYZE")
    assert "pg_statistic" in sampled_hashes()


@postgres.only
def test_an_upgrade_drops_the_hashes_that_were_sampled(sampled):
    call_command("migrate", verbosity=0)
    assert "pg_statistic" not in sampled_hashes()


@postgres.only
def test_an_upgrade_outwaits_a_write_in_another_database_and_says_so(sampled, monkeypatch):
    said = []

    def end_the_write(warning):
        said.append(warning)
        threading.Timer(0.3, other.execute, ["COMMIT"]).start()

    monkeypatch.setattr(samples, "_QUIET_SECONDS", 0.1)
    monkeypatch.setattr(samples._log, "warning", end_the_write)
    with postgres.outsider("postgres") as other:
        other.execute("BEGIN; SELECT pg_current_xact_id()")
        call_command("migrate", verbosity=0)
    assert "waiting for an open transaction" in said[0]
    assert "pg_statistic" not in sampled_hashes()
