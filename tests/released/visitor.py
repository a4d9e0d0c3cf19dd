"""A person using a running console over HTTP."""

import html
import re
import time

import requests

from tests.forms import fields_of

PASSWORD = "correct horse battery"
_PATIENCE_SECONDS = 90


class Visitor:
    def __init__(self, url, username):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.submit("/accounts/login/", username=username, password=PASSWORD)

    def request(self, method, path, **options):
        return self.session.request(method, self.url + path, timeout=_PATIENCE_SECONDS, **options)

    def get(self, path):
        page = self.request("GET", path)
        assert page.ok, text_of(page)
        return page

    def read(self, path):
        return text_of(self.get(path))

    def post(self, path, files=None, **fields):
        """Returns the page that the post leads to."""
        fields["csrfmiddlewaretoken"] = self.session.cookies["csrftoken"]
        page = self.request("POST", path, data=fields, files=files)
        assert page.ok, text_of(page)
        return page

    def submit(self, path, **changes):
        """Opens a page and posts its form with these fields changed."""
        return self.post(path, **fields_of(self.get(path)) | changes)

    def wait_for(self, path, pattern):
        """Reloads a page until its text matches, and returns that text."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            text = self.read(path)
            if re.search(pattern, text):
                return text
            assert time.monotonic() < deadline, text
            time.sleep(0.2)


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def path_of(page):
    return page.request.path_url
