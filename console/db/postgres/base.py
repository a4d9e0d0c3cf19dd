"""Django's PostgreSQL backend, with a few connections that all of a process's threads share.

The console has a thread for each API call under way, far more than the 100 connections that PostgreSQL
allows. Django's own pool lends a connection until the thread is done with it, so threads that wait for each
other would run out. Here a thread has one only while it has an open cursor or transaction.
"""

import re
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ImproperlyConfigured

try:
    import psycopg
except ImportError:
    raise ImproperlyConfigured(
        'DATABASE_URL names PostgreSQL, which needs an extra. In a checkout: pip install ".[postgres]"'
    ) from None

from django.db.backends.postgresql import base, operations
from psycopg.pq import TransactionStatus
from psycopg.types.json import Jsonb, JsonbDumper
from psycopg.types.string import StrDumperUnknown

CONNECTIONS = 10
_WAIT_SECONDS = 120
# Firewalls drop quiet connections without telling either end.
_IDLE_SECONDS = 60
_DEFAULTS = {"application_name": "memory-console", "connect_timeout": 10}
# The protocol's limit for one statement.
_MOST_PARAMETERS = 65_535
# An error's detail can quote a row. Only some roles may keep that out of the server's log.
_LOG_NO_DETAIL = """
    DO $$ BEGIN SET log_error_verbosity = terse; EXCEPTION WHEN insufficient_privilege THEN NULL; END $$
"""

_places = threading.Semaphore(CONNECTIONS)
# By database name: each connection, and when it was last used.
_idle: defaultdict[str, deque[tuple[psycopg.Connection, float]]] = defaultdict(deque)


class _Text(StrDumperUnknown):
    """PostgreSQL refuses NUL in text. What must stay exact is in `ExactText`, as bytes."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


class _Json(JsonbDumper):
    def dump(self, obj: Any) -> bytes:
        return re.sub(rb"(?<!\\)((?:\\\\)*)\\u0000", rb"\1\\ufffd", bytes(super().dump(obj) or b""))


def _alive(connection: psycopg.Connection) -> bool:
    """Needs no round trip: a server that stopped has left its last message, and then the end of input."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError:
        return False
    return True


class DatabaseOperations(operations.DatabaseOperations):
    def bulk_batch_size(self, fields: Any, objs: Any) -> int:
        # `bulk_update` binds two values for each field.
        return _MOST_PARAMETERS // (2 * len(fields) + 1)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._users: set[object] = set()
        self.execute_wrappers.append(self._fit)

    def _fit(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        """A list of ids that is too long to bind is written into its statement."""
        if not many and params and len(params) > _MOST_PARAMETERS:
            return execute(self.ops.compose_sql(sql, params), None, many, context)
        return execute(sql, params, many, context)

    @property
    def _spare(self) -> deque[tuple[psycopg.Connection, float]]:
        return _idle[self.settings_dict["NAME"]]

    def connect(self) -> None:
        if not _places.acquire(timeout=_WAIT_SECONDS):
            raise psycopg.OperationalError("All of this process's connections stayed busy.")
        self._users.add(self)
        try:
            super().connect()
        except BaseException:
            if self.connection is not None:
                self.connection.close()
                self.connection = None
            _places.release()
            raise
        finally:
            self._users.discard(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> psycopg.Connection:
        with suppress(IndexError):
            while True:
                connection, used_at = self._spare.pop()
                if time.monotonic() - used_at < _IDLE_SECONDS and _alive(connection):
                    return connection
                connection.close()
        new: psycopg.Connection = super().get_new_connection(_DEFAULTS | conn_params)
        new.adapters.register_dumper(str, _Text)
        new.adapters.register_dumper(Jsonb, _Json)
        new.execute(_LOG_NO_DETAIL)
        new.commit()
        return new

    def _prepare_cursor(self, cursor: Any) -> Any:
        wrapped = super()._prepare_cursor(cursor)  # type: ignore[misc]
        self._users.add(cursor)

        def close() -> None:
            try:
                cursor.close()
            finally:
                self._users.discard(cursor)
                self._give_back()

        wrapped.close = close
        return wrapped

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        """Django calls this last when a transaction ends."""
        super().set_autocommit(autocommit, *args, **kwargs)
        self._give_back()

    def _give_back(self) -> None:
        if self.connection is None or self._users or not self.autocommit:
            return
        if self.connection.pgconn.transaction_status != TransactionStatus.IDLE:
            self.close()
            return
        self._spare.append((self.connection, time.monotonic()))
        self.connection = None
        _places.release()

    def _close(self) -> None:
        self.connection.close()
        self._users.clear()
        _places.release()

    def close_pool(self) -> None:
        while self._spare:
            self._spare.pop()[0].close()
