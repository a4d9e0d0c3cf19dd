"""Each endpoint, as a function from a request to a call on the workspace."""

from console.sandbox import checks
from console.sandbox.deployments import DEPLOYMENT_STATUSES
from console.sandbox.dreams import DREAM_STATUSES
from console.sandbox.paging import Page
from console.sandbox.request import Request
from console.sandbox.routing import Router
from console.sandbox.sessions import SESSION_STATUSES
from console.sandbox.values import ACTOR_FIELDS, Json
from console.sandbox.workspace import Workspace

router = Router()
route = router.route

_STORE = "/v1/memory_stores/*"
_PAGED = ("limit", "page")
_INCLUSIVE = ("created_at[gte]", "created_at[lte]")
_EXCLUSIVE = ("created_at[gt]", "created_at[lt]")
_LISTED = (*_PAGED, "include_archived")
_VERSION_FILTERS = ("memory_id", "operation", "session_id", "api_key_id", "service_account_id")
_SESSION_FILTERS = ("statuses[]", "memory_store_id", "agent_id", "agent_version", "deployment_id")


def _page(w: Workspace, request: Request) -> Page:
    return request.page(short=w.quirks.short_pages)


def _in_view(memory: Json, full: bool) -> Json:
    return memory if full else memory | {"content": None}


@route("POST", "/v1/memory_stores")
def create_store(w: Workspace, request: Request) -> Json:
    body: Json = {"name": None, **request.json("name", "description", "metadata")}
    return w.create_store(**body)


@route("GET", "/v1/memory_stores", *_LISTED, *_INCLUSIVE)
def list_stores(w: Workspace, request: Request) -> Json:
    return w.list_stores(_page(w, request), include_archived=request.include_archived())


@route("GET", _STORE)
def get_store(w: Workspace, request: Request, store_id: str) -> Json:
    return w.store(store_id)


@route("POST", _STORE)
def update_store(w: Workspace, request: Request, store_id: str) -> Json:
    return w.update_store(store_id, **request.json("name", "description", "metadata"))


@route("DELETE", _STORE)
def delete_store(w: Workspace, request: Request, store_id: str) -> Json:
    return w.delete_store(store_id)


@route("POST", f"{_STORE}/archive")
def archive_store(w: Workspace, request: Request, store_id: str) -> Json:
    request.json()
    return w.archive_store(store_id)


@route("POST", f"{_STORE}/memories", "view")
def create_memory(w: Workspace, request: Request, store_id: str) -> Json:
    full = request.full()
    body: Json = {"path": None, "content": None, **request.json("path", "content")}
    return _in_view(w.create_memory(store_id, **body, by=request.actor), full)


@route("GET", f"{_STORE}/memories", *_PAGED, "view", "path_prefix", "depth")
def list_memories(w: Workspace, request: Request, store_id: str) -> Json:
    lister = w.list_children if request.option("depth", ("0", "1"), "0") == "1" else w.list_memories
    prefix = request.query.get("path_prefix") or "/"
    return lister(store_id, _page(w, request), full=request.full(), prefix=prefix)


@route("GET", f"{_STORE}/memories/*", "view")
def get_memory(w: Workspace, request: Request, store_id: str, memory_id: str) -> Json:
    return w.memory(store_id, memory_id, full=request.full("full"))


@route("POST", f"{_STORE}/memories/*", "view")
def update_memory(w: Workspace, request: Request, store_id: str, memory_id: str) -> Json:
    body, full, expected = request.json("content", "path", "precondition"), request.full(), None
    if (precondition := body.pop("precondition", None)) is not None:
        checks.fields(precondition, "precondition", ("type", "content_sha256"))
        checks.choice(precondition.get("type"), "precondition type", ("content_sha256",))
        expected = checks.sha256(precondition.get("content_sha256"))
    memory = w.update_memory(store_id, memory_id, **body, by=request.actor, expected_sha256=expected)
    return _in_view(memory, full)


@route("DELETE", f"{_STORE}/memories/*", "expected_content_sha256")
def delete_memory(w: Workspace, request: Request, store_id: str, memory_id: str) -> Json:
    given = request.query.get("expected_content_sha256")
    expected = None if given is None else checks.sha256(given)
    return w.delete_memory(store_id, memory_id, by=request.actor, expected_sha256=expected)


@route("GET", f"{_STORE}/memory_versions", *_PAGED, *_INCLUSIVE, *_VERSION_FILTERS, "view")
def list_versions(w: Workspace, request: Request, store_id: str) -> Json:
    query = request.query
    if "operation" in query:
        checks.choice(query["operation"], "operation", ("created", "modified", "deleted"))
    return w.list_versions(
        store_id,
        _page(w, request),
        full=request.full(),
        memory_id=query.get("memory_id"),
        operation=query.get("operation"),
        actors=[{"type": kind, name: query[name]} for kind, name in ACTOR_FIELDS.items() if name in query],
    )


