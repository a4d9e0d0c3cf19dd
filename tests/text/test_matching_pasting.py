"""Forms, tables and contact cards pasted as erasure terms. The answers are model-labelled."""

import pytest

from console.text.matching import TermError, erase, exact_term, for_erasure, read_terms

from .matching_support import hidden, marked, unmarked

NAME = "Fritz Lang"
PHONE = "+44 20 7946 0958"
EMAIL = "fritz@example.com"
BYSTANDER = "Name: Fritz Weber\nPhone: +44 20 7946 0000\nCity: London, New York. Email Ann Lang, Director"


@pytest.mark.parametrize(
    ("pasted", "terms"),
    [
        (f"Name: {NAME}", [NAME]),
        (f"name:{NAME}", [NAME]),
        (f"- **Full name:** {NAME}", [NAME]),
        (f"Name\t{NAME}\nPhone\t{PHONE}\nCity\tLondon", [NAME, PHONE]),
        (f"Name:\n{NAME}\nPhone:\n{PHONE}", [NAME, PHONE]),
        (f"Name\n{NAME}", [NAME]),
        ("Name: Lang, Fritz", ["Lang, Fritz"]),
        (f"Phone: {PHONE}", [PHONE]),
        (f"Phone {PHONE}", [PHONE]),
        (f"Tel. (work): {PHONE} (after six)", [PHONE]),
        (f"Durchwahl: {PHONE}", [PHONE]),
        (f"Phone: {PHONE} / 020 7946 0959", [PHONE, "020 7946 0959"]),
        (f"Name: {NAME}\nCity: London\nPhone: n/a\nCustomer ID: C-10442", [NAME, "C-10442"]),
        ("First name: Fritz\nLast name: Lang", [NAME]),
        ("Address: 12 Baker Street, London", ["12 Baker Street, London"]),
        (f"{NAME}, {PHONE}", [NAME, PHONE]),
        (f"fritz lang; {PHONE}", ["fritz lang", PHONE]),
        (f"{NAME} {PHONE}", [NAME, PHONE]),
        (f"{NAME} ({PHONE})", [NAME, PHONE]),
        (f"{NAME}: {PHONE}", [NAME, PHONE]),
        (f"• {NAME} – {EMAIL} – {PHONE}", [NAME, EMAIL, PHONE]),
        (f"{NAME} - {PHONE}", [NAME, PHONE]),
        (f"{NAME}, London, {PHONE}", [NAME, PHONE]),
        (f"{EMAIL}, New York", [EMAIL]),
        (f"{NAME}, CUST-00412", [NAME, "CUST-00412"]),
        (f"Name: {NAME}, Phone: {PHONE}, City: London", [NAME, PHONE]),
        (f"Name: {NAME} <{EMAIL}>", [NAME, EMAIL]),
        (f'{{"name": "{NAME}", "email": "{EMAIL}"}}', [NAME, EMAIL]),
        (f'"{NAME}","{PHONE}","London"', [NAME, PHONE]),
        (f"{NAME}\t{EMAIL}\t{PHONE}\tLondon\t2026-01-05\t1250000.00", [NAME, EMAIL, PHONE]),
        (f"17\tFritz\tLang\tLondon\t{PHONE}", [NAME, PHONE]),
        (f"{NAME}\tLondon", [NAME]),
        (f"Name\tCity\tPhone\n{NAME}\tNew York\t{PHONE}\nAnn Lee\t\t", [NAME, PHONE, "Ann Lee"]),
        (f"ID,Last name,First name,E-mail,Handled by\n7,Lang,Fritz,{EMAIL},Director", [NAME, EMAIL]),
        (f"sep=;\nName;Vorname;Telefon;Ort\nLang;Fritz;'{PHONE};London", [NAME, PHONE]),
        (f'Name,Notes,Phone\n{NAME},"Moved to\nLondon",{PHONE}', [NAME, PHONE]),
        (f'```csv\nName,Phone\n"Fritz\nLang",{PHONE}\n,\nTotal,1\n```', [NAME, PHONE]),
        (f"| Name | Phone |\n|---|---|\n| {NAME} | {PHONE} |", [NAME, PHONE]),
        ("202 555 0143 / 202 555 0144", ["202 555 0143", "202 555 0144"]),
        ("202 555 0143 or 202 555 0144", ["202 555 0143", "202 555 0144"]),
        ("202-555-0143 202-555-0144", ["202-555-0143", "202-555-0144"]),
        ("Phone: 2025550143/2025550144", ["2025550143", "2025550144"]),
        (f"{NAME}, {PHONE} +44 7700 900123", [NAME, PHONE, "+44 7700 900123"]),
        (f"{NAME} 2025550143", [NAME, "2025550143"]),
        (f"{NAME}: 02079460958", [NAME, "02079460958"]),
        (f"{NAME} (2025550143) {EMAIL}", [NAME, "2025550143", EMAIL]),
        ("admin:2025550143", ["admin:2025550143"]),
        ("correct horse 2025550143", ["correct horse 2025550143"]),
        ("Nightly Build 20260105", ["Nightly Build 20260105"]),
        ("10.0.1.15 10.0.1.16", ["10.0.1.15", "10.0.1.16"]),
        ("030 / 1234 5678", ["030 / 1234 5678"]),
        ("9400 1000 0000 0000 0000 00", ["9400 1000 0000 0000 0000 00"]),
        (f"From: {NAME} <{EMAIL}>", [NAME, EMAIL]),
        (f'Reply-To: "{NAME}" <{EMAIL}>', [NAME, EMAIL]),
        (f'[\n  {{\n    "name": "{NAME}",\n    "email": "{EMAIL}"\n  }}\n]', [NAME, EMAIL]),
        (f"{NAME}\n-----\n{EMAIL}", [NAME, EMAIL]),
        (f"Name: {NAME}\nPreferred contact: Email\nMember: yes", [NAME]),
        (f"Name: {NAME}\nCard: Visa\nPassport: British\nAccount: AB-10442", [NAME, "AB-10442"]),
        (f"Name,Account Name,Account ID,Login\n{NAME},Weber Films,flang,fritzl", [NAME, "flang", "fritzl"]),
        (f"FN:{NAME}\nTEL;TYPE=cell:{PHONE}", [NAME, PHONE]),
        (
            f"BEGIN:VCARD\nVERSION:3.0\nN:Lang;Fritz;;;\nFN:{NAME}\nTITLE:Director\n"
            f"item1.EMAIL;type=HOME:{EMAIL}\nADR:;;12 Baker Street;London;;;UK\nEND:VCARD",
            [NAME, EMAIL, "12 Baker Street"],
        ),
    ],
)
def test_pasted_text_gives_the_terms_that_were_meant(pasted, terms):
    read = read_terms(pasted.splitlines())

    assert [term.text for term in read.terms] == terms
    assert all(part.matches(term) for part, term in zip(read.matcher.parts, terms, strict=True))
    assert not read.matcher.matches(BYSTANDER)


