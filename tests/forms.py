"""Reads a page's forms as a browser would."""

from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields = {}
        self._in_main = False
        self._textarea = None
        self._select = None

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        name = found.get("name")
        self._in_main |= tag == "main"
        if not self._in_main or "disabled" in found:
            return
        if tag == "input" and name:
            ticks = found.get("type") in ("checkbox", "radio")
            if not ticks or "checked" in found:
                self.fields.setdefault(name, []).append(found.get("value", "on" if ticks else ""))
        elif tag == "textarea" and name:
            self._textarea = self.fields.setdefault(name, [])
            self._textarea.append("")
        elif tag == "select":
            self._select = name
        elif tag == "option" and ("selected" in found or self._select not in self.fields):
            self.fields[self._select] = [found["value"]]

    def handle_data(self, data):
        if self._textarea is not None:
            self._textarea[-1] += data

    def handle_endtag(self, tag):
        self._in_main &= tag != "main"
        if tag == "textarea" and self._textarea is not None:
            self._textarea[-1] = self._textarea[-1].removeprefix("\n").replace("\n", "\r\n")
            self._textarea = None


def fields_of(response):
    """What a browser would post from the page's forms, as lists by name."""
    parser = _Fields()
    parser.feed(response.content.decode())
    return parser.fields