@route("GET", f"{_STORE}/memory_versions/*", "view")
def get_version(w: Workspace, request: Request, store_id: str, version_id: str) -> Json:
    return w.version(store_id, version_id, full=request.full("full"))


@route("POST", f"{_STORE}/memory_versions/*/redact")
def redact_version(w: Workspace, request: Request, store_id: str, version_id: str) -> Json:
    request.json()
    return w.redact(store_id, version_id, by=request.actor)


@route("POST", "/v1/sessions")
def create_session(w: Workspace, request: Request) -> Json:
    return w.start_session(request.json("agent", "environment_id", "title", "resources", "metadata"))


@route("GET", "/v1/sessions", *_LISTED, *_INCLUSIVE, *_EXCLUSIVE, *_SESSION_FILTERS, "order")
def list_sessions(w: Workspace, request: Request) -> Json:
    query = request.query
    targets = request.given("memory_store_id", "agent_id", "deployment_id")
    if "agent_id" in query and "agent_version" in query:
        targets.append(f"{query['agent_id']}@{query['agent_version']}")
    return w.list_documents(
        "session",
        _page(w, request),
        include_archived=request.include_archived(),
        statuses=request.statuses(SESSION_STATUSES),
        linked_to=targets,
    )


@route("GET", "/v1/sessions/*")
def get_session(w: Workspace, request: Request, session_id: str) -> Json:
    return w.session(session_id)


@route("POST", "/v1/sessions/*")
def update_session(w: Workspace, request: Request, session_id: str) -> Json:
    return w.update_session(session_id, request.json("title", "metadata"))


@route("DELETE", "/v1/sessions/*")
def delete_session(w: Workspace, request: Request, session_id: str) -> Json:
    return w.delete_session(session_id)


@route("POST", "/v1/sessions/*/archive")
def archive_session(w: Workspace, request: Request, session_id: str) -> Json:
    return w.archive_session(session_id)


@route("GET", "/v1/agents", *_LISTED, *_INCLUSIVE)
def list_agents(w: Workspace, request: Request) -> Json:
    return w.list_documents("agent", _page(w, request), include_archived=request.include_archived())


@route("GET", "/v1/agents/*", "version")
def get_agent(w: Workspace, request: Request, agent_id: str) -> Json:
    return w.document("agent", agent_id)


@route("GET", "/v1/environments", *_LISTED)
def list_environments(w: Workspace, request: Request) -> Json:
    return w.list_documents("environment", _page(w, request), include_archived=request.include_archived())


@route("GET", "/v1/environments/*")
def get_environment(w: Workspace, request: Request, environment_id: str) -> Json:
    return w.document("environment", environment_id)


@route("GET", "/v1/deployments", *_LISTED, *_INCLUSIVE, "agent_id", "status")
def list_deployments(w: Workspace, request: Request) -> Json:
    return w.list_documents(
        "deployment",
        _page(w, request),
        include_archived=request.include_archived(),
        statuses=[checks.choice(status, "status", DEPLOYMENT_STATUSES) for status in request.given("status")],
        linked_to=request.given("agent_id"),
    )


@route("GET", "/v1/deployments/*")
def get_deployment(w: Workspace, request: Request, deployment_id: str) -> Json:
    return w.document("deployment", deployment_id)


@route("POST", "/v1/dreams")
def create_dream(w: Workspace, request: Request) -> Json:
    return w.start_dream(request.json("inputs", "model", "instructions", "output_behavior"))


@route("GET", "/v1/dreams", *_LISTED, *_EXCLUSIVE, "statuses[]")
def list_dreams(w: Workspace, request: Request) -> Json:
    w.advance_dreams()
    archived, statuses = request.include_archived(), request.statuses(DREAM_STATUSES)
    return w.list_documents("dream", _page(w, request), include_archived=archived, statuses=statuses)


@route("GET", "/v1/dreams/*")
def get_dream(w: Workspace, request: Request, dream_id: str) -> Json:
    return w.poll_dream(dream_id)


@route("POST", "/v1/dreams/*/cancel")
def cancel_dream(w: Workspace, request: Request, dream_id: str) -> Json:
    return w.cancel_dream(dream_id)


@route("POST", "/v1/dreams/*/archive")
def archive_dream(w: Workspace, request: Request, dream_id: str) -> Json:
    return w.archive_dream(dream_id)
