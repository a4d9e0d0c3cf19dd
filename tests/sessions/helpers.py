import json
import re


def look_further(client, url, page):
    """Sends what the page sends by itself while its list is not whole."""
    values = re.search(r"hx-vals='(.*?)'", page.content.decode())
    return client.post(url, json.loads(values[1]), headers={"HX-Request": "true"})
