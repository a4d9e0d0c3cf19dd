"""The review inbox, findings and blame."""

from django.urls import path

from console.views import blame, findings, review

urlpatterns = [
    path("review/", review.changes, name="review"),
    path("review/accept/", review.accept_selected, name="review_accept"),
    path("review/<id:memory_id>/", review.change, name="review_change"),
    path("review/<id:memory_id>/decide/", review.decide, name="review_decide"),
    path("findings/", findings.listing, name="findings"),
    path("findings/<id:digest>/", findings.value, name="finding"),
    path(
        "stores/<id:store_id>/memories/<id:memory_id>/versions/<id:version_id>/blame/",
        blame.authors,
        name="blame",
    ),
]
