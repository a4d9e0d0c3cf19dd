"""The picker with which a form chooses among thousands of stores."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.functions import Lower

from console.mirror import prefilter
from console.models import Store

_PICKABLE = 100


def named(typed: str) -> QuerySet[Store]:
    if typed.strip().startswith("memstore_"):
        return Store.objects.filter(id=typed.strip())
    return Store.objects.filter(prefilter.typed_words(typed, "name"))


def picker(selected: Sequence[str] = (), *, typed: str = "", many: bool = False) -> dict[str, object]:
    """The `picker` of `parts/store_picker.html`, which posts `store`."""
    chosen = list(Store.objects.filter(id__in=[key.replace("\0", "") for key in selected]))
    others = list(
        named(typed).exclude(id__in=[s.id for s in chosen]).order_by(Lower("name"))[: _PICKABLE + 1]
    )
    return {"chosen": chosen, "others": others[:_PICKABLE], "cut": len(others) > _PICKABLE, "many": many}
