from django.urls import path

from console.erasure.views import access, batch, case, intake, listing, person, starting, terms

urlpatterns = [
    path("erasures/", listing.erasures, name="erasures"),
    path("erasures/new/", starting.new, name="new_erasure"),
    path("erasures/approvals/", listing.next_approval, name="erasure_approvals"),
    path("erasures/list/", intake.intake, name="request_intake"),
    path("erasures/together/", batch.approve_together, name="erasure_batch"),
    path("erasures/register.csv", listing.export, name="export_register"),
    path("erasures/<id:erasure_id>/next/", batch.next_request, name="next_request"),
    path("erasures/<id:erasure_id>/", case.erasure, name="erasure"),
    path("erasures/<id:erasure_id>/receipt.json", case.receipt, name="receipt"),
    path("erasures/<id:erasure_id>/document/", access.document, name="erasure_document"),
    path("erasures/<id:erasure_id>/answers/", person.answer, name="erasure_answer"),
    path("erasures/<id:erasure_id>/passages/<id:version_id>/", person.passage, name="erasure_passage"),
    path("erasures/<id:erasure_id>/matches/<int:match_id>/", terms.choose, name="erasure_choose"),
    path("erasures/<id:erasure_id>/matches/<int:match_id>/edit/", terms.edit, name="erasure_edit"),
    path("erasures/<id:erasure_id>/versions/<id:version_id>/", terms.quote, name="erasure_quote"),
]
