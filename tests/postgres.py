"""What tests need on PostgreSQL. TEST_DATABASE_URL must name a superuser, who alone may read its files."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connection, connections
from django.db.models.signals import post_migrate
from django.dispatch import receiver

URL = os.environ.get("TEST_DATABASE_URL", "")

# Every table, TOAST table, index and catalogue of this database.
_FILES = """
    SELECT coalesce(pg_filenode_relation(0, substring(file from '^[0-9]+')::oid)::text, file)
    FROM pg_database, pg_ls_dir('base/' || oid) file
    WHERE datname = current_database() AND EXISTS (
        SELECT FROM pg_read_binary_file('base/' || oid || '/' || file, 0, 1073741000, true) content,
                    unnest(%(needles)s::bytea[]) needle
        WHERE position(needle IN content) > 0)
"""
# ANALYZE compresses its samples whatever the column says, so these are also read as values.
_SAMPLES = """
    SELECT 'pg_statistic' FROM pg_stats, unnest(%(needles)s::bytea[]) needle,
                               concat(most_common_vals, histogram_bounds) sample
    WHERE schemaname = current_schema()
      AND (position(needle IN convert_to(sample, 'UTF8')) > 0
           OR position(encode(needle, 'hex') IN sample) > 0)
"""
_COMPRESSED = """
    SELECT attrelid::regclass::text, quote_ident(attname)
    FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
      AND attstorage = 'x' AND NOT attisdropped
"""


@receiver(post_migrate)
def _store_text_uncompressed(app_config, using, **_):
    """A search of the files would miss a secret inside a long value that TOAST had compressed."""
    if app_config.label == "console" and connections[using].vendor == "postgresql":
        with connections[using].cursor() as cursor:
            cursor.execute(_COMPRESSED)
            for table, column in cursor.fetchall():
                cursor.execute(f"ALTER TABLE {table} ALTER {column} SET STORAGE EXTERNAL")


def files_holding(needles, database=connection):
    with database.cursor() as cursor:
        cursor.execute("CHECKPOINT")
        cursor.execute(f"{_FILES} UNION {_SAMPLES}", {"needles": list(needles)})
        return sorted(name for (name,) in cursor.fetchall())


def url_of(name, server=URL):
    return urlsplit(server)._replace(path=f"/{name}").geturl()


def outsider(name=None, server=URL):
    """A connection that is not the console's, by default to the test database."""
    return psycopg.connect(url_of(name or connection.settings_dict["NAME"], server), autocommit=True)


@contextmanager
def new_database(server=URL):
    """The name of an empty database, which is dropped afterwards."""
    name = f"console_{secrets.token_hex(6)}"
    with outsider("postgres", server) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield name
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


only = pytest.mark.skipif(not URL, reason="Needs PostgreSQL: set TEST_DATABASE_URL")
