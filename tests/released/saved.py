"""Puts back what `write_fixture.py` saved, as if the release had been killed an hour ago.

Every stored time moves by the same amount, so the trash and the drafts never run out.
"""

import json
import re
import sqlite3
import time
import zipfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

_WRITTEN_TIME = re.compile(r"\b\d{4}-\d\d-\d\d([ T])\d\d:\d\d:\d\d")
# Seconds since 1970 in the rate budget, and microseconds in the sandbox.
_UNIX_TIME = re.compile(r"(?<![\w.-])(1[78]\d{8})(?=\.\d|\d{6}\b)")


class Saved:
    def __init__(self, database):
        with zipfile.ZipFile(Path(__file__).with_name(f"{database}.zip")) as archive:
            self._files = {name: archive.read(name).decode() for name in archive.namelist()}
        written_at = json.loads(self._files["expected.json"])["written_at"]
        self._shift = int(time.time()) - 3600 - written_at
        self.expected = json.loads(self._shifted("expected.json"))

    def restore_sandbox(self, file):
        self._restore_sqlite("sandbox.sql", file)

    def restore_data_folder(self, folder):
        folder.mkdir(mode=0o700)
        (folder / "secret-key").touch(mode=0o600)
        (folder / "secret-key").write_text(self._files["secret-key"])
        for name in self._files:
            if name.startswith("console.sqlite3"):
                pragmas = "PRAGMA page_size=16384; PRAGMA journal_mode=WAL;"
                self._restore_sqlite(name, folder / name.removesuffix(".sql"), pragmas)

    def restore_postgresql(self, connection):
        connection.execute(self._shifted("postgresql.sql"))

    def _restore_sqlite(self, name, file, pragmas=""):
        file.touch(mode=0o600)
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(pragmas + self._shifted(name))

    def _shifted(self, name):
        text = _WRITTEN_TIME.sub(self._shift_written_time, self._files[name])
        return _UNIX_TIME.sub(lambda match: str(int(match[1]) + self._shift), text)

    def _shift_written_time(self, match):
        moment = datetime.fromisoformat(match[0]) + timedelta(seconds=self._shift)
        return moment.isoformat(sep=match[1])
