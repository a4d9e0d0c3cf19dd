from django.urls import path

from console.review.views import exporting, listing, many, one

urlpatterns = [
    path("review/", listing.changes, name="review"),
    path("review/samples/", listing.samples, name="review_samples"),
    path("review/accept/", many.accept_selected, name="review_accept"),
    path("review/accept-all/", many.accept_all, name="review_accept_all"),
    path("review/undo/", many.undo, name="review_undo"),
    path("review/add-left-out/", many.add_left_out, name="review_add_left_out"),
    path("review/export/", exporting.export_changes, name="review_export"),
    path("review/<id:memory_id>/", one.change, name="review_change"),
    path("review/<id:memory_id>/path/", one.checked_path, name="review_path"),
    path("review/<id:memory_id>/pattern/", one.checked_path, {"of_group": True}, name="review_pattern"),
    path("review/<id:memory_id>/decide/", one.decide, name="review_decide"),
]
