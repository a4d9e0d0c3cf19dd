"""An id that a spreadsheet has changed never stands for another customer."""

import pytest

from console.erasure import reading
from console.models import Erasure
from tests.erasure.batches import add_list
from tests.erasure.customers import plant
from tests.support import command, submit, synced, text_of, writes

LONG = "4000123456789017"


@pytest.fixture(autouse=True)
def customers(workspace, other):
    for customer_id in ("0004711", "4711", LONG):
        workspace.create_store(f"Store {len(customer_id)}", "", {"customer_id": customer_id})
    other.put(
        "/a.md", "| Customer id | Next |\n|---|---|\n| 008150 | call |\n\nThe depot is in 04109 Leipzig.\n"
    )


def erase_id(cell):
    return command("erase_people", "-", "--apply", "--delete-stores", stdin=f"Ticket;Id\nR-1;{cell}\n")


@pytest.mark.parametrize("cell", ["4711", "4711.0", "4,711", "8150", LONG[:15] + "0"])
def test_a_command_refuses_it_even_before_the_first_sync(sandbox, cell):
    ran = erase_id(cell)
    assert "Row 2: A spreadsheet may have changed its id" in ran.err
    assert writes(sandbox) == []
    assert not Erasure.objects.exists()


@pytest.mark.parametrize(
    ("cell", "erased"),
    [("#4711", "4711"), ("'4711", "4711"), ("0004711", "0004711"), (LONG, LONG), ("4109", None)],
)
def test_an_id_that_is_beyond_doubt_is_erased(workspace, cell, erased):
    assert "spreadsheet" not in erase_id(cell).err
    left = {store["metadata"].get("customer_id") for store in workspace.stores()} - {None}
    assert left == {"0004711", "4711", LONG} - {erased}


def test_the_page_opens_the_other_rows(compliance):
    synced()
    listed = "Ticket,Id\nR-1,4711\nR-2,5000\n"
    page = submit(compliance, compliance.get("/erasures/list/"), text=listed, do="read")
    assert "A spreadsheet may have changed its id" in text_of(page)
    add_list(compliance, listed)
    assert Erasure.objects.get().reference == "R-2"


def test_the_check_costs_no_second_pass(sandbox, workspace, monkeypatch):
    monkeypatch.setattr(reading, "FEW_STORES", 0)
    plant(workspace, 5, mentioned=0)
    synced()
    sandbox.calls.clear()
    assert erase_id("5000").code == 0
    assert sum(call.path.endswith("/memory_versions") for call in sandbox.calls) == len(workspace.stores())
