import random
import struct
from contextlib import suppress
from datetime import date

import pytest

from console.erasure.intake import lists, workbooks
from console.erasure.person import requests
from console.plans.draft import Invalid
from tests.erasure.workbooks import workbook

CLEAN = "reference,name,email,phone,id,received\nR-1,Jörg Lind,jl@example.org,2025550177,C-88231,2026-03-14\n"
HEADINGS = CLEAN.split()[0].split(",")
CELLS = ["R-1", "Jörg Lind", "jl@example.org", 2025550177, "C-88231", date(2026, 3, 14)]


def read(saved):
    return lists.read_file(saved if isinstance(saved, bytes) else saved.encode())


def short_id(value):
    return value[:30] if isinstance(value, str) and value.isascii() else ""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"Requests in May, by date,,,\n\n{CLEAN},,,,\n",
        CLEAN + CLEAN,
        CLEAN.replace(",C-88231", ",").replace("Lind", "Lind (C-88231)"),
        f"```csv\n{CLEAN}```\n",
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()).replace(
            "\n", "\n|---|\n", 1
        ),
        CLEAN.replace("Jörg Lind", '"Jörg\nLind"'),
        CLEAN.replace("0177", "0177.0"),
        CLEAN.replace("2025550177", "2.025550177E+09"),
        CLEAN.replace("2025550177", '"2,025,550,177"'),
        CLEAN.replace("2025550177", '="2025550177"'),
        "Ticket #,First name,Last Name,E-mail address,Telephone (work),Customer ID,Date received\n"
        "R-1, Jörg ,Lind,<jl@example.org>,'2025550177,C-88231,3/14/2026 9:30 AM",
        "Vorgangs-Nr.;Name;Vorname;E-Mail-Adresse;Telefon;Kunden-Nr.;Eingegangen am;Art\n"
        "R-1;Lind;Jörg;jl@example.org;2025550177;C-88231;14.03.26;Löschung",
        "Our ref,Forename,Surname,Contact e-mail,Contact no.,Tenancy ref,Date rec'd\n"
        "R-1,Jörg,Lind,jl@example.org,2025550177,C-88231,14/03/2026",
        "DSAR no.,Patient name,Patient's email,Mobile no,Patient number,Date logged\n"
        "R-1,Jörg Lind,jl@example.org,2025550177,C-88231,14/03/2026",
        workbook([HEADINGS, CELLS]),
        workbook([["Read me"]], [["Requests"], [], ["", *HEADINGS], ["", *CELLS]]),
        workbook([HEADINGS, CELLS], unique_count=10**17),
    ],
    ids=short_id,
)
def test_a_list_reads_the_same_however_it_was_saved(saved):
    (row,) = read(saved).rows
    assert (row.reference, row.type, row.received_on) == ("R-1", "erase", date(2026, 3, 14))
    assert row.person.identifiers() == [
        ("name", "Jörg Lind"),
        ("email", "jl@example.org"),
        ("phone", "2025550177"),
        ("id", "C-88231"),
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "2026/3/4",
        "4.3.2026",
        "4 Mar 2026",
        "March 4th, 2026",
        "4. März 2026",
        "04-Mar-26",
        "46085",
        "20260304",
    ],
)
def test_a_date_is_read_as_people_write_it(typed):
    assert read(f'ref,name,received\nR-1,Ann Leroux,"{typed}"').rows[0].received_on == date(2026, 3, 4)


