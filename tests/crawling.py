"""Follows the console's links, so that a new page is checked without being listed."""

import re


def crawl(client, start):
    """Every page and fragment that links lead to, for the first few of each shape."""
    todo, shapes, pages = list(start), {}, []
    while todo:
        url = todo.pop(0)
        shape = re.sub(r"_[A-Za-z0-9]{10,}|[0-9a-f]{24}|\d+", "", url)
        if url in (seen := shapes.setdefault(shape, set())) or len(seen) > 1 or url.startswith("/static"):
            continue
        seen.add(url)
        pages.append(page := client.get(url, follow=True))
        assert page.status_code == 200, url
        if "html" in page["Content-Type"]:
            for link in re.findall(r'(?:href|hx-get)="([/?][^"#]*)', page.content.decode()):
                todo.append((page.wsgi_request.path if link[0] == "?" else "") + link.replace("&amp;", "&"))
    return pages
