from tests.cleanup import helpers
from tests.support import text_of

NOTES = {
    "/MEMORY.md": "# Index\r\n- [Refunds](notes/refunds.md): the rules\r\n- [Tone](notes/tone.md)\r\n",
    "/notes/refunds.md": "Mind the [tone](./tone.md#formal) and [[MEMORY]].\n",
    "/notes/tone.md": "See [[refunds|how to refund]], not `[[refunds]]`.  ",
}


def write(workspace, store, notes=NOTES):
    return helpers.write(workspace, store, *[(path, text, 50) for path, text in notes.items()])


def card(client, url):
    return text_of(client.get(url, headers={"HX-Request": "true"}))


def offer(client, page):
    return card(client, f"{helpers.plan_of(page).get_absolute_url()}links/")


def with_mends(client, page):
    return client.post(f"{helpers.plan_of(page).get_absolute_url()}links/", follow=True)
