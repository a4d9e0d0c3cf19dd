"""Ids, actors and times, as stored and as the API writes them. Stored times are microseconds since 1970."""

import base64
import hashlib
import os
from datetime import UTC, datetime, timedelta
from typing import Any

from console.sandbox.errors import invalid

Json = dict[str, Any]
Author = str | Json | None

SECOND = 1_000_000
DAY = 86_400 * SECOND
ACTOR_FIELDS = {
    "session_actor": "session_id",
    "api_actor": "api_key_id",
    "user_actor": "user_id",
    "service_account_actor": "service_account_id",
}

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


def new_id(prefix: str) -> str:
    return _id(prefix, os.urandom(18))


def api_key_id(key: str) -> str:
    """The id that writes made with this key are attributed to."""
    return hashed_id("apikey", f"sandbox key id:{key}")


def hashed_id(prefix: str, source: str) -> str:
    return _id(prefix, hashlib.sha256(source.encode()).digest())


def _id(prefix: str, entropy: bytes) -> str:
    return f"{prefix}_01{base64.b64encode(entropy, b'xY')[:22].decode()}"


def micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _TICK


def stamp(time: int) -> str:
    moment = _EPOCH + time * _TICK
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def optional_stamp(time: int | None) -> str | None:
    if time is None:
        return None
    return stamp(time)


def pack_actor(by: Author) -> str | None:
    """Turns an actor, or a session id, into the string `type:id`, which can be indexed."""
    if by is None:
        return None
    if isinstance(by, str):
        return f"session_actor:{by}"
    if by.get("type") not in ACTOR_FIELDS:
        raise invalid("Unknown actor type.")
    return f"{by['type']}:{by[ACTOR_FIELDS[by['type']]]}"


def unpack_actor(packed: str | None) -> Json | None:
    if packed is None:
        return None
    kind, _, actor_id = packed.partition(":")
    return {"type": kind, ACTOR_FIELDS[kind]: actor_id}
