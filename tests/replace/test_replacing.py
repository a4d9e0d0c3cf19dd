import random

import pytest
from django.utils import timezone

from console.mirror import scrub
from console.models import AuditEvent, Plan, Step
from console.plans import executor
from console.replace.replacement import Replacement
from console.sandbox import Fault
from tests.replace.helpers import apply, keys_of, last_plan, preview
from tests.support import AWKWARD, command, contents, files_holding, submit, synced, text_of, writes

PRICE = "- Price: €49\n"
NEW_PRICE = "- Price: €59\n"


def test_identical_lines_are_grouped_and_can_be_unticked(editor, sandbox, workspace, store, other):
    for number in range(23):
        other.put(f"/{number}.md", f"Note {number}\n{PRICE}")
    other.put("/history.md", f"In 2020 it was €49.\n{PRICE}")
    other.put("/only-history.md", "In 2020 it was €49.")
    page = preview(editor, "€49", "€59")
    assert list(keys_of(page)) == ["- Price: €49", "In 2020 it was €49."]
    assert "24 times" in text_of(page)
    assert "Replace in 25 memories" in text_of(page)
    assert "Earlier versions keep the old text" in text_of(page)
    assert writes(sandbox) == []

    result = apply(editor, page, untick=["In 2020 it was €49."])
    assert "Finished. Changed 24 memories." in text_of(result)
    assert contents(workspace, store) == {
        **{f"/{number}.md": f"Note {number}\n{NEW_PRICE}" for number in range(23)},
        "/history.md": f"In 2020 it was €49.\n{NEW_PRICE}",
        "/only-history.md": "In 2020 it was €49.",
    }


def test_ticks_hold_across_pages(editor, workspace, store, other):
    other.put("/a.md", "".join(f"{number} costs €49\n" for number in range(60)))
    first = submit(editor, preview(editor, "€49", "€59"), do="none")
    assert "Replace in" not in text_of(first)
    first = submit(editor, first, ticked=keys_of(first)["0 costs €49"])
    second = editor.get(f"{first.wsgi_request.path}?page=2")
    submit(editor, second, ticked=keys_of(second)["59 costs €49"], do="apply")
    changed = [line for line in contents(workspace, store)["/a.md"].splitlines() if "€59" in line]
    assert changed == ["0 costs €59", "59 costs €59"]


def test_only_the_results_of_the_search_change(editor, workspace, store, other):
    other.put("/basic.md", "Basic costs €49")
    other.put("/shipping.md", "Shipping costs €49")
    assert "Finished." in text_of(apply(editor, preview(editor, "€49", "€59", words="basic OR nowhere")))
    assert contents(workspace, store) == {
        "/basic.md": "Basic costs €59",
        "/shipping.md": "Shipping costs €49",
    }


def test_no_other_byte_changes(editor, workspace, store, other):
    for number, text in enumerate(AWKWARD):
        other.put(f"/MIDDLE-{number}.md", text)
    apply(editor, preview(editor, "MIDDLE", r" \1 <b>&$ "))
    assert contents(workspace, store) == {
        f"/MIDDLE-{number}.md": text.replace("MIDDLE", r" \1 <b>&$ ") for number, text in enumerate(AWKWARD)
    }


def test_replacing_every_line_is_plain_replacement():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(rng.choices("ab.\r\n €\0", k=20))
        old = "".join(rng.choices("ab.€", k=rng.randint(1, 2)))
        replacement = Replacement(old, rng.choice(["", "aab", "é"]))
        numbers = replacement.lines_in(text)
        wanted = text.replace(old, replacement.new)
        assert replacement.in_lines(text, numbers) == wanted
        assert replacement.size_after(text, numbers) == len(wanted.encode())


