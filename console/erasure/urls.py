from django.urls import path

from console.erasure.views import pages, preview

urlpatterns = [
    path("erasures/", pages.erasures, name="erasures"),
    path("erasures/new/", pages.new, name="new_erasure"),
    path("erasures/<id:erasure_id>/", pages.erasure, name="erasure"),
    path("erasures/<id:erasure_id>/receipt.json", pages.receipt, name="receipt"),
    path("erasures/<id:erasure_id>/matches/<int:match_id>/", preview.choose, name="erasure_choose"),
    path("erasures/<id:erasure_id>/matches/<int:match_id>/edit/", preview.edit, name="erasure_edit"),
    path("erasures/<id:erasure_id>/versions/<id:version_id>/", preview.quote, name="erasure_quote"),
]