@pytest.mark.parametrize(
    ("other", "meant"), [("25/03/2026", date(2026, 4, 3)), ("03/25/2026", date(2026, 3, 4))]
)
def test_the_other_dates_of_a_list_show_whether_the_day_comes_first(other, meant):
    found = read(f"ref,name,received\nR-1,Ann Leroux,03/04/2026\nR-2,Bo Nilsson,{other}")
    assert found.rows[0].received_on == meant


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("", "empty"),
        ("R-1,Ann Leroux,ann@example.com\n", "No column holds the reference"),
        ("reference,name\nR-1,Ann Leroux\n\nR-2,\n", "Row 4: It has no name"),
        ("reference,name\nR-1,Ann Leroux\nR-1,Bo Nilsson\n", "same reference as row 2"),
        ("reference,name\nR-1,Leroux, Ann\n", "more cells"),
        ('reference,name\nR-1,"Ann Leroux\nR-2,Bo Nilsson\n', "Row 2 has a quotation mark"),
        ("reference,name\nR-1,Ann Leroux C-88231\n", "name holds a digit"),
        ("reference,phone\nR-1,4.42079E+11\n", "rounded"),
        (workbook([["ref", "id"], ["R-1", 1234567890123456789]]), "rounded"),
        ("reference,name,phone\nR-1,Ann Leroux,#NAME?\n", "spreadsheet's error"),
        ("reference,name,received\nR-1,Ann Leroux,03/04/2026\n", "Row 2: The date 03/04/2026 could be"),
        ("reference,name,received\nR-1,Ann Leroux,31.02.2026\n", "cannot be read"),
        ("reference,name,type\nR-1,Ann Leroux,complaint\n", "neither erase nor access"),
        ("reference,name,Right\nR-1,Ann Leroux,access\nR-2,Bo Nilsson,correction\n", "Row 3: Its type"),
        ("reference,name,type\nR-1,Ann Leroux,do not delete\n", "neither erase nor access"),
        ("reference,name,type\nR-1,Ann Leroux,access and erasure\n", "both"),
        ("reference,name,type\nR-1,Ann Leroux,access\nR-2,Bo Nilsson,\n", "Row 3: It has no type"),
        ("reference,name\n" + "R,Ann Leroux\n" * 5001, "more than 5,000"),
        (workbook([HEADINGS, CELLS])[:-40], "cannot be read as an .xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls file"),
    ],
    ids=short_id,
)
def test_a_list_that_cannot_be_used_is_refused_with_the_cause(saved, cause):
    with pytest.raises(Invalid, match=cause):
        read(saved)


def unpacks_to_40_mb():
    return workbook(" " * 40_000_000)


def understates_its_size():
    return unpacks_to_40_mb().replace(struct.pack("<I", 40_000_112), struct.pack("<I", 112))


def has_a_cell_in_the_far_corner():
    return workbook('<row r="1"><c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row>')


def repeats_a_long_text():
    return workbook(("<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>") * 100, shared="x" * 1_000_000)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (unpacks_to_40_mb, "once unpacked"),
        (understates_its_size, "cannot be read"),
        (has_a_cell_in_the_far_corner, "beyond row"),
        (repeats_a_long_text, "once unpacked"),
    ],
)
def test_a_small_workbook_that_would_fill_the_memory_is_never_parsed(monkeypatch, make, cause):
    monkeypatch.delattr(workbooks, "_visible_sheets")
    saved = make()
    assert len(saved) < 100_000
    with pytest.raises(Invalid, match=cause):
        read(saved)


def test_a_damaged_workbook_is_refused_or_read_rightly():
    rng = random.Random(1)
    for _ in range(300):
        saved = bytearray(workbook([HEADINGS, CELLS]))
        saved[rng.randrange(len(saved))] = rng.randrange(256)
        with suppress(Invalid):
            assert read(bytes(saved)).rows[0].person.names == ["Jörg Lind"]


def test_a_cell_can_hold_two_names():
    assert read('ref,name\nR-1,"Ann Leroux\nAnn Lind"').rows[0].person.names == ["Ann Leroux", "Ann Lind"]


def test_whatever_is_not_used_is_named():
    rows = [
        ["May"],
        ["reference", "Notes", "name"],
        ["R-1", "urgent", "Ann Leroux"],
        ["R-1", "", "Ann Leroux"],
    ]
    assert read(workbook(rows, [["More"]])).notes == [
        "Row 1 is above the headings, and was taken for a title.",
        "Column 2 (“Notes”) is not used, so nothing in it is looked for.",
        "Row 4 repeats row 3.",
        "Only sheet 1 was read, not sheet 2.",
    ]


def test_an_access_request_under_an_unknown_heading_is_not_taken_for_an_erasure():
    found = read("Ticket;Kunde;Anliegen\nR-1;Ann Leroux;Auskunft\nR-2;Bo Nilsson;Loeschung\n")
    assert [row.type for row in found.rows] == ["access", "erase"]


def test_a_remark_about_access_does_not_make_a_column_of_types():
    found = read("ref,name,Notes\nR-1,Ann Leroux,has lost access to her account\nR-2,Bo Nilsson,by letter\n")
    assert [row.type for row in found.rows] == ["erase", "erase"]


@pytest.mark.parametrize(
    ("received", "due"),
    [("2027-01-31", "2027-02-28"), ("2026-12-15", "2027-01-15"), ("2028-01-30", "2028-02-29")],
)
def test_a_request_is_due_a_calendar_month_later(received, due):
    assert requests.due_date(date.fromisoformat(received)) == date.fromisoformat(due)
