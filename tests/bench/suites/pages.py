"""Every page in `pages.toml`, in ms: the 95th percentile, or the one time for a page that changes things."""

import html
import re
import time
from functools import partial
from urllib.parse import parse_qsl

from tests.bench.scene import Scene
from tests.bench.tables import PAGES, Cell, by_size
from tests.forms import fields_of


def measure(labs):
    targets = {name: f"≤ {page.ms:,} ms" for name, page in PAGES.items() if page.ms}
    return by_size(labs, _tour, targets)


def _tour(lab):
    scene = Scene(lab)
    scene.add_dream()
    lab.run("sync", latency=0)
    lab.run("worker", "--once", latency=0)
    with lab.serving() as site:
        for name, page in PAGES.items():
            yield name, partial(_time, site, scene, page)


def _time(site, scene, page):
    if page.once:
        ms = 1000 * _visit(site, scene, page)
    else:
        ms = 1000 * site.p95_seconds(lambda _: _visit(site, scene, page))
    return Cell(f"{ms:,.0f}", not page.ms or ms <= page.ms)


def _visit(site, scene, page):
    """Returns the seconds that the page took, without those spent on getting ready for it."""
    scene.turn()
    url = (page.get or page.post).format_map(scene.values)
    fields = _fields(site, scene, page, url)
    send = site.get if page.get else site.post
    began = time.perf_counter()
    response = send(url, htmx=page.htmx, **fields)
    if page.until and page.until not in response.text:
        response = site.wait_for(response.url, page.until)
    seconds = time.perf_counter() - began
    for name, pattern in page.finds.items():
        # So that later rows fail, and do not time something else.
        scene.values.pop(name, None)
        found = re.search(pattern, f"{response.url}\n{response.text}")
        assert found, f"No {name} in {response.url}"
        scene.values[name] = html.unescape(found[1])
    return seconds


def _fields(site, scene, page, url):
    fields = {}
    if page.filled:
        fields = fields_of(site.get(url))
    if page.upload:
        fields["files"] = [("files", file) for file in scene.files().items()]
    for name, value in parse_qsl(page.form):
        fields[name.format_map(scene.values)] = value.format_map(scene.values)
    return fields
