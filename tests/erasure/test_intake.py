"""Adding a list of requests on the page."""

import tempfile
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from console.models import Erasure
from tests.erasure.batches import add_list
from tests.erasure.customers import request_list
from tests.erasure.roeder import erase_people
from tests.erasure.workbooks import workbook
from tests.support import contents, files_holding, submit, text_of

URL = "/erasures/list/"


def upload(client, saved):
    return client.post(URL, {"do": "read", "file": SimpleUploadedFile("list", saved)})


def paste(client, text):
    return client.post(URL, {"do": "read", "text": text})


def test_a_workbook_is_shown_as_read_and_then_opened(compliance):
    rows = [
        ["Ticket", "Vorname", "Nachname", "Telefon", "Eingang", "Art"],
        [4711, "Jörg", "Lind", 2025550177, date(2026, 1, 31), "Löschung"],
        [4712, "Ann", "Leroux", "", date(2026, 2, 2), "Auskunft"],
    ]
    page = upload(compliance, workbook(rows))
    assert "Jörg Lind · 2025550177" in text_of(page)
    assert not Erasure.objects.exists()

    assert "Requests opened: 2" in text_of(submit(compliance, page, do="open"))
    assert list(Erasure.objects.order_by("reference").values_list("reference", "type", "due_on")) == [
        ("4711", "erase", date(2026, 2, 28)),
        ("4712", "access", date(2026, 3, 2)),
    ]


def test_an_unknown_column_is_named_and_can_be_given_a_meaning(compliance):
    page = paste(compliance, "ticket,name,Contact\nR-1,Ann Leroux,ann@example.com\n")
    assert "Column 3 (“Contact”) is not used" in text_of(page)

    page = submit(compliance, page, do="open", **{"column-2": "emails"})
    assert "Check them again" in text_of(page)
    assert not Erasure.objects.exists()

    submit(compliance, page, do="open")
    assert Erasure.objects.get().person["emails"] == ["ann@example.com"]


def test_a_list_without_headings_loses_no_row(compliance):
    page = paste(compliance, "R-1\tann@example.com\nR-2\tbo@example.com\n")
    assert "No column holds the reference" in text_of(page)
    page = submit(compliance, page, do="read", **{"column-0": "reference", "column-1": "emails"})
    submit(compliance, page, do="open")
    assert Erasure.objects.count() == 2


def test_an_ambiguous_date_is_named_and_settled_by_one_choice(compliance):
    page = paste(compliance, "ticket,name,received\nR-1,Ann Leroux,03/04/2026\n")
    assert "Row 2: The date 03/04/2026 could be read" in text_of(page)
    submit(compliance, submit(compliance, page, do="read", date_order="month"), do="open")
    assert Erasure.objects.get().received_on == date(2026, 3, 4)


def test_a_bad_row_is_named_before_and_after_and_holds_up_no_other(compliance):
    page = paste(compliance, "ticket,name\nR-1,Ann Leroux\nR-2,\nBo Nilsson,Bo Nilsson\n")
    assert "Row 3: It has no name" in text_of(page)
    assert "Row 4: The reference holds something" in text_of(page)
    assert "Rows that could not be used: 3, 4." in text_of(submit(compliance, page, do="open"))
    assert Erasure.objects.get().reference == "R-1"


def test_the_same_list_twice_opens_nothing_twice(compliance):
    page = paste(compliance, request_list(3))
    submit(compliance, page, do="open")
    submit(compliance, page, do="open")
    compliance.post(Erasure.objects.get(reference="R-0").get_absolute_url(), {"do": "stop"})
    longer = request_list(4).replace("C-50001", "C-99999")
    assert "Row 3: R-1 Searching This row has an identifier that" in text_of(paste(compliance, longer))
    add_list(compliance, longer)
    assert sorted(Erasure.objects.values_list("reference", flat=True)) == ["R-0", "R-1", "R-2", "R-3"]


def test_the_command_carries_on_a_request_that_the_page_opened(compliance, workspace, store):
    workspace.create_memory(store, "/a.md", "Wrote to ann@example.com and bo@example.com.")
    add_list(compliance, "ticket,email\nR-1,ann@example.com\nR-2,bo@example.com\n")
    first, second = erase_people(listed="ticket,email\nR-1,ann@example.com\nR-2,someone.else@example.com\n")
    assert first["status"] == "complete"
    assert "open already" in second["problems"][0]
    assert contents(workspace, store) == {"/a.md": "Wrote to [erased] and bo@example.com."}
    assert dict(Erasure.objects.values_list("reference", "state")) == {"R-1": "finished", "R-2": "preview"}
    assert Erasure.objects.count() == 2


def test_the_file_is_kept_nowhere(compliance, monkeypatch):
    monkeypatch.delattr(tempfile, "_mkstemp_inner")
    rows = "".join(f"R-{number},Ann Leroux,Quincewarden {'x' * 100_000}\n" for number in range(30))
    page = upload(compliance, f"ticket,name,notes\n{rows}".encode())
    assert "no-store" in page["Cache-Control"]
    assert files_holding("Ann Leroux") == []
    assert "Leroux" not in str(dict(compliance.session))
    submit(compliance, page, do="open")
    assert Erasure.objects.count() == 30
    assert files_holding("Quincewarden") == []


def test_a_list_that_is_refused_stays_in_the_form_as_text(compliance):
    page = paste(compliance, 'ticket,name\nR-1,"</textarea><b>Ann\n')
    assert "Row 2 has a quotation mark" in text_of(page)
    assert "&lt;/textarea&gt;&lt;b&gt;Ann" in page.content.decode()


@pytest.mark.parametrize(
    ("number", "written"),
    [(12025550177, "(202) 555-0177"), (1712345678, "0171 2345678"), (491712345678, "+49 171 2345678")],
)
def test_a_phone_number_that_lost_its_plus_or_zero_is_still_found(workspace, store, number, written):
    workspace.create_memory(store, "/a.md", f"Ring {written} today.")
    erase_people(listed=workbook([["Ticket", "Phone"], ["R-1", number]]))
    assert contents(workspace, store) == {"/a.md": "Ring [erased] today."}


def test_a_name_with_a_curly_apostrophe_finds_the_plain_one(workspace, store):
    workspace.create_memory(store, "/a.md", "Ring Ann O'Leroux today.")
    erase_people(listed="Ticket,Name\nR-1,Ann O’Leroux\n")
    assert contents(workspace, store) == {"/a.md": "Ring [erased] today."}
