import re


def search(client, q, **options):
    return client.post("/search/", {"q": q, **options}, follow=True)


def paths(page):
    return [
        re.sub("<.*?>", "", html)
        for html in re.findall(r'<a class="path".*?>(.*?)</a>', page.content.decode())
    ]