@pytest.mark.parametrize(
    ("old", "options", "text", "wanted"),
    [
        ("Acme", {}, "Acme ACME Acmes", "X ACME Xs"),
        ("Acme", {"ignore_case": True}, "Acme ACME Acmes", "X X Xs"),
        ("Acme", {"whole_words": True}, "Acme's Acmes Acme\u0301", "X's Acmes Acme\u0301"),
        ("49", {"whole_words": True}, "49. 149 49.99 0.49 €49 价格49元", "X. 149 49.99 0.49 €X 价格X元"),
        ("$5", {"whole_words": True}, "US$5 $50", "USX $50"),
    ],
)
def test_options_for_case_and_whole_words(old, options, text, wanted):
    assert Replacement(old, "X", **options).in_line(text) == wanted


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (" ", "x", "Enter the text to find"),
        ("Price", "Price", "the same as the old"),
        ("Price", "a\nb", "one line"),
        ("Price", "x" * 1001, "at most 1,000 characters"),
        ("PRICE", "Cost", "Check its spaces and its case"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_form(editor, other, old, new, says):
    other.put("/a.md", PRICE)
    page = preview(editor, old, new, words="price")
    assert says in text_of(page)
    assert page.context["form"]["old"].value() == old
    assert not Plan.objects.exists()


def test_what_would_break_is_held_back_until_its_line_is_unticked(editor, workspace, store, other):
    texts = {
        "/plan.json": '{"name": "Basic"}',
        "/broken.json": '{"name": "Basic"',
        "/note.md": '---\nplan: "Basic"\n---\nBasic is cheap\n',
        "/large.md": "Basic " * 17_000,
    }
    for path, text in texts.items():
        other.put(path, text)
    page = preview(editor, "Basic", 'The "Basic" plan')
    assert "Held back: 3 memories" in text_of(page)
    assert "not valid JSON" in text_of(page)
    assert "It would grow past" in text_of(page)

    assert "Incomplete." in text_of(apply(editor, page, untick=['plan: "Basic"']))
    assert contents(workspace, store) == texts | {
        "/broken.json": '{"name": "The "Basic" plan"',
        "/note.md": '---\nplan: "Basic"\n---\nThe "Basic" plan is cheap\n',
    }


def test_an_archived_store_is_held_back(editor, sandbox, workspace, store, other):
    other.put("/a.md", PRICE)
    workspace.archive_store(store)
    said = text_of(preview(editor, "€49", "€59"))
    assert "This store is archived" in said
    assert "Replace in" not in said


def test_what_agents_write_after_the_preview_is_kept(editor, workspace, store, agent):
    for name in ("appended", "appended-too", "fixed", "deleted", "renamed"):
        agent.put(f"/{name}.md", PRICE)
    page = preview(editor, "€49", "€59")
    agent.put("/appended.md", f"- First\n{PRICE}- Last\n")
    agent.put("/appended-too.md", f"{PRICE}- Last\n")
    agent.put("/fixed.md", "- Price: €60\n")
    agent.delete("/deleted.md")
    agent.rename("/renamed.md", "/moved.md")
    assert "Finished." in text_of(apply(editor, page))
    assert contents(workspace, store) == {
        "/appended.md": f"- First\n{NEW_PRICE}- Last\n",
        "/appended-too.md": f"{NEW_PRICE}- Last\n",
        "/fixed.md": "- Price: €60\n",
        "/moved.md": NEW_PRICE,
    }


def test_an_agent_that_wins_the_race_twice_loses_nothing(editor, sandbox, workspace, store, agent):
    agent.put("/a.md", PRICE)
    page = preview(editor, "€49", "€59")

    def append():
        agent.put("/a.md", contents(workspace, store)["/a.md"] + "- More\n")

    sandbox.faults.append(Fault(method="POST", hook=append, times=2))
    assert "Finished." in text_of(apply(editor, page))
    assert contents(workspace, store) == {"/a.md": f"{NEW_PRICE}- More\n- More\n"}


def test_a_line_that_was_not_previewed_is_reported_and_retry_offers_only_that(
    editor, workspace, store, agent
):
    agent.put("/a.md", "Call Acme\nAcme was founded in 1900\n")
    agent.put("/b.md", "Call Acme\n")
    page = preview(editor, "Acme", "Acme Ltd")
    agent.put("/a.md", "Call Acme\nAcme was founded in 1900\nPay Acme\n")
    result = apply(editor, page, untick=["Acme was founded in 1900"])
    assert "Incomplete." in text_of(result)
    assert "written after the preview" in text_of(result)
    assert contents(workspace, store)["/a.md"] == "Call Acme Ltd\nAcme was founded in 1900\nPay Acme\n"

    again = editor.post(result.wsgi_request.path, {"do": "retry"}, follow=True)
    lines = editor.get(f"{again.wsgi_request.path}lines/")
    assert list(keys_of(lines)) == ["Pay Acme"]
    assert "Finished." in text_of(apply(editor, lines))
    assert contents(workspace, store) == {
        "/a.md": "Call Acme Ltd\nAcme was founded in 1900\nPay Acme Ltd\n",
        "/b.md": "Call Acme Ltd\n",
    }
    assert not Plan.objects.filter(unfinished=True).exists()
    assert not any("old" in step.payload for step in Step.objects.all())


def test_the_old_text_written_back_at_once_is_not_called_done(editor, sandbox, agent):
    agent.put("/a.md", PRICE)
    page = preview(editor, "€49", "€59")
    sandbox.faults.append(Fault(method="POST", after=lambda: agent.put("/a.md", f"{PRICE}- Stale\n")))
    assert "Incomplete." in text_of(apply(editor, page))


def test_a_lost_reply_does_not_replace_twice(editor, sandbox, workspace, store, other):
    other.put("/a.md", "Acme")
    page = preview(editor, "Acme", "Acme Ltd")
    sandbox.faults.append(Fault(method="POST", drop="after"))
    assert "Finished." in text_of(apply(editor, page))
    assert contents(workspace, store) == {"/a.md": "Acme Ltd"}


def test_a_line_redacted_elsewhere_leaves_the_preview(editor, workspace, store, other):
    version = other.put("/a.md", "Ida Lund pays €49")
    page = preview(editor, "€49", "€59")
    other.put("/a.md", "Clean")
    synced()
    workspace.redact(store, version)
    assert "Ida Lund" not in text_of(editor.get(page.wsgi_request.path))


def test_the_typed_text_is_in_no_url_fact_or_audit_row_and_goes_when_the_plan_ends(editor, other, caplog):
    other.put("/a.md", "Ask Zebulon")
    page = preview(editor, "Zebulon", "Quintessa")
    result = apply(editor, page)
    kept = [
        page.redirect_chain,
        list(keys_of(page).values()),
        result.wsgi_request.path,
        list(Plan.objects.values()),
        list(Step.objects.values()),
        list(AuditEvent.objects.values()),
        caplog.text,
    ]
    assert "Zebulon" not in str(kept)
    assert "Quintessa" not in str(kept)
    assert AuditEvent.objects.filter(action="shown", plan_id=last_plan().id).exists()


@pytest.mark.parametrize("how", ["cancelled", "forgotten"])
def test_a_preview_that_is_not_applied_loses_its_text(editor, other, how):
    other.put("/a.md", "Ask Zebulon")
    page = preview(editor, "Zebulon", "Quintessa")
    if how == "cancelled":
        submit(editor, page, do="cancel")
    else:
        Plan.objects.update(created_at=timezone.now() - executor.DRAFT_LIFETIME)
        executor.expire_typed_text()
    assert "Quintessa" not in str(list(Step.objects.values()))


def test_an_erasure_reaches_the_new_text_of_a_preview(editor, sandbox, workspace, store, other):
    other.put("/a.md", "Ask the manager")
    page = preview(editor, "the manager", "Quintessa Vale")
    assert command("erase", "--reference", "R-1", "--apply", stdin="Quintessa Vale").code == 0
    assert files_holding("Quintessa") == []
    submit(editor, page, do="apply")
    assert contents(workspace, store) == {"/a.md": "Ask the manager"}


def test_a_redaction_reaches_the_old_text_of_a_preview(editor, workspace, store, other):
    version = other.put("/a.md", "Ask Zebulon")
    preview(editor, "Zebulon", "the manager")
    other.put("/a.md", "Clean")
    workspace.redact(store, version)
    synced(full=True)
    scrub.run()
    assert files_holding("Zebulon") == []


def test_a_store_that_could_not_be_read_keeps_it_unfinished_until_retry(editor, sandbox, workspace, other):
    other.put("/a.md", PRICE)
    unread = workspace.create_store("Sales")["id"]
    page = preview(editor, "€49", "€59")
    workspace.create_memory(unread, "/b.md", PRICE)
    sandbox.faults.append(Fault(path=unread, status=403, times=None))
    result = apply(editor, page)
    assert "Not every store could be read" in text_of(result)
    sandbox.faults.clear()
    synced()
    again = editor.post(result.wsgi_request.path, {"do": "retry"}, follow=True)
    assert "Finished." in text_of(apply(editor, again))
    assert contents(workspace, unread) == {"/b.md": NEW_PRICE}


def test_part_of_a_longer_number_is_set_apart_and_unticked(editor, workspace, store, other):
    longer = "Sofa £350\nCar £35,000\nLamp £35.99\nFrom £35 to £350\n"
    other.put("/a.md", f"{longer}Fee £35, or £35.\n")
    other.put("/b.md", "Sofa £350\n")
    page = submit(editor, preview(editor, "£35", "£40"), do="all")
    assert next(iter(keys_of(page))) == "Fee £35, or £35."
    assert "In 5 lines it is part of a longer number" in text_of(page)
    assert "Finished. Changed 1 memory." in text_of(apply(editor, page))
    assert contents(workspace, store) == {"/a.md": f"{longer}Fee £40, or £40.\n", "/b.md": "Sofa £350\n"}


def test_parts_of_numbers_can_be_ticked_and_stay_so_for_retry(editor, sandbox, workspace, store, agent):
    agent.put("/a.md", "Call 555012\n")
    page = submit(editor, preview(editor, "555", "777"), do="parts")
    agent.put("/a.md", "Call 555012\nMore\n")
    sandbox.faults.append(Fault(method="POST", status=403, times=None))
    result = apply(editor, page)
    sandbox.faults.clear()
    again = editor.post(result.wsgi_request.path, {"do": "retry"}, follow=True)
    assert "Finished." in text_of(apply(editor, again))
    assert contents(workspace, store) == {"/a.md": "Call 777012\nMore\n"}


@pytest.mark.parametrize("where", ["same store", "other store", "new store"])
def test_a_memory_written_after_the_preview_is_not_called_done(editor, workspace, store, other, where):
    other.put("/a.md", PRICE)
    stores = {"same store": store, "other store": workspace.create_store("Sales")["id"]}
    page = preview(editor, "€49", "€59")
    stores["new store"] = workspace.create_store("New")["id"]
    workspace.create_memory(stores[where], "/late.md", PRICE)
    result = apply(editor, page)
    assert "written after the preview" in text_of(result)
    again = editor.post(result.wsgi_request.path, {"do": "retry"}, follow=True)
    assert "Finished." in text_of(apply(editor, again))
    assert contents(workspace, stores[where])["/late.md"] == NEW_PRICE


def test_the_worker_reads_many_stores_back_at_one_call_each(editor, sandbox, workspace, other):
    other.put("/a.md", PRICE)
    for number in range(20):
        workspace.create_store(f"Store {number}")
    page = preview(editor, "€49", "€59")
    sandbox.calls.clear()
    submit(editor, page, do="apply")
    assert writes(sandbox) == []
    assert executor.finish(last_plan()).complete
    # One more call lists the stores.
    assert len(sandbox.calls) <= 1 + 21 + 3
