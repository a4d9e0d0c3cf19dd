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

    def __init__(self, status: int, message: str, type: str | None = None, **details: object) -> None:
        super().__init__(message)
        self.status = status
        self.type = type or ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")
        self.error = {"type": self.type, "message": message, **details}


def invalid(message: str) -> Refusal:
    return Refusal(400, message)


def not_found(kind: str) -> Refusal:
    return Refusal(404, f"No such {kind}.")
