import threading

import pytest
from django.db import DataError, connection, transaction

from console.db.postgres.base import CONNECTIONS
from console.models import Plan, Store, Text
from console.thread_pool import THREADS, parallel
from tests import postgres

pytestmark = [postgres.only, pytest.mark.usefixtures("sandbox")]

_OURS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'memory-console'"


def test_threads_that_wait_for_each_other_share_a_few_connections():
    together = threading.Barrier(THREADS, timeout=60)

    def job(_):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid(), pg_sleep(0.02)")
            server = cursor.fetchone()[0]
        assert list(Store.objects.iterator()) == []
        together.wait()
        return server

    assert 1 < len(set(parallel(job, range(THREADS)))) <= CONNECTIONS < THREADS


def test_failed_statements_use_up_no_connection():
    for _ in range(CONNECTIONS + 1):
        with pytest.raises(DataError), transaction.atomic():
            Plan.objects.create(kind="edit")
            Plan.objects.create(kind="x" * 99)
    assert Plan.objects.count() == 0


def test_the_first_page_after_the_server_dropped_its_connections_works(viewer):
    assert viewer.get("/stores/").status_code == 200
    with postgres.outsider() as admin:
        assert admin.execute(f"SELECT bool_and(pg_terminate_backend(pid, 10000)) {_OURS}").fetchone()[0]
    assert viewer.get("/stores/").status_code == 200


def test_no_value_is_part_of_the_statement_that_the_server_would_log():
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_query(), %s::text", ["Zanzibar Quince"])
        statement, value = cursor.fetchone()
    assert (value, "Zanzibar" in statement) == ("Zanzibar Quince", False)


def test_more_rows_than_one_statement_can_bind_are_saved():
    Text.objects.bulk_create(Text(key=str(n), is_path=False, content="") for n in range(25_000))
    assert Text.objects.filter(key__in=map(str, range(70_000))).count() == 25_000
