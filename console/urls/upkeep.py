"""Store health, pruning and bulk actions."""

from django.urls import include, path

from console.views import prune, store_health

_store = [
    path("health/", store_health.health, name="store_health"),
    path("health/duplicates/", store_health.spares, name="spare_count"),
    path("health/large/", store_health.memories, {"large": True}, name="large_memories"),
    path("health/unchanged/", store_health.memories, {"large": False}, name="stale_memories"),
    path("duplicates/", store_health.groups, name="duplicates"),
    path("duplicates/<id:keeper_id>/<id:memory_id>/", store_health.difference, name="duplicate_difference"),
    path("prune/", prune.in_store, name="prune"),
    path("prunes/", prune.recent, name="prunes"),
]

urlpatterns = [
    path("stores/health/", store_health.attention, name="attention"),
    path("stores/<id:store_id>/", include(_store)),
    path("search/<id:search_id>/prune/", prune.in_search, name="prune_search"),
    path("plans/<id:plan_id>/undo/", prune.undo, name="undo_prune"),
]
