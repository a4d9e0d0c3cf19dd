"""Follows the console's links, so that a new page is checked without being listed."""

import re


def crawl(client, start):
    """Every page and fragment that links lead to, for the first few of each shape."""
    todo = list(start)
    urls_by_shape = {}
    pages = []
    while todo:
        url = todo.pop(0)
        shape = re.sub(r"_[A-Za-z0-9]{10,}|[0-9a-f]{24}|\d+", "", url)
        seen = urls_by_shape.setdefault(shape, set())
        if url in seen or len(seen) > 1 or url.startswith("/static"):
            continue
        seen.add(url)
        page = client.get(url, follow=True)
        assert page.status_code == 200, url
        pages.append(page)
        if "html" in page["Content-Type"]:
            todo.extend(_links_on(page))
    return pages


def _links_on(page):
    for link in re.findall(r'(?:href|hx-get)="([/?][^"#]*)', page.content.decode()):
        base = page.wsgi_request.path if link.startswith("?") else ""
        yield base + link.replace("&amp;", "&")
