from django.urls import path

from console.stores.views import compare, contents, listing, managing

urlpatterns = [
    path("stores/", listing.stores, name="stores"),
    path("stores/new/", managing.new, name="new_store"),
    path("stores/pick/", listing.pick, name="pick_store"),
    path("stores/<id:store_id>/", contents.activity, name="store"),
    path("stores/<id:store_id>/deleted/", contents.deleted, name="deleted"),
    path("stores/<id:store_id>/tree/", contents.branch, name="tree"),
    path("stores/<id:store_id>/edit/", managing.edit, name="edit_store"),
    path("stores/<id:store_id>/archive/", managing.archive, name="archive_store"),
    path("stores/<id:store_id>/delete/", managing.delete, name="delete_store"),
    path("stores/<id:store_id>/compare/", compare.stores, name="compare_stores"),
    path("stores/<id:store_id>/compare/file/", compare.file, name="compare_file"),
]
