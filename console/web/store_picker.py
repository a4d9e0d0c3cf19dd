"""The picker with which a form chooses among thousands of stores."""

from collections.abc import Sequence

from django import forms
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.http import QueryDict

from console.mirror import prefilter
from console.models import Store
from console.web.forms import KeyField, KeysField, OptionsForm

_PICKABLE = 100


class PickerForm(OptionsForm):
    """What `parts/store_picker.html` posts."""

    store = KeysField()
    store_name = KeyField()
    many = forms.BooleanField(required=False)
    none_label = KeyField()


def named(typed: str) -> QuerySet[Store]:
    """The store with this id, or those whose details hold every typed word."""
    if typed.strip().startswith("memstore_"):
        return Store.objects.filter(id=typed.strip())
    return Store.objects.filter(prefilter.typed_words(typed, "name"))


def picker(selected: Sequence[str] = (), *, typed: str = "", many: bool = False) -> dict[str, object]:
    """The `picker` of `parts/store_picker.html`, which posts `store`."""
    chosen = list(Store.objects.filter(id__in=[key.replace("\0", "") for key in selected]))
    unchosen = named(typed).exclude(id__in=[store.id for store in chosen])
    others = list(unchosen.order_by(Lower("name"))[: _PICKABLE + 1])
    return {
        "chosen": chosen,
        "others": others[:_PICKABLE],
        "cut": len(others) > _PICKABLE,
        "none_match": bool(typed) and not others,
        "many": many,
    }


def picked(data: QueryDict) -> Store | None:
    """The store that a picker of one store posted."""
    return Store.objects.filter(id__in=PickerForm(data).options["store"][:1]).first()
