from django.urls import include, path

from console.memories.views import blame, editing, reading, rollback

_memory = [
    path("", reading.memory, name="memory"),
    path("edit/", editing.edit, name="edit"),
    path("delete/", rollback.delete, name="delete_memory"),
    path("compare/", reading.compare, name="compare_versions"),
    path("timeline/", reading.timeline, name="timeline"),
    path("versions/<id:version_id>/", reading.version, name="version"),
    path("versions/<id:version_id>/blame/", blame.authors, name="blame"),
    path("versions/<id:version_id>/rollback/", rollback.roll_back, name="roll_back"),
]

urlpatterns = [
    path("stores/<id:store_id>/memories/new/", editing.new, name="new_memory"),
    path("stores/<id:store_id>/memories/<id:memory_id>/", include(_memory)),
]
