from django.urls import path

from console.cleanup.views import prune, store_health

urlpatterns = [
    path("stores/health/", store_health.attention, name="attention"),
    path("stores/<id:store_id>/health/", store_health.health, name="store_health"),
    path("stores/<id:store_id>/health/duplicates/", store_health.spares, name="spare_count"),
    path("stores/<id:store_id>/health/large/", store_health.memories, {"large": True}, name="large_memories"),
    path(
        "stores/<id:store_id>/health/unchanged/",
        store_health.memories,
        {"large": False},
        name="stale_memories",
    ),
    path("stores/<id:store_id>/duplicates/", store_health.groups, name="duplicates"),
    path(
        "stores/<id:store_id>/duplicates/<id:keeper_id>/<id:memory_id>/",
        store_health.difference,
        name="duplicate_difference",
    ),
    path("stores/<id:store_id>/prune/", prune.in_store, name="prune"),
    path("stores/<id:store_id>/prunes/", prune.recent, name="prunes"),
    path("search/<id:search_id>/prune/", prune.in_search, name="prune_search"),
    path("plans/<id:plan_id>/links/", prune.broken_links, name="plan_links"),
    path("plans/<id:plan_id>/undo/", prune.undo_plan, name="undo_prune"),
]
