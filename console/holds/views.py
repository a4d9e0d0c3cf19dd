"""The list of holds, placing one, and one hold's page."""

from django.contrib import messages
from django.db.models import Count, F, Q, Sum
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header

from console import actors
from console.holds import details, export, placing
from console.holds.forms import HoldForm, PrefillForm
from console.mirror import old_paths
from console.models import Hold, Memory, Role, Store
from console.plans.draft import Invalid
from console.transfer.services import Failed
from console.web import paging, store_picker
from console.web.access import Request, requires
from console.web.forms import posted


@requires(Role.COMPLIANCE)
def holds(request: Request) -> HttpResponse:
    counted = Hold.objects.annotate(
        stores=Count("places", filter=Q(places__memory_id="")),
        memories=Count("places", filter=Q(places__memory_id__gt="")),
        losses=Sum("places__versions_redacted") + Count("places__store_deleted_at"),
    )
    page = paging.paged(request, counted.order_by(F("released_at").desc(nulls_first=True), "-placed_at"))
    names = actors.names(hold.placed_by for hold in page.items)
    return render(request, "holds/list.html", {"page": page, "names": names})


@requires(Role.COMPLIANCE, "GET POST")
def new(request: Request) -> HttpResponse:
    """With the reference of a hold that is in force, it adds to that hold."""
    chosen = PrefillForm(posted(request) or request.GET).options
    reference = Hold.objects.filter(id=chosen["hold"]).values_list("reference", flat=True).first()
    form = HoldForm(posted(request), initial={"reference": reference, "memories": chosen["memory"]})
    if form.is_valid():
        try:
            places = placing.places_of(form.cleaned_data["store"], form.cleaned_data["memories"])
            placed = placing.place(form.cleaned_data["reference"], places, by=request.user.actor)
        except Invalid as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The hold is in force.")
            return redirect(placed)
    picker = store_picker.picker(chosen["store"], many=True)
    return render(request, "holds/new.html", {"form": form, "picker": picker})


@requires(Role.COMPLIANCE)
def hold(request: Request, hold_id: str) -> HttpResponse:
    found = get_object_or_404(Hold, id=hold_id)
    page = paging.paged(request, found.places.order_by("-store_deleted_at", "-versions_redacted", "id"))
    memories = Memory.objects.filter(id__in=[place.memory_id for place in page.items])
    context = {
        "hold": found,
        "page": page,
        "earlier_details": details.under(found).count(),
        "names": actors.names([found.placed_by, found.released_by]),
        "stores": Store.objects.in_bulk({place.store_id for place in page.items}),
        "memories": {memory.id: memory for memory in old_paths.check_memories(memories).items},
    }
    return render(request, "holds/hold.html", context)


@requires(Role.COMPLIANCE, "POST")
def download(request: Request, hold_id: str) -> HttpResponseBase:
    found = get_object_or_404(Hold, id=hold_id, released_at=None)
    body = export.chunks(found, by=request.user.actor)
    try:
        # Reconciles now, while a failure can still be a page.
        next(body)
    except Failed as error:
        raise Invalid(f"Nothing was exported. {error}") from None
    name = f"hold-{found.id}-{timezone.now():%Y%m%d-%H%M%S}.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(body, content_type="application/zip", headers=headers)


@requires(Role.COMPLIANCE, "GET POST")
def release(request: Request, hold_id: str) -> HttpResponse:
    found = get_object_or_404(Hold, id=hold_id)
    if request.method == "POST":
        placing.release(found, by=request.user.actor)
    if found.released_at:
        return redirect(found)
    context = {
        "hold": found,
        "dropped": placing.dropped_on_release(found),
        "dropped_details": details.only_under(found).count(),
    }
    return render(request, "holds/release.html", context)
