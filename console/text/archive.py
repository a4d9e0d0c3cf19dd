"""Writes a ZIP as a stream, holding one chunk at a time."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

Entry = tuple[str, bytes | Iterable[bytes]]


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> Iterator[bytes]:
        if self._written:
            yield bytes(self._written)
            self._written.clear()


def stream(entries: Iterable[Entry]) -> Iterator[bytes]:
    """If `entries` raises, the directory at the end is never yielded, so the file is not a valid ZIP."""
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in entries:
            if isinstance(content, bytes):
                archive.writestr(name, content)
            else:
                with archive.open(name, "w", force_zip64=True) as file:
                    for chunk in content:
                        file.write(chunk)
                        yield from sink.take()
            yield from sink.take()
    yield from sink.take()
