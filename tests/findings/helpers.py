from console import worker
from console.findings import scanning
from console.models import FoundValue, Rule
from tests.support import synced, text_of

NEW = "/findings/rules/new/"


def scanned():
    synced(full=True)
    worker.once(worker.Phase.ANALYSE)


def page_of(kind, value):
    return FoundValue.objects.get(digest=scanning.digest(kind, value)).get_absolute_url()


def settle():
    synced(full=True)
    worker.once(worker.Phase.ANALYSE, worker.Phase.TIDY, worker.Phase.SCRUB, worker.Phase.ANALYSE)
    worker.once(worker.Phase.ANALYSE)


def add_rule(client, kind, action, **fields):
    response = client.post(NEW, {"do": "save", "kind": kind, "action": action.value, **fields})
    assert response.status_code == 302, text_of(response)
    return Rule.objects.latest("saved_at")
