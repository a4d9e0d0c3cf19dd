"""A small HTTP/1.1 server with a thread for each connection.

`http.server` logs, parses headers as e-mail, and polls to find out that it should stop.
"""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.client import responses
from io import BufferedReader

from console.sandbox.request import Headers, Reply, Request, parse_query

_LINE_BYTES = 65_536
_HEADER_COUNT = 100
_BODY_BYTES = 32 * 1024 * 1024


class Server:
    def __init__(self, host: str, port: int, answer: Callable[[Request], Reply | None]) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._listener = socket.create_server((host, port), family=family, backlog=256)
        self.address: tuple[str, int] = self._listener.getsockname()[:2]
        self._answer = answer
        self._stopping = False
        self._connections: dict[socket.socket, threading.Thread] = {}
        self._acceptor = threading.Thread(target=self._accept, name="sandbox", daemon=True)
        self._acceptor.start()

    def stop(self) -> None:
        self._stopping = True
        # Closing a socket does not wake a thread blocked in accept() on every system; a connection does.
        with suppress(OSError):
            socket.create_connection(self.address, timeout=1).close()
        self._acceptor.join(1)
        self._listener.close()
        connections = self._connections.copy()
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        for thread in connections.values():
            if thread is not threading.current_thread():
                thread.join(1)

    def _accept(self) -> None:
        while not self._stopping:
            with suppress(OSError):
                connection, _ = self._listener.accept()
                thread = threading.Thread(target=self._talk, args=[connection], name="sandbox", daemon=True)
                self._connections[connection] = thread
                thread.start()

    def _talk(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as stream:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self._stopping and self._exchange(connection, stream):
                pass
        del self._connections[connection]

    def _exchange(self, connection: socket.socket, stream: BufferedReader) -> bool:
        """Answers one request, and says whether the connection stays open."""
        if not (line := stream.readline(_LINE_BYTES)):
            return False
        try:
            method, target, protocol = line.decode("ascii").split()
            headers = _read_headers(stream)
            if headers.get("expect") == "100-continue":
                connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
            path, _, query = target.partition("?")
            request = Request(method, path, parse_query(query), headers, _read_body(stream, headers))
        except ValueError:
            connection.sendall(_encode(Reply(400, b"", {"connection": "close"})))
            return False
        if reply := self._answer(request):
            connection.sendall(_encode(reply))
        closing = (
            headers.get("connection", "").lower() == "close" or protocol != "HTTP/1.1" or method == "HEAD"
        )
        return reply is not None and not closing


def _read_headers(stream: BufferedReader) -> Headers:
    headers = Headers()
    for _ in range(_HEADER_COUNT):
        if (line := stream.readline(_LINE_BYTES)) in (b"\r\n", b"\n"):
            return headers
        name, value = line.decode("latin-1").split(":", 1)
        name, value = name.lower(), value.strip()
        headers[name] = f"{headers[name]},{value}" if name in headers else value
    raise ValueError("Too many headers.")


def _read_body(stream: BufferedReader, headers: Headers) -> bytes:
    size = int(headers.get("content-length", 0))
    if "transfer-encoding" in headers or not 0 <= size <= _BODY_BYTES:
        raise ValueError("A body needs a content-length within the limit.")
    if len(body := stream.read(size)) < size:
        raise ValueError("The body was cut short.")
    return body


def _encode(reply: Reply) -> bytes:
    lines = [
        f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Error')}",
        f"content-length: {len(reply.body)}",
        *(f"{name}: {value}" for name, value in reply.headers.items()),
    ]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + reply.body
