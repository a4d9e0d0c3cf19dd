from datetime import date

import pytest

from console.erasure.person import lists, requests
from console.plans.draft import Invalid

CLEAN = "reference,name,email,phone,id\nR-1,Jörg Lind,jl@example.org,2025550177,C-88231\n"


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n")).encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"Requests in May,,,,\n\n{CLEAN},,,,\n".encode(),
        CLEAN.replace("0177", "0177.0").encode(),
        "Ticket,First name,Last Name,E-mail address,Telephone,Customer ID\n"
        "R-1, Jörg ,Lind,<jl@example.org>,'2025550177,C-88231".encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved):
    (row,) = lists.read(saved).rows
    assert (row.reference, row.person.identifiers()) == (
        "R-1",
        lists.read(CLEAN.encode()).rows[0].person.identifiers(),
    )
    assert len(row.person.identifiers()) == 4


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b"R-1,Ann Leroux\n", "No headings"),
        (b"reference,name\nR-1,Ann Leroux\nR-2,\n", "Row 3: Enter at least one"),
        (b"reference,name\nR-1,Ann Leroux\nR-1,Bo Nilsson\n", "same reference as row 2"),
        (b"reference,name\nR-1,Leroux, Ann\n", "more cells"),
        (b"reference,phone\nR-1,4.42079E+11\n", "rounded"),
        (b"reference,name,received\nR-1,Ann Leroux,03/04/2026\n", "day or the month first"),
        (b"reference,name,type\nR-1,Ann Leroux,complaint\n", "neither erase nor access"),
        (b"reference,name\n" + b"R,Ann Leroux\n" * 5001, "more than 5,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_list_that_cannot_be_used_is_refused_with_the_cause(saved, cause):
    with pytest.raises(Invalid, match=cause):
        lists.read(saved)


def test_a_column_that_is_not_used_is_pointed_out():
    assert lists.read(b"reference,notes,name\nR-1,urgent,Ann Leroux\n").ignored_columns == [2]


@pytest.mark.parametrize(
    ("received", "due"),
    [("2027-01-31", "2027-02-28"), ("2026-12-15", "2027-01-15"), ("2028-01-30", "2028-02-29")],
)
def test_a_request_is_due_a_calendar_month_later(received, due):
    assert requests.due_date(date.fromisoformat(received)) == date.fromisoformat(due)
