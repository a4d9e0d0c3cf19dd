"""Each endpoint, as a function from a request to a call on the workspace."""

from dataclasses import replace

from console.sandbox import checks
from console.sandbox.deployments import DEPLOYMENT_STATUSES
from console.sandbox.dreams import DREAM_STATUSES
from console.sandbox.paging import EARLIEST, LATEST, Page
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


def _page(workspace: Workspace, request: Request) -> Page:
    page = request.page(short=workspace.quirks.short_pages)
    if workspace.quirks.ignores_time_filters:
        return replace(page, since=EARLIEST, until=LATEST)
    return page


def _in_view(memory: Json, full: bool) -> Json:
    if full:
        return memory
    return memory | {"content": None}


@route("POST", "/v1/memory_stores")
def create_store(workspace: Workspace, request: Request) -> Json:
    body: Json = {"name": None, **request.json("name", "description", "metadata")}
    return workspace.create_store(**body)


@route("GET", "/v1/memory_stores", *_LISTED, *_INCLUSIVE)
def list_stores(workspace: Workspace, request: Request) -> Json:
    return workspace.list_stores(_page(workspace, request), include_archived=request.include_archived())


@route("GET", _STORE)
def get_store(workspace: Workspace, request: Request, store_id: str) -> Json:
    return workspace.store(store_id)


@route("POST", _STORE)
def update_store(workspace: Workspace, request: Request, store_id: str) -> Json:
    return workspace.update_store(store_id, **request.json("name", "description", "metadata"))


@route("DELETE", _STORE)
def delete_store(workspace: Workspace, request: Request, store_id: str) -> Json:
    return workspace.delete_store(store_id)


@route("POST", f"{_STORE}/archive")
def archive_store(workspace: Workspace, request: Request, store_id: str) -> Json:
    request.json()
    return workspace.archive_store(store_id)


@route("POST", f"{_STORE}/memories", "view")
def create_memory(workspace: Workspace, request: Request, store_id: str) -> Json:
    full = request.full()
    body: Json = {"path": None, "content": None, **request.json("path", "content")}
    return _in_view(workspace.create_memory(store_id, **body, by=request.actor), full)


@route("GET", f"{_STORE}/memories", *_PAGED, "view", "path_prefix", "depth")
def list_memories(workspace: Workspace, request: Request, store_id: str) -> Json:
    page = _page(workspace, request)
    prefix = request.query.get("path_prefix") or "/"
    if request.option("depth", ("0", "1"), "0") == "1":
        return workspace.list_children(store_id, page, full=request.full(), prefix=prefix)
    return workspace.list_memories(store_id, page, full=request.full(), prefix=prefix)


@route("GET", f"{_STORE}/memories/*", "view")
def get_memory(workspace: Workspace, request: Request, store_id: str, memory_id: str) -> Json:
    return workspace.memory(store_id, memory_id, full=request.full("full"))


@route("POST", f"{_STORE}/memories/*", "view")
def update_memory(workspace: Workspace, request: Request, store_id: str, memory_id: str) -> Json:
    body = request.json("content", "path", "precondition")
    full = request.full()
    precondition = body.pop("precondition", None)
    expected = None
    if precondition is not None:
        checks.fields(precondition, "precondition", ("type", "content_sha256"))
        checks.choice(precondition.get("type"), "precondition type", ("content_sha256",))
        expected = checks.sha256(precondition.get("content_sha256"))
    memory = workspace.update_memory(store_id, memory_id, **body, by=request.actor, expected_sha256=expected)
    return _in_view(memory, full)


@route("DELETE", f"{_STORE}/memories/*", "expected_content_sha256")
def delete_memory(workspace: Workspace, request: Request, store_id: str, memory_id: str) -> Json:
    expected = request.query.get("expected_content_sha256")
    if expected is not None:
        checks.sha256(expected)
    return workspace.delete_memory(store_id, memory_id, by=request.actor, expected_sha256=expected)


@route("GET", f"{_STORE}/memory_versions", *_PAGED, *_INCLUSIVE, *_VERSION_FILTERS, "view")
def list_versions(workspace: Workspace, request: Request, store_id: str) -> Json:
    query = request.query
    if "operation" in query:
        checks.choice(query["operation"], "operation", ("created", "modified", "deleted"))
    return workspace.list_versions(
        store_id,
        _page(workspace, request),
        full=request.full(),
        memory_id=query.get("memory_id"),
        operation=query.get("operation"),
        actors=[{"type": kind, name: query[name]} for kind, name in ACTOR_FIELDS.items() if name in query],
    )


