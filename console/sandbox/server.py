"""The standard library's HTTP server, made silent and quick to stop."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from console.sandbox.request import Headers, Reply, Request, parse_query

_BODY_BYTES = 32 * 1024 * 1024


class Server(ThreadingTCPServer):
    """Serves from its creation until `stop`. Where `answer` returns None, it drops the connection."""

    # On Windows the option would let two servers share a port.
    allow_reuse_address = os.name == "posix"
    daemon_threads = True
    request_queue_size = 256
    timeout = 1

    def __init__(self, host: str, port: int, answer: Callable[[Request], Reply | None]) -> None:
        if ":" in host:
            self.address_family = socket.AF_INET6
        super().__init__((host, port), _Handler)
        self.address: tuple[str, int] = self.socket.getsockname()[:2]
        self.answer = answer
        self.connections: dict[socket.socket, threading.Thread] = {}
        self.stopping = False
        self._acceptor = threading.Thread(target=self._accept, name="sandbox", daemon=True)
        self._acceptor.start()

    def stop(self) -> None:
        """Stops listening, and closes the connections that clients keep open."""
        self.stopping = True
        # A connection wakes the acceptor at once, where `shutdown` would wait for its next poll.
        with suppress(OSError):
            socket.create_connection(self.address, timeout=1).close()
        self._acceptor.join()
        self.server_close()
        connections = self.connections.copy()
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        for thread in connections.values():
            if thread is not threading.current_thread():
                thread.join(1)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Prints nothing, as a client that hangs up is no news and a traceback could quote a memory."""

    def _accept(self) -> None:
        while not self.stopping:
            self.handle_request()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle(self) -> None:
        self.server.connections[self.connection] = threading.current_thread()
        try:
            if not self.server.stopping:
                super().handle()
        finally:
            del self.server.connections[self.connection]

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, as a URL can hold a path."""

    def respond(self) -> None:
        try:
            request = self._read_request()
        except ValueError:
            self._send(Reply(400, b"", {"connection": "close"}))
            return
        reply = self.server.answer(request)
        if reply is None:
            self.close_connection = True
        else:
            self._send(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def _read_request(self) -> Request:
        headers = Headers.of(self.headers.items())
        size = int(headers.get("content-length", 0))
        if "transfer-encoding" in headers or not 0 <= size <= _BODY_BYTES:
            raise ValueError("A body needs a content-length within the limit.")
        body = self.rfile.read(size)
        if len(body) < size:
            raise ValueError("The body was cut short.")
        path, _, query = self.path.partition("?")
        return Request(self.command, path, parse_query(query), headers, body)

    def _send(self, reply: Reply) -> None:
        # `send_response` would add a second date, from the machine's clock.
        self.send_response_only(reply.status)
        self.send_header("content-length", str(len(reply.body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body)
