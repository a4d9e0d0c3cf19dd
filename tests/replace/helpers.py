"""Replacing as a person does it, from a search's results."""

from console import worker
from console.models import Plan
from tests.support import submit, synced


def preview(client, old, new, *, words=None, **options):
    synced()
    results = client.post("/search/", {"q": words or f'"{old}"'}, follow=True)
    form = client.get(f"{results.wsgi_request.path}replace/")
    return submit(client, form, old=old, new=new, **options)


def keys_of(page):
    """Each group's key, by its line."""
    return {group.line: group.key for group, _ in page.context["rows"]}


def apply(client, page, *, untick=()):
    """Returns the plan's page once it has ended."""
    changes = {}
    if untick:
        changes["ticked"] = [key for line, key in keys_of(page).items() if line not in untick]
    result = submit(client, page, do="apply", **changes)
    worker.once(worker.Phase.CHANGE)
    return client.get(result.wsgi_request.path)


def undo(client, result):
    return client.post(f"{result.wsgi_request.path}undo-replace/", follow=True)


def last_plan():
    return Plan.objects.latest("created_at")
