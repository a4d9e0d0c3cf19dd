"""Text that tries to be more than text, and the checks that it stayed text."""

import csv
import io
import re
from html.parser import HTMLParser

MARKUP = """=1+1 hostile "'><img src=x onerror=evil()><b hx-get="evil" hx-trigger="load">{{ 7|add:7 }}"""
ESCAPES = "\x1b]0;evil\x07\x1b[2J\u202e"
LINKS = "![pixel](https://evil.example/p.png) [link](javascript:evil())"
CHAT = "<!channel> <https://evil.example|here> <at>evil</at> @everyone"
TEXT = f"{MARKUP}{ESCAPES}\n\n{LINKS}\n\n</textarea><script>evil()</script>\0"

_CONTROL = re.compile("[\0\x07\x1b\u202e]")
# A field that is handed back must hold what was typed.
_FIELD = re.compile(r"<textarea.*?</textarea>|<input[^>]*>", re.DOTALL)


class Attributes(HTMLParser):
    """Finds markup that came from the text: the word is harmless only as a value to read or edit."""

    def __init__(self):
        super().__init__()
        self.found = []

    def handle_starttag(self, tag, attributes):
        harmless = ("value", "title", "aria-label", "data-copy", "data-label")
        self.found += [(tag, n, v) for n, v in attributes if "evil" in f"{n}{v}" and n not in harmless]
        self.found += [tag] if tag == "img" or (tag == "script" and not dict(attributes).get("src")) else []
        self.found += [(tag, name) for name, _ in attributes if name == "style" or name.startswith("on")]


def markup_in(html):
    parser = Attributes()
    parser.feed(html)
    return parser.found


def controls_in(text):
    """Each character that would steer a terminal or reorder a line, with what stands before it."""
    return [text[max(0, found.start() - 60) : found.end()] for found in _CONTROL.finditer(text)]


def formulas_in(content):
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    return [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def check(response):
    """A page, a spreadsheet or a JSON file holds the text as text."""
    where = response.wsgi_request.path
    assert response.status_code < 500, where
    content = body_of(response)
    text = content.decode()
    if "html" in response["Content-Type"]:
        assert markup_in(text) == [], where
        assert not re.search("<title>[^<]*evil", text), where
        text = _FIELD.sub("", text)
    if "csv" in response["Content-Type"]:
        assert formulas_in(content) == [], where
    assert controls_in(text) == [], where