@route("GET", f"{_STORE}/memory_versions/*", "view")
def get_version(workspace: Workspace, request: Request, store_id: str, version_id: str) -> Json:
    return workspace.version(store_id, version_id, full=request.full("full"))


@route("POST", f"{_STORE}/memory_versions/*/redact")
def redact_version(workspace: Workspace, request: Request, store_id: str, version_id: str) -> Json:
    request.json()
    return workspace.redact(store_id, version_id, by=request.actor)


@route("POST", "/v1/sessions")
def create_session(workspace: Workspace, request: Request) -> Json:
    return workspace.start_session(request.json("agent", "environment_id", "title", "resources", "metadata"))


@route("GET", "/v1/sessions", *_LISTED, *_INCLUSIVE, *_EXCLUSIVE, *_SESSION_FILTERS, "order")
def list_sessions(workspace: Workspace, request: Request) -> Json:
    query = request.query
    targets = request.given("memory_store_id", "agent_id", "deployment_id")
    if "agent_id" in query and "agent_version" in query:
        targets.append(f"{query['agent_id']}@{query['agent_version']}")
    return workspace.list_documents(
        "session",
        _page(workspace, request),
        include_archived=request.include_archived(),
        statuses=request.statuses(SESSION_STATUSES),
        linked_to=targets,
    )


@route("GET", "/v1/sessions/*")
def get_session(workspace: Workspace, request: Request, session_id: str) -> Json:
    return workspace.session(session_id)


@route("POST", "/v1/sessions/*")
def update_session(workspace: Workspace, request: Request, session_id: str) -> Json:
    return workspace.update_session(session_id, request.json("title", "metadata"))


@route("DELETE", "/v1/sessions/*")
def delete_session(workspace: Workspace, request: Request, session_id: str) -> Json:
    return workspace.delete_session(session_id)


@route("POST", "/v1/sessions/*/archive")
def archive_session(workspace: Workspace, request: Request, session_id: str) -> Json:
    return workspace.archive_session(session_id)


@route("GET", "/v1/agents", *_LISTED, *_INCLUSIVE)
def list_agents(workspace: Workspace, request: Request) -> Json:
    return workspace.list_documents(
        "agent", _page(workspace, request), include_archived=request.include_archived()
    )


@route("GET", "/v1/agents/*", "version")
def get_agent(workspace: Workspace, request: Request, agent_id: str) -> Json:
    return workspace.document("agent", agent_id)


@route("GET", "/v1/environments", *_LISTED)
def list_environments(workspace: Workspace, request: Request) -> Json:
    return workspace.list_documents(
        "environment", _page(workspace, request), include_archived=request.include_archived()
    )


@route("GET", "/v1/environments/*")
def get_environment(workspace: Workspace, request: Request, environment_id: str) -> Json:
    return workspace.document("environment", environment_id)


@route("GET", "/v1/deployments", *_LISTED, *_INCLUSIVE, "agent_id", "status")
def list_deployments(workspace: Workspace, request: Request) -> Json:
    return workspace.list_documents(
        "deployment",
        _page(workspace, request),
        include_archived=request.include_archived(),
        statuses=[checks.choice(status, "status", DEPLOYMENT_STATUSES) for status in request.given("status")],
        linked_to=request.given("agent_id"),
    )


@route("GET", "/v1/deployments/*")
def get_deployment(workspace: Workspace, request: Request, deployment_id: str) -> Json:
    return workspace.document("deployment", deployment_id)


@route("POST", "/v1/dreams")
def create_dream(workspace: Workspace, request: Request) -> Json:
    return workspace.start_dream(request.json("inputs", "model", "instructions", "output_behavior"))


@route("GET", "/v1/dreams", *_LISTED, *_EXCLUSIVE, "statuses[]")
def list_dreams(workspace: Workspace, request: Request) -> Json:
    workspace.advance_dreams()
    return workspace.list_documents(
        "dream",
        _page(workspace, request),
        include_archived=request.include_archived(),
        statuses=request.statuses(DREAM_STATUSES),
    )


@route("GET", "/v1/dreams/*")
def get_dream(workspace: Workspace, request: Request, dream_id: str) -> Json:
    return workspace.poll_dream(dream_id)


@route("POST", "/v1/dreams/*/cancel")
def cancel_dream(workspace: Workspace, request: Request, dream_id: str) -> Json:
    return workspace.cancel_dream(dream_id)


@route("POST", "/v1/dreams/*/archive")
def archive_dream(workspace: Workspace, request: Request, dream_id: str) -> Json:
    return workspace.archive_dream(dream_id)
