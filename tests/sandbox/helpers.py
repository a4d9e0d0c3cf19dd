import hashlib

import anthropic
import pytest

from console.api.limits import API_VERSION, MEMORY_BETA

KEY = "made-up-key"
HEADERS = {"authorization": f"Bearer {KEY}", "anthropic-version": API_VERSION, "anthropic-beta": MEMORY_BETA}
INVALID = (400, "invalid_request_error")
NOT_FOUND = (404, "not_found_error")


def refusal(call, *args, **kwargs) -> tuple[int, str]:
    """The status and error type with which an SDK call fails."""
    with pytest.raises(anthropic.APIStatusError) as caught:
        call(*args, **kwargs)
    return caught.value.status_code, caught.value.body["error"]["type"]


def sha(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def ids(items) -> list[str]:
    return [item["id"] if isinstance(item, dict) else item.id for item in items]


def raw_bytes(box) -> bytes:
    return b"".join(file.read_bytes() for file in box.db_path.parent.iterdir())
