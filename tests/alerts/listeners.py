"""A real HTTP server and a real SMTP server on loopback, which keep what they are sent."""

import email
import email.policy
import json
import socketserver
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "hook-secret-7c1f"


class _Http(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.attempts += 1
        if self.server.accepts:
            self.server.messages.append(f"{message['title']}\n{message['message']}")
            self.server.times.append(time.time())
        self.send_response(200 if self.server.accepts else 500)
        self.end_headers()
        # As servers do in their error pages.
        self.wfile.write(self.path.encode())

    def log_message(self, *args):
        pass


class _Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self._reply("220 ready")
        while verb := self.rfile.readline()[:4].upper():
            if verb == b"QUIT":
                self._reply("221 bye")
                return
            if verb == b"DATA":
                self._take_message()
            else:
                self._reply("250 ok")

    def _take_message(self):
        self._reply("354 go on")
        data = b""
        for line in self.rfile:
            if line == b".\r\n":
                break
            data += line
        self.server.attempts += 1
        if not self.server.accepts:
            self._reply("451 try later")
            return
        message = email.message_from_bytes(data, policy=email.policy.default)
        self.server.messages.append(
            f"{message['Subject']}\n{message.get_body(('plain', 'html')).get_content()}"
        )
        self._reply("250 ok")

    def _reply(self, line):
        self.wfile.write(f"{line}\r\n".encode())


@contextmanager
def _serving(server, url):
    server.url = url.format(port=server.server_address[1])
    server.accepts = True
    server.attempts = 0
    server.messages = []
    server.times = []
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


def webhook():
    return _serving(ThreadingHTTPServer(("127.0.0.1", 0), _Http), f"json://127.0.0.1:{{port}}/{SECRET}")


def mailbox():
    url = f"mailto://127.0.0.1:{{port}}?from=console@example.org&to=ann@example.org,{SECRET}@example.org"
    return _serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Smtp), url)
