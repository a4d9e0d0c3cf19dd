"""The API's errors. Their messages never quote text, paths or names."""

ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    408: "timeout_error",
    409: "conflict_error",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class Refusal(Exception):
    """Becomes an error reply over HTTP, and reaches direct callers of the workspace as it is."""

    def __init__(self, status: int, message: str, type: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.type = type or _error_type(status)
        self.error: dict[str, object] = {"type": self.type, "message": message}


def _error_type(status: int) -> str:
    if status in ERROR_TYPES:
        return ERROR_TYPES[status]
    if status >= 500:
        return "api_error"
    return "invalid_request_error"


def invalid(message: str) -> Refusal:
    return Refusal(400, message)


def not_found(kind: str) -> Refusal:
    return Refusal(404, f"No such {kind}.")
