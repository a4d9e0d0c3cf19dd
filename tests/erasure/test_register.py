import csv
import io
import json
from datetime import timedelta

from django.utils import timezone

from console.erasure import hooks
from console.models import Alert, AuditEvent, Erasure
from console.sandbox import Fault
from tests.erasure.batches import add_list, answer_yes, work
from tests.erasure.customers import identity, plant, request_list
from tests.erasure.people import erase
from tests.erasure.roeder import erase_people
from tests.support import command, submit, text_of


def days_ago(days):
    return timezone.localdate() - timedelta(days=days)


def add_received(client, **days):
    rows = [f"{reference},{reference}x@example.org,{days_ago(age)}\n" for reference, age in days.items()]
    add_list(client, "ticket,email,received\n" + "".join(rows))


def entries(client):
    return client.get("/erasures/").context["entries"]


def printed():
    return [json.loads(line) for line in command("requests", "--json").out.splitlines()]


def test_the_most_urgent_comes_first_and_the_navigation_counts_what_is_open(compliance):
    erase_people("--may-be-absent", listed=f"ticket,email,received\nR-9,done@example.org,{days_ago(90)}\n")
    add_received(compliance, fresh1=1, late1=40, soon1=27)
    found = entries(compliance)
    assert [entry.case.reference for entry in found] == ["late1", "soon1", "fresh1", "R-9"]
    assert [(bool(entry.days_late), entry.is_nearly_due) for entry in found] == [
        (True, True),
        (False, True),
        (False, False),
        (False, False),
    ]
    assert "Privacy 3 open" in text_of(compliance.get("/holds/"))


def test_it_says_who_each_request_waits_for(patient, compliance, sandbox, workspace):
    team = plant(workspace, 4, mentioned=4)
    workspace.create_memory(team, "/a.md", "Wrote to caller@example.org")
    held = next(store["id"] for store in workspace.stores() if store["name"] == "user_0003")
    command("hold", "--reference", "LIT-1", "--store", held, "--apply")
    erase_people("--delete-stores", listed=f"ticket,id\nR-3,{identity(3)[2]}\n")
    add_list(compliance, request_list(2) + "R-2,,caller@example.org,\n")
    answer_yes(compliance, Erasure.objects.get(reference="R-1"))
    submit(compliance, compliance.get("/erasures/together/"))
    sandbox.faults.append(Fault("POST", team, status=529, times=None))
    hooks.run_erasures(0)
    assert {entry.case.reference: entry.standing.waits_for for entry in entries(compliance)} == {
        "R-0": "compliance",
        "R-1": "admin",
        "R-2": "api",
        "R-3": "hold",
    }


def test_a_follow_up_stays_with_its_case(compliance, workspace):
    team = plant(workspace, 2, mentioned=2)
    (first,) = erase_people(listed=request_list(1))
    (second,) = erase_people("--delete-stores", listed=request_list(1))
    (record,) = printed()
    assert (record["status"], record["id"], record["earlier_cases"]) == (
        "complete",
        second["id"],
        [first["id"]],
    )

    workspace.create_memory(team, "/back.md", f"Wrote to {identity(0)[1]}")
    (record,) = printed()
    assert (record["reference"], record["status"], record["waits_for"]) == ("R-0", "reappeared", "console")
    work()
    add_received(compliance, late1=40)
    assert [entry.standing.label for entry in entries(compliance)] == ["Reappeared", "Waiting for a decision"]

    submit(compliance, compliance.get("/erasures/together/"))
    work()
    assert {record["reference"]: record["status"] for record in printed()}["R-0"] == "complete"


def test_erasing_a_reappeared_person_by_command_closes_the_request(compliance, workspace):
    team = plant(workspace, 1, mentioned=1)
    erase_people("--delete-stores", listed=request_list(1))
    workspace.create_memory(team, "/back.md", f"Wrote to {identity(0)[1]}")
    assert [record["status"] for record in printed()] == ["reappeared"]
    erase_people("--delete-stores", listed=request_list(1))
    assert [record["status"] for record in printed()] == ["complete"]


def test_erasures_of_different_texts_with_one_reference_stay_apart(workspace, store):
    workspace.create_memory(store, "/a.md", "quince-77 and medlar-88")
    first = erase(terms="quince-77")
    second = erase(terms="medlar-88")
    workspace.create_memory(store, "/b.md", "quince-77 again")
    assert [(record["status"], record["earlier_cases"]) for record in printed()] == [
        ("reappeared", [first["id"]]),
        ("complete", []),
    ]
    assert printed()[1]["id"] == second["id"]


def test_a_commands_preview_is_no_request(compliance):
    command("erase_people", "-", stdin=request_list(2))
    assert entries(compliance) == []
    add_list(compliance, request_list(2))
    assert len(entries(compliance)) == 2


def test_the_export_names_nobody_and_is_audited(compliance, workspace):
    plant(workspace, 2, mentioned=2)
    erase_people("--delete-stores", listed=request_list(1))
    add_list(compliance, request_list(2).replace("R-1", "=1+1"))
    saved = compliance.get("/erasures/register.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(saved)))
    assert [(row["reference"], row["status"], bool(row["met_at"])) for row in rows] == [
        ("'=1+1", "preview", False),
        ("R-0", "complete", True),
    ]
    assert not any(each in saved for each in (*identity(0), *identity(1)))
    assert AuditEvent.objects.filter(action="export_register").count() == 1


def test_the_command_prints_the_register_and_fails_if_it_could_not_catch_up(compliance, sandbox, store):
    add_received(compliance, late1=40)
    sandbox.faults.append(Fault("GET", "/memory_versions$", status=500, times=None))
    ran = command("requests")
    assert ran.out.startswith(f"late1  erase  preview  received {days_ago(40)}")
    assert ("OVERDUE" in ran.out, ran.code) == (True, 1)


def test_a_request_that_is_nearly_due_is_alerted_once(compliance):
    erase_people("--may-be-absent", listed=f"ticket,email,received\nR-9,done@example.org,{days_ago(27)}\n")
    add_received(compliance, fresh1=1, soon1=27)
    hooks.alert_nearly_due(0)
    hooks.alert_nearly_due(0)
    alert = Alert.objects.get(kind="request_due")
    assert (alert.count, alert.link) == (1, Erasure.objects.get(reference="soon1").get_absolute_url())
