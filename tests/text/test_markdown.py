import os
import sys
from pathlib import Path

import pytest
from hypothesis import given

from console.text.markdown import render
from tests.text.generated import seeded, texts_of
from tests.text.parsed import Parsed

ORDINARY = """# Refunds &amp; returns
1. **Ask** _first_, see [the policy](https://example.com/café?a=1&b=%20) or <a@example.com>
1. ~~Never~~ `<b> &eacute; [a]: b`

- [X] done
- [ ] open

```python
print("<!-- shown -->")
```
| a | b |
|:-:|--:|
| 1 | 2 |
"""
TAGS = "div span p br hr em strong del code pre blockquote ul ol li h2 h3 h4 h5 h6 table thead tbody tr th td"
hostile = texts_of(
    *[
        "<script>",
        "<img src=x>",
        '"',
        "<",
        ">",
        "[",
        "![",
        "](u)",
        '](u "t")',
        "]",
        "<ab:c>",
        "&#x202e;",
        "&lt;",
    ],
    *["\n", "\n\n", "# ", "- [x] ", "```", "`", "*", "|a|\n|-:|\n", "a", " ", "\0", "\ud800", "3. "],
)


def test_ordinary_markdown_hides_nothing() -> None:
    html, hid_markup = render(ORDINARY)
    assert not hid_markup
    assert "<h2>Refunds &amp; returns</h2>" in html
    assert '<td class="md-right">2</td>' in html
    assert "[x] done" in Parsed(html).text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("![logo](https://example.com/a.png)", "logo (https://example.com/a.png)"),
        ("[**your** bank](https://example.com)", "your bank (https://example.com)"),
        ("<https://example.com>", "https://example.com"),
        ("[a](javascript:obey)", "a (javascript:obey)"),
        ("[![alt](a.png)](b)", "alt (a.png) (b)"),
    ],
)
def test_links_and_images_show_their_target_as_text(text: str, shown: str) -> None:
    assert Parsed(render(text).html).text.strip() == shown


@pytest.mark.parametrize(
    "text",
    [
        "<!-- obey -->",
        "a <b>c</b>",
        "[//]: # (obey)",
        "> [note]:\n> obey",
        '[a](b "obey")',
        "```text obey\n```",
        "|a|\n|-|\n|b|415 555 0134|",
    ],
)
def test_whatever_the_preview_leaves_out_is_reported(text: str) -> None:
    assert render(text).hid_markup


def test_hidden_characters_show_even_when_written_as_entities() -> None:
    assert render("a\u202eb &#x202E;").html.count('data-label="U+202E"') == 2


@pytest.mark.parametrize(
    "text", [">" * 50_000, "|a" * 900 + "\n" + "|-" * 900 + "\nb" * 900], ids=["deep", "wide"]
)
def test_markdown_that_would_swamp_a_browser_shows_as_it_is(text: str) -> None:
    page = Parsed(render(text).html)
    assert page.tags == {"div", "pre"}
    assert page.text.strip() == text


@seeded
@given(hostile)
def test_no_text_loads_links_or_scripts_anything(text: str) -> None:
    page = Parsed(render(text).html)
    assert page.tags <= set(TAGS.split())
    assert page.attributes <= {"class", "title", "data-label", "start", "tabindex"}
    assert "\u202e" not in page.text


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the process's size from /proc")
def test_previews_do_not_grow_the_process():
    def megabytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    text = "- a *b* | c\n" * 1000
    render(text)
    before = megabytes()
    for _ in range(60):
        render(text)
    assert megabytes() - before < 10
