"""The ids of the stores that a pass read. They are kept once, as hundreds of receipts can name thousands."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

from console.db.transactions import write_transaction
from console.models import StoresRead


def keep(store_ids: Iterable[str]) -> str:
    """Returns the key under which they are kept."""
    ordered = sorted(store_ids)
    key = hashlib.sha256(" ".join(ordered).encode()).hexdigest()
    if not StoresRead.objects.filter(key=key).exists():
        with write_transaction():
            StoresRead.objects.get_or_create(key=key, defaults={"store_ids": ordered})
    return key


@lru_cache(maxsize=2)
def under(key: str) -> tuple[str, ...]:
    return tuple(StoresRead.objects.get(key=key).store_ids)
