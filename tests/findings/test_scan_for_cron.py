import json

from console.models.findings import Action
from console.sandbox import Fault
from tests.findings.helpers import add_rule
from tests.findings.values import CARD, token
from tests.support import command, synced


def new(*options):
    ran = command("scan", "--new", "--json", *options)
    return ran.code, sorted(json.loads(line)["kind"] for line in ran.out.splitlines())


def test_new_prints_a_value_once_for_each_memory_and_only_the_kinds_asked_for(agent):
    agent.put("/a.md", f"{token(1)} {CARD} ann@example.org")
    assert command("scan").code == 0
    assert new("--kind", "secret", "--kind", "card") == (3, ["card", "secret"])
    assert new("--kind", "secret") == (0, [])
    assert new() == (3, ["email"])
    agent.put("/a.md", f"Edited. {token(1)} {CARD} ann@example.org")
    assert new() == (0, [])
    agent.put("/b.md", token(1))
    assert new() == (3, ["secret"])


def test_new_leaves_out_the_expected_and_other_stores_until_they_count(compliance, workspace, agent):
    rule = add_rule(compliance, "email", Action.EXPECTED)
    agent.put("/a.md", f"ann@example.org {CARD}")
    assert new("--store", workspace.create_store("Other")["id"]) == (0, [])
    assert new() == (3, ["card"])
    assert "email" in command("scan").out
    compliance.post(rule.get_absolute_url(), {"do": "delete"})
    assert new() == (3, ["email"])


def test_an_unread_store_hides_no_news_and_is_never_a_clean_result(sandbox, workspace, agent):
    agent.put("/a.md", CARD)
    sandbox.faults.append(Fault(path=workspace.create_store("Failing")["id"], status=500, times=None))
    ran = command("scan", "--new")
    assert ran.code == 3
    assert "Incomplete" in ran.err
    assert new() == (1, [])


def test_cached_makes_no_call_and_says_how_old_it_is(sandbox, agent):
    agent.put("/a.md", CARD)
    synced()
    agent.put("/b.md", token(1))
    sandbox.calls.clear()
    assert "old: writes since" in command("scan", "--cached").err
    assert new("--cached") == (3, ["card"])
    assert sandbox.calls == []
