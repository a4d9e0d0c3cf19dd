import json

import pytest

from console.models import Plan
from console.sandbox import Fault
from tests.support import command, contents, synced, writes


def test_without_apply_it_shows_the_lines_and_keeps_nothing(sandbox, other):
    other.put("/a.md", "Price €49\n")
    other.put("/b.md", "Price €49\r\n")
    ran = command("replace_text", stdin="€49\n€59\n")
    assert ran.code == 0
    assert ran.out.startswith("2 times:\n  - Price €49\n  + Price €59\n")
    assert "2 pending" in ran.err
    assert writes(sandbox) == []
    assert not Plan.objects.exists()


@pytest.mark.parametrize(
    ("stdin", "wanted"),
    [("\ufeffold\r\nnew\r\n\r\n", "new Old bold"), ("old\nnew", "new Old bold"), ("old \n\n", "Old bold")],
)
def test_it_takes_two_lines_however_they_were_saved(workspace, store, other, stdin, wanted):
    other.put("/a.md", "old Old bold")
    elsewhere = workspace.create_store("Other")["id"]
    workspace.create_memory(elsewhere, "/a.md", "old ")
    assert command("replace_text", "--store", store, "--whole-words", "--apply", stdin=stdin).code == 0
    assert contents(workspace, store) == {"/a.md": wanted}
    assert contents(workspace, elsewhere) == {"/a.md": "old "}


@pytest.mark.parametrize("stdin", ["", "old\n", "old\nnew\nmore\n", "\nnew\n", "same\nsame\n"])
def test_other_input_is_refused_before_any_call(sandbox, stdin):
    assert command("replace_text", "--apply", stdin=stdin).code == 2
    assert sandbox.calls == []


def test_a_text_of_symbols_alone_is_found(workspace, store, other):
    other.put("/a.md", "5 $")
    assert command("replace_text", "--apply", stdin="$\n€\n").code == 0
    assert contents(workspace, store) == {"/a.md": "5 €"}


def test_a_memory_held_back_or_a_store_not_read_is_exit_1(sandbox, workspace, store, other):
    other.put("/a.json", '{"price": 49}')
    assert command("replace_text", "--apply", stdin="49\n€59\n").code == 1
    assert contents(workspace, store) == {"/a.json": '{"price": 49}'}
    sandbox.faults.append(Fault(path=store, status=403, times=None))
    assert command("replace_text", "--apply", stdin="nowhere\n59\n").code == 1


def test_it_takes_one_read_a_store_and_at_most_three_calls_a_change(sandbox, workspace):
    stores = [workspace.create_store(f"Store {number}")["id"] for number in range(10)]
    for count, store in enumerate(stores):
        for number in range(count):
            workspace.create_memory(store, f"/{number}.md", "€49")
    synced()
    sandbox.calls.clear()
    assert command("replace_text", "--apply", stdin="€49\n€59\n").code == 0
    assert len(writes(sandbox)) == 45
    assert len(sandbox.calls) <= 1 + len(stores) + 2 * 45


def test_part_of_a_longer_number_changes_only_if_asked(workspace, store, other):
    other.put("/a.md", "Fee £35\nSofa £350\n")
    assert "£400" not in command("replace_text", stdin="£35\n£40\n").out
    ran = command("replace_text", "--apply", stdin="£35\n£40\n")
    assert "--inside-numbers" in ran.err
    assert contents(workspace, store) == {"/a.md": "Fee £40\nSofa £350\n"}
    assert command("replace_text", "--apply", stdin="£35\n£40\n").code == 0
    assert command("replace_text", "--inside-numbers", "--apply", stdin="£35\n£40\n").code == 0
    assert contents(workspace, store) == {"/a.md": "Fee £40\nSofa £400\n"}


def test_part_of_a_longer_word_changes_unless_whole_words_are_asked_for(workspace, store, other):
    other.put("/a.md", "Two colours\nOne colour\n")
    assert command("replace_text", "--whole-words", "--apply", stdin="colour\nshade\n").code == 0
    assert command("replace_text", "--apply", stdin="colour\ncolor\n").code == 0
    assert contents(workspace, store) == {"/a.md": "Two colors\nOne shade\n"}


@pytest.mark.parametrize(
    ("before", "stdin", "flags", "after"),
    [
        ("Mo–Fr 9–17 Uhr", "Mo–Fr\nMo–Sa", [], "Mo–Sa 9–17 Uhr"),
        ("Für 49 € 🙂 ü", "49 € 🙂\n59 £", [], "Für 59 £ ü"),
        ("MÜLLER", "müller\nMöller", ["--ignore-case"], "Möller"),
        ("Wait… until 2026", "2026\n2027", [], "Wait… until 2027"),
        ("Grüße, Gr 5", "Gr\nSize", ["--whole-words"], "Grüße, Size 5"),
        ("€49", "49\n59", ["--whole-words"], "€59"),
        (r"C:\u2026", "2026\n2027", [], r"C:\u2027"),
        ("a–b", r"\u2013" + "\n-", [], "a-b"),
    ],
)
def test_json_that_escapes_its_letters_is_read_as_a_program_would(
    workspace, store, other, before, stdin, flags, after
):
    other.put("/a.json", json.dumps({"note": before}))
    assert command("replace_text", *flags, "--apply", stdin=stdin).code == 0
    assert contents(workspace, store) == {"/a.json": json.dumps({"note": after})}
