"""One customer, with a store of his own, a namesake, and traces in a shared store."""

import json
from types import SimpleNamespace

from console.erasure import follow_ups
from console.models import Watch
from tests.erasure.people import after_the_worker
from tests.support import command, submit

REQUEST = {
    "reference": "DSR-12",
    "names": "Tobias Röder",
    "emails": "t.roeder@example.org",
    "phones": "+1 202 555 0177",
    "ids": "C-88231",
}
LIST = "reference,name,email,phone,id\n" + ",".join(REQUEST.values()) + "\n"
PROFILE = (
    "- Name: Tobias Röder (goes by Tobi)\n- Address: 14 Alder Row, Leeds LS6 2AB\n"
    "- Second e-mail: tobi77@example.net\n- Told to ring support on +1 202 555 0100\n"
)
NAMESAKE = {"/profile.md": "- Name: Tobias Röder\n- E-mail: tobias.roeder@example.com\n- Bought SKU-4411\n"}
CALLS = "Mr Röder called twice.\nORD-5521907 was refunded.\nSKU-4411 is discontinued.\n"
IDA = "# Ida Holm\nida@example.org. Support is +1 202 555 0100.\n"
BEFORE = {
    "/MEMORY.md": "- [T. Röder](people/c-88231.md): diabetic, unhappy\n- [Ida](people/ida.md): happy\n",
    "/people/c-88231.md": "Diabetic. Divorced last year.\n",
    "/people/ida.md": IDA,
    "/monday.md": (
        "# Monday\n\n## Roeder, Tobias (C-88231)\n- Born 1984-03-12\n- Has diabetes\n\n"
        "## Ida Holm\n- Wants a quote\n"
    ),
    "/courier.md": "The courier cannot find 14 Alder Row, Leeds LS6 2AB. Wrote to tobi77@example.net.\n",
    "/rota.md": (
        "---\ntitle: Rota\nescalate: t.roeder@example.org (weekends)\n---\n"
        "Ask **t.roeder@example.org** first.\n"
    ),
    "/dialler.json": '{"last_dialled": 2025550177, "retries": 2}\n',
    "/calls.md": CALLS,
}
AFTER = {
    "/MEMORY.md": "- [Ida](people/ida.md): happy\n",
    "/people/ida.md": IDA,
    "/monday.md": "# Monday\n\n## Ida Holm\n- Wants a quote\n",
    "/courier.md": "The courier cannot find [erased]. Wrote to [erased].\n",
    "/rota.md": '---\ntitle: Rota\nescalate: "[erased] (weekends)"\n---\nAsk **[erased]** first.\n',
    "/dialler.json": '{"last_dialled": "[erased]", "retries": 2}\n',
    "/calls.md": CALLS,
}


def plant(workspace):
    def store(name, metadata, memories):
        store_id = workspace.create_store(name, "", metadata)["id"]
        for path, content in memories.items():
            workspace.create_memory(store_id, path, content)
        return store_id

    own_memories = {"/profile.md": PROFILE, "/orders.md": "- ORD-5521907: kettle SKU-4411\n"}
    return SimpleNamespace(
        own=store("user_5f2c91", {"customer_id": "C-88231"}, own_memories),
        namesake=store("Customer: Tobias Röder", {"customer_id": "C-10007"}, NAMESAKE),
        team=store("Team notes", {"owner": "t.roeder@example.org"}, BEFORE),
    )


def store_ids(workspace):
    return {store["id"] for store in workspace.stores()}


def erase_people(*flags, listed=LIST):
    """Runs the command, and returns the receipts."""
    ran = command("erase_people", "-", "--apply", "--json", *flags, stdin=listed)
    receipts = [json.loads(line) for line in ran.out.splitlines()]
    assert ran.code == any(receipt["status"] != "complete" for receipt in receipts), ran.err
    return receipts


def open_request(client, url="/erasures/new/?type=erase", **changes):
    form = client.get(url)
    return after_the_worker(client, submit(client, form, do="find", **REQUEST | changes).wsgi_request.path)


def press(client, page, **fields):
    """Sends one of the preview's small forms, and returns the page as it then is."""
    return client.post(f"{page.context['case'].get_absolute_url()}answers/", fields, follow=True)


def say(client, page, **answers):
    """Answers questions, named by a word of their label or by their kind."""
    for word, is_yes in answers.items():
        questions = [card.question for card in page.context["questions"]]
        (key,) = [each.key for each in questions if word == each.kind or word in each.label]
        page = press(client, page, **{"yes" if is_yes else "no": key})
    return page


def approve(client, page):
    url = page.context["case"].get_absolute_url()
    client.post(url, {"do": "erase", "seen": page.context["seen"]})
    return after_the_worker(client, url)


def follow_up(client, first, *, is_watched):
    """The preview of a later case, with the identifiers from the watch, or else typed again."""
    if is_watched:
        return after_the_worker(client, follow_ups.open_follow_up(first).get_absolute_url())
    Watch.objects.all().delete()
    return open_request(client, f"/erasures/new/?follows={first.id}")
