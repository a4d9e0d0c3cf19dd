"""Replaces a table with a copy of its live rows, which leaves old rows and index entries behind.

VACUUM FULL would lock readers out for as long as it copies, and would copy dead rows that some transaction
might still see. Here only writers wait for the copy, and readers for the moment in which it takes the name.
"""

import time
from contextlib import suppress
from typing import Any

from django.db import OperationalError, transaction
from django.db.backends.utils import CursorWrapper

from console.db.postgres import samples

_COPY = "console_rewritten"
_TRIES = 40
_PAUSE_SECONDS = 0.15

_INDEXES = """
    SELECT i.indexrelid::regclass::text, i.indisunique,
           substring(pg_get_indexdef(i.indexrelid) from ' USING .*'),
           CASE c.contype WHEN 'p' THEN 'PRIMARY KEY' WHEN 'u' THEN 'UNIQUE' END
    FROM pg_index i LEFT JOIN pg_constraint c ON c.conindid = i.indexrelid AND c.contype <> 'f'
    WHERE i.indrelid = %(table)s::regclass
"""
_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, confrelid::regclass::text,
           quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND %(table)s::regclass IN (conrelid, confrelid)
"""
_SEQUENCES = """
    SELECT pg_get_serial_sequence(%(table)s, attname), pg_get_serial_sequence(%(copy)s, attname)
    FROM pg_attribute WHERE attrelid = %(table)s::text::regclass AND attidentity <> ''
"""
_OWNER = "SELECT relowner::regrole::text FROM pg_class WHERE oid = %(table)s::regclass"
_GRANTS = """
    SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(relacl) WHERE oid = %(table)s::regclass
"""
# The console takes a new snapshot for each statement. To an older snapshot the copy would look empty.
_ONLOOKERS = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND usesysid IS NOT NULL
      AND application_name <> current_setting('application_name')
      AND (backend_xmin IS NOT NULL OR application_name = 'pg_dump')
"""


class InUse(Exception):
    """Someone kept the table locked, or has a snapshot that the swap would break."""


class Swap:
    """Use it in a transaction of its own, so that a crash at any point leaves the table as it was."""

    def __init__(self, cursor: CursorWrapper, table: str) -> None:
        self._cursor = cursor
        self._table = table
        self._run = cursor.execute

    def run(self) -> None:
        self._stop_writers()
        self._copy()
        renames = [*self._copy_indexes(), *self._copy_sequences()]
        self._copy_rights()
        keys = self._ask(_FOREIGN_KEYS)
        self._stop_readers(sorted({self._table, *(table for key in keys for table in key[:2])}))
        for table, _, name, _ in keys:
            self._run(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        self._run(f"DROP TABLE {self._table}; ALTER TABLE {_COPY} RENAME TO {self._table}")
        for statement in renames:
            self._run(statement)
        for table, _, name, definition in keys:
            self._run(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")

    def _ask(self, query: str) -> list[Any]:
        self._run(query, {"table": self._table, "copy": _COPY})
        return list(self._cursor.fetchall())

    def _stop_writers(self) -> None:
        try:
            # Long enough for autovacuum to give way. Readers do not queue behind this lock.
            self._run(f"SET LOCAL lock_timeout = '5s'; LOCK {self._table} IN SHARE ROW EXCLUSIVE MODE")
        except OperationalError:
            raise InUse from None

    def _stop_readers(self, tables: list[str]) -> None:
        """New readers queue behind a waiting lock, so each try is short."""
        self._run("SET LOCAL lock_timeout = '100ms'")
        for _ in range(_TRIES):
            with suppress(OperationalError, InUse), transaction.atomic():
                self._run(f"LOCK {', '.join(tables)}; SELECT pg_stat_clear_snapshot()")
                if self._ask(_ONLOOKERS):
                    raise InUse
                return
            time.sleep(_PAUSE_SECONDS)
        raise InUse

    def _copy(self) -> None:
        self._run(f"CREATE TABLE {_COPY} (LIKE {self._table} INCLUDING ALL EXCLUDING INDEXES)")
        samples.switch_off(self._cursor, _COPY)
        self._run(f"INSERT INTO {_COPY} SELECT * FROM {self._table}; ANALYZE {_COPY}")

    def _copy_indexes(self) -> list[str]:
        """Returns the statements that give them the names by which migrations know them."""
        renames = []
        for number, (name, unique, definition, constraint) in enumerate(self._ask(_INDEXES)):
            draft = f"{_COPY}_{number}"
            self._run(f"CREATE {'UNIQUE' * unique} INDEX {draft} ON {_COPY}{definition}")
            renames.append(
                f"ALTER TABLE {self._table} ADD CONSTRAINT {name} {constraint} USING INDEX {draft}"
                if constraint
                else f"ALTER INDEX {draft} RENAME TO {name}"
            )
        return renames

    def _copy_sequences(self) -> list[str]:
        renames = []
        for old, new in self._ask(_SEQUENCES):
            self._run("SELECT setval(%s, nextval(%s), false)", [new, old])
            renames.append(f"ALTER SEQUENCE {new} RENAME TO {old.rpartition('.')[2]}")
        return renames

    def _copy_rights(self) -> None:
        self._run(f"ALTER TABLE {_COPY} OWNER TO {self._ask(_OWNER)[0][0]}")
        for privilege, role in self._ask(_GRANTS):
            self._run(f"GRANT {privilege} ON {_COPY} TO {role}")
