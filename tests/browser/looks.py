"""Checks that any page must pass."""

import os

from axe_playwright_python.sync_playwright import Axe

_WCAG_AA = {"runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}}


def settle(page):
    page.wait_for_load_state("load")
    page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling, form[aria-busy]')")


def violations(page):
    """Each rule of axe that the page breaks, with the first element that breaks it."""
    found = Axe().run(page, options=_WCAG_AA).response["violations"]
    return [(rule["id"], rule["nodes"][0]["html"][:200]) for rule in found]


def check_looks(page, name):
    """No axe violation in either theme, and no sideways scroll at 375 px. With SCREENSHOTS set to a
    folder, it saves a picture of each theme and width there."""
    folder = os.environ.get("SCREENSHOTS")
    settle(page)
    looks = [("light", 1360), ("dark", 375)]
    if folder:
        looks += [("light", 375), ("dark", 1360)]
    for scheme, width in looks:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        if folder:
            page.screenshot(path=f"{folder}/{name}-{scheme}-{width}.png", full_page=True, caret="initial")
        assert violations(page) == [], (name, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} overflows {width} px"
    page.emulate_media(color_scheme="light")
    page.set_viewport_size({"width": 1360, "height": 800})