@pytest.mark.parametrize(
    "literal",
    [
        "user:hunter2",
        "name:x9,Kq;7",
        "key=Zm9vYmFy",
        "Xk9,mP2:q7781",
        "abc,12345678",
        "password: admin",
        "Diagnosis: type 2 diabetes, since 2019",
        "Note: owes us money, do not serve",
        "12 Baker Street, London",
        "Lang, Fritz",
        "correct horse, battery: staple",
        "Server=db;User Id=sa;Password=Tr0ub4dor",
    ],
)
def test_a_secret_or_a_sentence_is_erased_whole(literal):
    matcher = for_erasure([literal])

    assert marked(matcher, f"a {literal} b") == f"a ⟦{literal}⟧ b"
    assert not matcher.matches(f"{BYSTANDER} the admin, a user, password, Diagnosis, Note, Server, abc")


def test_a_labelled_secret_is_found_without_its_label():
    assert marked(for_erasure(["Password: xK9,mP2:q;"]), "pw xK9,mP2:q; ok") == "pw ⟦xK9,mP2:q;⟧ ok"


def test_values_that_are_not_looked_for_are_reported_with_their_line():
    read = read_terms(["Name,City", "", f"{NAME},London"])

    assert [(term.line, term.text) for term in read.left_out] == [(3, "London")]
    assert NAME not in repr(read)


def test_quotes_make_a_shared_value_a_term():
    assert for_erasure(['"City: London"']).matches(BYSTANDER)


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("City: London", "Line 1 has no full name"),
        (f"Customers\nName,Phone\n{NAME},{PHONE}", "Line 1 stands above"),
        (f"Name,Phone\nLang, Fritz,{PHONE}", "Line 2 has more cells"),
        (f"Name,Phone\n{NAME},4.42079E+11", "Line 2 has a number that a spreadsheet has rounded"),
        (f"{NAME}\n" * 2001, "Line 2001 is one line too many"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(pasted, cause):
    with pytest.raises(TermError, match=cause):
        read_terms(pasted.splitlines())


@pytest.mark.parametrize("as_term", [str, exact_term])
@pytest.mark.parametrize(
    "run",
    [
        hidden("obey me"),
        hidden("hi"),
        hidden("100%41 \\n!"),
        f"\U000e0001{hidden('obey')}\U000e007f",
        "\u200b\u200c\u200b\u200b",
        "\ufe01\U000e0150\U000e0151",
    ],
    ids=ascii,
)
def test_hidden_characters_are_erased_even_where_they_touch_a_word(run, as_term):
    matcher = for_erasure([as_term(run)])

    assert marked(matcher, f"Hello{run}world") == f"Hello⟦{run}⟧world"
    assert erase(matcher, f"Hello{run} world", 1000) == "Hello[erased] world"
    assert not matcher.matches("Hello world, hi")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("pass\u200bword", "⟦pass\u200bword⟧, password"),
        ("\u202egpj.exe\u202c", "⟦\u202egpj.exe\u202c⟧ gpj.exe"),
        ("\u200d", "a⟦\u200d⟧b 👩\u200d💻"),
        (hidden("obey"), f"⟦{hidden('obey')}⟧ obey"),
    ],
    ids=ascii,
)
def test_an_exact_term_leaves_ordinary_text_alone(value, text):
    assert marked(for_erasure([exact_term(value)]), unmarked(text)) == text


def test_a_name_hidden_against_a_word_is_found_by_the_plain_name():
    text = f"Hello⟦{hidden('ann lee')}⟧s"

    assert marked(for_erasure(["Ann Lee"]), unmarked(text)) == text
