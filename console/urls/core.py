"""Stores, memories, plans, search and erasures."""

from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from console.views import (
    editor,
    erasure_preview,
    erasures,
    memory,
    plans,
    redact,
    reverting,
    search,
    store,
    store_forms,
    stores,
    sync,
)
from console.web.access import requires

_memory = [
    path("", memory.memory, name="memory"),
    path("edit/", editor.edit, name="edit"),
    path("delete/", reverting.delete, name="delete_memory"),
    path("compare/", memory.compare, name="compare_versions"),
    path("timeline/", memory.timeline, name="timeline"),
    path("versions/<id:version_id>/", memory.version, name="version"),
    path("versions/<id:version_id>/rollback/", reverting.roll_back, name="roll_back"),
    path("versions/<id:version_id>/redact/", redact.redact, name="redact"),
]

_store: list[URLPattern | URLResolver] = [
    path("", store.activity, name="store"),
    path("deleted/", store.deleted, name="deleted"),
    path("tree/", store.branch, name="tree"),
    path("edit/", store_forms.edit, name="edit_store"),
    path("archive/", store_forms.archive, name="archive_store"),
    path("delete/", store_forms.delete, name="delete_store"),
    path("memories/new/", editor.new, name="new_memory"),
    path("memories/<id:memory_id>/", include(_memory)),
]

_erasure = [
    path("", erasures.erasure, name="erasure"),
    path("receipt.json", erasures.receipt, name="receipt"),
    path("matches/<int:match_id>/", erasure_preview.choose, name="erasure_choose"),
    path("matches/<int:match_id>/edit/", erasure_preview.edit, name="erasure_edit"),
    path("versions/<id:version_id>/", erasure_preview.quote, name="erasure_quote"),
]

urlpatterns = [
    path("", requires(None)(RedirectView.as_view(pattern_name="stores"))),
    path("connect/", sync.connect, name="connect"),
    path("start/", sync.start, name="start"),
    path("sync/", sync.status, name="sync"),
    path("stores/", stores.stores, name="stores"),
    path("stores/new/", store_forms.new, name="new_store"),
    path("stores/pick/", stores.pick, name="pick_store"),
    path("stores/<id:store_id>/", include(_store)),
    path("plans/<id:plan_id>/", plans.plan, name="plan"),
    path("plans/<id:plan_id>/steps/<int:step_id>/", plans.step, name="step"),
    path("search/", search.form, name="search"),
    path("search/<id:search_id>/", search.results, name="search_results"),
    path("search/<id:search_id>/count/", search.count, name="search_count"),
    path("search/<id:search_id>/versions/<id:version_id>/", search.snippet, name="search_snippet"),
    path("erasures/", erasures.erasures, name="erasures"),
    path("erasures/new/", erasures.new, name="new_erasure"),
    path("erasures/<id:erasure_id>/", include(_erasure)),
]
