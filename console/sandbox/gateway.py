"""Between the socket and the endpoints: latency, faults, error replies and the record of calls."""

import json
import threading
import time
from dataclasses import dataclass, field
from email.utils import formatdate

from console.sandbox.endpoints import router
from console.sandbox.errors import Refusal
from console.sandbox.faults import Fault
from console.sandbox.request import Reply, Request
from console.sandbox.values import SECOND, Json, new_id
from console.sandbox.workspace import Workspace

_GATEWAY_PAGE = b"<html><head><title>Gateway error</title></head><body><h1>Gateway error</h1></body></html>"


@dataclass(frozen=True)
class Call:
    """`status` is 0 for a dropped connection, and `at` is `time.monotonic()` on arrival."""

    method: str
    path: str
    query: Json
    status: int
    headers: dict[str, str] = field(repr=False)
    body: bytes = field(default=b"", repr=False)
    at: float = 0.0


class Gateway:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.latency = 0.0
        self.record = False
        self.calls: list[Call] = []
        self.faults: list[Fault] = []
        self._fault_lock = threading.Lock()
        self._stopping = threading.Event()

    def answer(self, request: Request) -> Reply | None:
        """Returns the reply to a request, or None if its connection is to be dropped."""
        arrived = time.monotonic()
        request_id = new_id("req")
        try:
            reply = self._through_faults(request, request_id)
        except Exception as error:
            # Nothing is logged, so the reply is the only clue. The error's text could quote a memory.
            reply = _error(Refusal(500, f"The sandbox failed with {type(error).__name__}."), request_id)
        if reply:
            self._add_headers(reply, request_id)
        if self.record:
            call = Call(
                method=request.method,
                path=request.path,
                query=request.query,
                status=reply.status if reply else 0,
                headers=request.headers,
                body=request.body,
                at=arrived,
            )
            self.calls.append(call)
        return reply

    def _add_headers(self, reply: Reply, request_id: str) -> None:
        reply.headers.setdefault("content-type", "application/json")
        reply.headers["request-id"] = request_id
        reply.headers["date"] = formatdate(self.workspace.now() / SECOND, usegmt=True)
        quirks = self.workspace.quirks
        from_the_api = reply.headers["content-type"] == "application/json"
        if quirks.workspace_header and from_the_api and reply.status != 401:
            reply.headers["anthropic-workspace-id"] = quirks.required_workspace or self.workspace.id

    def _through_faults(self, request: Request, request_id: str) -> Reply | None:
        faults = self._striking(request)
        pause = self.latency + sum(fault.delay for fault in faults)
        if pause and self._stopping.wait(pause):
            return None
        for fault in faults:
            if fault.hook:
                fault.hook()
        if faults and faults[-1].replaces_reply:
            reply = self._fail(faults[-1], request, request_id)
        else:
            reply = self._serve(request, request_id)
        for fault in faults:
            if fault.after:
                fault.after()
        return reply

    def _fail(self, fault: Fault, request: Request, request_id: str) -> Reply | None:
        if fault.apply or fault.drop == "after":
            self._serve(request, request_id)
        while fault.silent and fault in self.faults and not self._stopping.is_set():
            if fault.lifted.wait(0.05):
                break
        return _fault_reply(fault, request_id)

    def _striking(self, request: Request) -> list[Fault]:
        """Faults act in order, up to the first that replaces the reply. Later ones do not see the call."""
        striking = []
        with self._fault_lock:
            for fault in list(self.faults):
                if fault.strikes(request.method, request.path):
                    striking.append(fault)
                    if fault.replaces_reply:
                        break
        return striking

    def _serve(self, request: Request, request_id: str) -> Reply:
        try:
            return Reply(200, json.dumps(router.dispatch(self.workspace, request)).encode())
        except Refusal as refusal:
            return _error(refusal, request_id)


def _error(refusal: Refusal, request_id: str) -> Reply:
    body = {"type": "error", "error": refusal.error, "request_id": request_id}
    return Reply(refusal.status, json.dumps(body).encode())


def _fault_reply(fault: Fault, request_id: str) -> Reply | None:
    status = fault.reply_status
    if fault.drop or fault.silent or not status:
        return None
    if fault.html:
        return Reply(status, _GATEWAY_PAGE, fault.headers | {"content-type": "text/html"})
    refusal = Refusal(status, "A fault injected by the sandbox.", fault.error_type)
    if fault.error_code:
        refusal.error["details"] = {"error_code": fault.error_code}
    return Reply(status, _error(refusal, request_id).body, fault.headers)
