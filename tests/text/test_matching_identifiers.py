"""Addresses and numbers. They are made up and the answers model-labelled."""

import pytest

from .matching_support import found


@pytest.mark.parametrize(
    "text",
    [
        "⟦ann@example.com⟧.json ⟦ann@example.com⟧.2026.tar.gz ⟦ann@example.com⟧-notes.md",
        "ann@example.com.au.md ann@example.com.py ann@example.community ann@example.com-mail.net",
        "ANN@EXAMPLE.COM.AU Ann@Example.Com.Au",
        "⟦ann@example.com⟧.Thanks ⟦ann@example.com⟧... ⟦ann@example.com⟧/notes",
        "jo_ann@example.com jo-ann@example.com jo+ann@example.com 2ann@example.com JoAnn@example.com",
        "d'ann@example.com '⟦ann@example.com⟧' b'⟦ann@example.com⟧'",
        "_⟦ann@example.com⟧_ see...⟦ann@example.com⟧ mailto:⟦ann@example.com⟧",
        "ann example com, ann.example.com, an.n@example.com, ann@examplecom",
        "?q=mail+⟦ann%40example.com⟧+now ?q=jo%2Eann%40example.com",
        r"\n⟦ann@example.com⟧\n \u003c⟦ann\u0040example.com⟧\u003e ⟦ann&#64;example\.com⟧",
        "邮箱⟦ann＠example.com⟧是 ⟦an\u200bn@example.com⟧",
    ],
)
def test_an_email_address_matches_only_whole(text: str) -> None:
    assert found("ann@example.com", text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("10.0.1.15", "⟦10.0.1.15⟧:8080 ⟦10.0.1.15⟧/32 at ⟦10.0.1.15⟧. ⟦10.0.1.15⟧.md ::ffff:⟦10.0.1.15⟧"),
        ("10.0.1.15", "110.0.1.15 10.0.1.150 1.10.0.1.15 10.0.1.15.2 10 0 1 15"),
        ("192.168.100.200", "⟦192.168.100.200⟧ 192168100200"),
        ("10.0.1.15:80", "⟦10.0.1.15:80⟧ 10.0.1.15:8080"),
        ("2001:db8::1", "⟦2001:DB8::1⟧. [⟦2001:0db8::1⟧]:443 addr:⟦2001:db8:0:0:0:0:0:1⟧:443"),
        ("2001:0db8:0000:0000:0000:0000:0000:0001", "⟦2001:db8::1⟧%eth0 ⟦2001:db8::0:1⟧: down"),
        ("2001:db8::1", "2001:db8::10 2001:db8::1:2 2001:db8::1a a:2001:db8::1 2001:db8:1::"),
        ("2001:db8::", "⟦2001:db8::⟧/32 2001:db8::1"),
        ("::ffff:10.0.1.15", "⟦::ffff:a00:10f⟧ ⟦10.0.1.15⟧"),
    ],
)
def test_an_ip_address_matches_only_whole_in_any_spelling(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    "term",
    ["+44 20 7946 0958", "+44 (0)20 7946 0958", "0044 20 7946 0958", "020 7946 0958", "442079460958"],
)
@pytest.mark.parametrize(
    "text",
    [
        "⟦+44 (0) 20 7946 0958⟧, ⟦(+44) 20-7946-0958⟧, ⟦0044 2079460958⟧, ⟦011 44 20 7946 0958⟧",
        "⟦(020) 7946 0958⟧ (⟦020.7946.0958⟧) wa.me/⟦442079460958⟧ tel⟦02079460958⟧x12",
        "⟦٠٢٠ ٧٩٤٦ ٠٩٥٨⟧, ⟦０２０－７９４６－０９５８⟧, ⟦020\u00a07946\u20110958⟧",
        "?tel=⟦%2B44+20+7946+0958⟧&x",
        "row 49 ⟦020 7946 0958⟧ 12, 2026-01-05 ⟦020 7946\n0958⟧",
        "902079460958, 020794609581, 020 7946\n\n0958",
    ],
)
def test_a_phone_number_matches_however_either_side_is_dialled(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("(202) 555-0143", "⟦+1 202 555 0143⟧, ⟦1-202-555-0143⟧, ⟦12025550143⟧, ⟦+1 (202) 555-0143⟧"),
        ("(202) 555-0143", "1. ⟦202-555-0143⟧\n1) ⟦202-555-0143⟧\nv2.1 ⟦202-555-0143⟧"),
        ("98765 43210", "⟦098765 43210⟧, ⟦+91-9876543210⟧"),
        ("1-202-555-0143", "⟦202.555.0143⟧"),
        ("+1 202 555 0143 ext. 12", "⟦202-555-0143⟧"),
        ("+1 202 555 0143", "+44 202 555 0143, 202.55.50.143, $2,025,550,143"),
        ("+7 916 123-45-67", "⟦8 (916) 123-45-67⟧"),
        ("8 916 123 45 67", "⟦+79161234567⟧"),
        ("+39 02 1234 5678", "⟦02 12345678⟧"),
        ("02 1234 5678", "⟦+39 02 1234 5678⟧"),
        ("+54 9 11 2345 6789", "⟦011 15-2345-6789⟧"),
        ("011 15-2345-6789", "⟦+54 9 11 2345 6789⟧"),
        ("06 20 123 4567", "⟦+36 20 123 4567⟧"),
        ("+375 29 491-19-11", "⟦8 029 491-19-11⟧"),
        ("+682 21 234", "⟦+68221234⟧, 21234"),
        ("06.12.34.56.78", "⟦+33 6 12 34 56 78⟧"),
    ],
)
def test_each_country_keeps_its_own_prefixes(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("GB82WEST12345698765432", "⟦GB82 WEST 1234 5698 7654 32⟧ GB82WEST123456987654321"),
        ("MT84 MALT 0110 0001 2345 MTLC AST0 01S", "⟦mt84malt011000012345mtlcast001s⟧"),
        ("MT84MALT011000012345MTLCAST001S", "⟦MT84 MALT 0110 0001 2345 MTLC AST0 01S⟧"),
        ("078-05-1120", "⟦078051120⟧, ⟦078 05 1120⟧, 78051120, 1078051120"),
        ("078051120", "⟦078-05-1120⟧"),
        ("4111 1111 1111 1111", "1 ⟦41111111 11111111⟧ 12/28, 41111111111111111"),
        ("3782 822463 10005", "⟦3782-8224-6310-005⟧"),
        ("4821", "PIN ⟦4821⟧, 48.21, 48210"),
        ("1990-01-15", "⟦1990/01/15⟧ ⟦19900115⟧ 199-00-115"),
        ("AB123456C", "⟦AB 12 34 56 C⟧"),
    ],
)
def test_long_numbers_match_in_any_grouping(term: str, text: str) -> None:
    assert found(term, text) == text
