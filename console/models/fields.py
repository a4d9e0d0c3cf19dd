"""Columns that keep any text, including the NUL that PostgreSQL's text and jsonb refuse."""

import json
import secrets
from typing import Any

from django.db import models


def new_id() -> str:
    return secrets.token_hex(12)


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


class ExactText(models.Field[Any, Any]):
    """Text stored as UTF-8 bytes. Select and compare it; search goes through the search forms."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else to_bytes(value)

    def from_db_value(self, value: bytes | memoryview | None, *_: object) -> Any:
        return None if value is None else str(value, "utf-8", "surrogatepass")


class ExactJSON(ExactText):
    def get_prep_value(self, value: Any) -> bytes | None:
        return to_bytes(json.dumps(value, ensure_ascii=False))

    def from_db_value(self, value: bytes | memoryview | None, *_: object) -> Any:
        return json.loads(super().from_db_value(value) or "null")
