"""Finds a request's endpoint, after checking its key and headers."""

from collections.abc import Callable

from console.api.limits import AGENTS_BETA, API_VERSION, DREAMS_BETA, MEMORY_BETA
from console.sandbox import checks
from console.sandbox.errors import Refusal, invalid, not_found
from console.sandbox.quirks import Quirks
from console.sandbox.request import Request
from console.sandbox.values import Json
from console.sandbox.workspace import Workspace

Endpoint = Callable[..., Json]

_VERSIONS = (API_VERSION, "2023-06-01")
_BETAS = {"memory_stores": (MEMORY_BETA, AGENTS_BETA), "dreams": (DREAMS_BETA,)}


class Router:
    def __init__(self) -> None:
        self._routes: dict[tuple[str, str], tuple[Endpoint, tuple[str, ...]]] = {}

    def route(self, method: str, pattern: str, *parameters: str) -> Callable[[Endpoint], Endpoint]:
        """A `*` in the pattern is an id. Other query parameters are refused, so a misspelt filter shows."""

        def register(endpoint: Endpoint) -> Endpoint:
            self._routes[method, pattern] = endpoint, (*parameters, "beta")
            return endpoint

        return register

    def dispatch(self, workspace: Workspace, request: Request) -> Json:
        _check_caller(request, workspace.quirks)
        # Names and ids alternate, as in /v1/memory_stores/ID/memories/ID.
        segments = request.path.split("/")
        ids = segments[3::2]
        segments[3::2] = ["*"] * len(ids)
        route = (request.method, "/".join(segments))
        if route not in self._routes:
            raise not_found("endpoint")
        endpoint, parameters = self._routes[route]
        family = segments[2]
        _check_headers(request, family)
        if family == "dreams" and not workspace.quirks.dreams_enabled:
            raise Refusal(403, "This organization does not have access to dreams.")
        checks.fields(request.query, "query", parameters)
        return endpoint(workspace, request, *ids)


def _check_caller(request: Request, quirks: Quirks) -> None:
    if not request.key or quirks.required_key not in (None, request.key):
        raise Refusal(401, "The API key is missing or not valid.")
    if quirks.required_workspace not in (None, request.headers.get("anthropic-workspace-id")):
        raise invalid("anthropic-workspace-id: must name a workspace that this key can act on.")


def _check_headers(request: Request, family: str) -> None:
    checks.choice(request.headers.get("anthropic-version"), "anthropic-version", _VERSIONS)
    sent = {value.strip() for value in request.headers.get("anthropic-beta", "").split(",")}
    accepted = _BETAS.get(family, (AGENTS_BETA,))
    if len(sent.intersection(accepted)) != 1:
        raise invalid(f"anthropic-beta: send exactly one of: {', '.join(accepted)}.")
