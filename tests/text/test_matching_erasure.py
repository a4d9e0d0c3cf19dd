"""What an erasure term removes. The names are made up and the answers model-labelled."""

import pytest

from console.text.matching import erase, for_erasure, search_form

# A term, a text, and the text once erased, or None if the term must not match.
BASICS = [
    ("Ann Lee", "Ask Ann Lee first.", "Ask [erased] first."),
    ("Ann Lee", "ANN  LEE and ann\nlee", "[erased] and [erased]"),
    ("Ann Lee", "Ann Lee's order", "[erased]'s order"),
    ("Ann Lee", "**Ann** **Lee** signed", "**[erased]** signed"),
    ("Ann Lee", "see ann_lee.md and AnnLee2026", "see [erased].md and [erased]2026"),
    ("Ann Lee", "Joann Leeds and Anna Lee and Ann Leeson", None),
    ("Ann", "Planning the annual banner with Anna", None),
    ("José Núñez", "Jose Nunez, JOSÉ NÚÑEZ, Jose\u0301 Nu\u0301n\u0303ez.", "[erased], [erased], [erased]."),
    ("José Núñez", '{"name": "Jos\\u00e9 N\\u00fa\\u00f1ez"}', '{"name": "[erased]"}'),
    ("Weiß", "Herr WEISS kommt", "Herr [erased] kommt"),
    ("O'Neil", "O’Neil and ONeil", "[erased] and [erased]"),
    ("Ann Lee", "An\u200bn Lee", "[erased]"),
    ("王小明", "客户王小明已付款", "客户[erased]已付款"),
    ("ann@example.com", "Mail <Ann@Example.com>. Or ann@example.com.", "Mail <[erased]>. Or [erased]."),
    ("ann@example.com", "?to=ann%40example.com&x=1", "?to=[erased]&x=1"),
    ("ann@example.com", "joann@example.com, mary.ann@example.com, ann@example.com.au", None),
    (
        "+1 202 555 0143",
        "(202) 555-0143 or +1-202-555-0143 or 2025550143",
        "[erased] or [erased] or [erased]",
    ),
    ("+44 20 7946 0958", "ring 020 7946 0958 today", "ring [erased] today"),
    ("+1 202 555 0143", "order 9920255501431", None),
    ("4111 1111 1111 1111", "card 4111-1111-1111-1111\r\n", "card [erased]\r\n"),
    ("p@ss(w)ord.*9", "token: p@ss(w)ord.*9\n", "token: [erased]\n"),
    ("!Tr0ub4dor&3#", "pw=!Tr0ub4dor&3# ok", "pw=[erased] ok"),
    ("ann@example.com", "/users/ann@example.com.md", "/users/[erased].md"),
    ("Ann Lee", '{"t": "Hi\\nAnn Lee"}', '{"t": "Hi\\n[erased]"}'),
    ("Ann Lee", "JoAnn Lee, MaryAnn Lee, ContactAnn Lee", "JoAnn Lee, MaryAnn Lee, Contact[erased]"),
    ("Ann Lee", "customerAnnLee = 1", "customer[erased] = 1"),
    ("Ann Lee", "Thanks, Ann.\n\n## Lee Street", None),
    ("Deb Fox", "100%Deb Fox", "100%[erased]"),
    ("Łukasz", "ask Lukasz", "ask [erased]"),
    ("4111111111111111", "4111 1111 1111 1111", "[erased]"),
    ("020 7946 0958", "on +44 20 7946 0958.", "on [erased]."),
    ("10.0.1.15", "100115 and 10.0.11.5", None),
    ("राम", "रूम", None),
]


@pytest.mark.parametrize(("term", "text", "erased"), BASICS)
def test_a_term_removes_its_occurrences_and_nothing_else(term: str, text: str, erased: str | None) -> None:
    matcher = for_erasure([term])

    assert erase(matcher, text, 102_400) == (erased or text)
    assert matcher.matches(text) == (erased is not None)
    if erased:
        assert any(all(key in search_form(text) for key in keys) for keys in matcher.keys)
