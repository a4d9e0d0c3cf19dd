from console.models import Plan
from tests.support import synced
from tests.writers import ago

WORDS = [f"word{number}" for number in range(200)]


def prose(start=0, length=100):
    """Two of these share more of their wording the closer they start."""
    return " ".join(WORDS[start : start + length])


def write(workspace, store, *memories):
    """Each is (path, text, age in days). Mirrors them and returns them by path."""
    with workspace.bulk():
        made = {
            path: workspace.create_memory(store, path, text, at=ago(days=age)) for path, text, age in memories
        }
    synced(full=True)
    return made


def preview(client, store, **fields):
    return client.post(f"/stores/{store}/prune/", {"action": "prune", **fields}, follow=True)


def plan_of(page):
    return Plan.objects.get(id=page.wsgi_request.resolver_match.kwargs["plan_id"])


def apply(client, page):
    return client.post(plan_of(page).get_absolute_url(), {"do": "apply"}, follow=True)


def undo(client, page):
    return client.post(f"{plan_of(page).get_absolute_url()}undo/", follow=True)
