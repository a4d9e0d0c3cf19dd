"""One store: its activity, deleted memories and folder tree."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from console.mirror import authors, timelines, tree
from console.models import Memory, Role, Store, Version
from console.web import inputs, paging
from console.web.access import Request, open_store, requires, viewed

_TREE_PAGE = 100


@requires(Role.VIEWER)
def activity(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    since, before = inputs.days(request.GET)
    options = {
        "operation": inputs.key(request.GET, "operation"),
        "created_at__gte": since,
        "created_at__lt": before,
    }
    found = Version.objects.filter(authors.written_by(inputs.key(request.GET, "author")), store_id=store_id)
    found = found.filter(**{lookup: value for lookup, value in options.items() if value})
    page = paging.paged(request, found.prefetch_related("memory").order_by("-created_at", "-id"), 30)
    viewed(request, store_id=store_id)
    context = {
        "store": store,
        "page": page,
        "entries": timelines.entries(page.items),
        "authors": authors.choices(store_id),
    }
    return render(request, "stores/activity.html", context)


@requires(Role.VIEWER)
def deleted(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    found = store.memories.filter(deleted_at__isnull=False).order_by("-deleted_at", "id")
    viewed(request, store_id=store_id)
    return render(request, "stores/deleted.html", {"store": store, "page": paging.paged(request, found)})


@requires(Role.VIEWER, "GET POST")
def branch(request: Request, store_id: str) -> HttpResponse:
    """One page of one folder, or of the paths that match a posted filter."""
    store = get_object_or_404(Store, id=store_id)
    context: dict[str, object] = {"store": store, "typed": (typed := inputs.key(request.POST, "q").strip())}
    if typed:
        context["page"] = paging.paged(request, tree.matching(store_id, typed), _TREE_PAGE)
    else:
        selected = Memory.objects.filter(id=inputs.key(request.GET, "selected"), store_id=store_id).first()
        context |= _folder(request, store_id, selected)
    return render(request, "stores/tree.html", context)


def _folder(request: Request, store_id: str, selected: Memory | None) -> dict[str, object]:
    folder_id = inputs.key(request.GET, "folder")
    path = tree.folder_path(store_id, folder_id)
    if path is None:
        return {"gone": True}
    folders = tree.subfolders(store_id, path)
    number = max(1, inputs.whole_number(request.GET, "page", 1))
    start, end = (number - 1) * _TREE_PAGE, number * _TREE_PAGE
    files = list(tree.files(store_id, path)[max(0, start - len(folders)) : max(0, end + 1 - len(folders))])
    shown = [*folders[start : end + 1], *files]
    opened = {folder.path for folder in tree.ancestors(selected)} if selected else set()
    page = paging.Paged(shown[:_TREE_PAGE], number, len(shown) > _TREE_PAGE)
    return {"page": page, "folder_id": folder_id, "selected": selected, "opened": opened}
