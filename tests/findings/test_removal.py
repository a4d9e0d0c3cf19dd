import pytest

from console import worker
from console.models import Alert, Erasure, Role, Rule
from console.models.findings import Action
from tests.findings.helpers import NEW, add_rule, settle
from tests.findings.values import CARD, token
from tests.support import files_holding, text_of, writes


def work():
    for _ in range(2):
        settle()
        worker.once(worker.Phase.CHANGE)


def held(workspace, store):
    return " ".join(version["content"] or "" for version in workspace.versions(store))


def alerts():
    return list(Alert.objects.values_list("kind", "count"))


def test_a_token_is_erased_as_it_appears_with_a_receipt_and_again_when_it_is_back(admin, workspace, agent):
    add_rule(admin, "secret", Action.REMOVE)
    for number in (1, 2):
        agent.put("/a.md", f"Deploy with {token(1)} or {token(2)} today.")
        work()
        assert "ghp_" not in held(workspace, agent.store)
        assert "Deploy with" in workspace.memory_at(agent.store, "/a.md")["content"]
        assert [case.receipt["status"] for case in Erasure.objects.all()] == ["complete"] * number
        assert files_holding(token(1)) == []
    assert alerts() == [("removal", 2)] * 2


def test_only_an_admin_makes_changes_or_deletes_a_remove_rule(admin, compliance):
    fields = {"do": "save", "kind": "card", "action": Action.REMOVE.value}
    assert compliance.post(NEW, fields).status_code == 403
    rule = add_rule(admin, "card", Action.REMOVE, path="/a/")
    for change in (fields, fields | {"action": Action.REPORT.value}, {"do": "delete"}):
        assert compliance.post(rule.get_absolute_url(), change).status_code == 403
    assert list(Rule.objects.values_list("action", "path")) == [(Action.REMOVE, "/a/")]


def test_it_spares_older_text_unproved_secrets_and_other_stores(admin, sandbox, workspace, agent):
    elsewhere = workspace.create_store("Vault")["id"]
    agent.put("/old.md", token("old"))
    add_rule(admin, "secret", Action.REMOVE, store_name="Support*")
    agent.put("/password.md", "password: Tr0ub4dor&3xyz")
    agent.put("/new.md", token("new"))
    workspace.create_memory(elsewhere, "/new.md", token("new"))
    work()
    assert token("new") not in held(workspace, agent.store)
    assert token("old") in held(workspace, agent.store)
    assert "Tr0ub4dor" in held(workspace, agent.store)
    assert token("new") in held(workspace, elsewhere)
    assert dict(alerts()) == {"removal": 1, "finding": 3}


def test_a_value_that_its_store_also_holds_under_a_milder_rule_is_only_alerted(admin, sandbox, agent):
    add_rule(admin, "card", Action.REMOVE)
    add_rule(admin, "card", Action.EXPECTED, path="/billing/")
    agent.put("/billing/a.md", f"On file: {CARD}")
    agent.put("/chat.md", f"She said {CARD}")
    work()
    assert writes(sandbox) == []
    assert alerts() == [("finding", 1)]


@pytest.mark.parametrize("change", ["delete the exception", "rename the store"])
def test_text_that_comes_under_remove_later_is_not_erased(admin, sandbox, workspace, agent, change):
    if change == "rename the store":
        add_rule(admin, "card", Action.REMOVE, store_name="Public")
    else:
        add_rule(admin, "card", Action.REMOVE)
    exception = add_rule(admin, "card", Action.EXPECTED, store_name="Support desk")
    agent.put("/a.md", CARD)
    work()
    if change == "rename the store":
        workspace.update_store(agent.store, name="Public")
    else:
        admin.post(exception.get_absolute_url(), {"do": "delete"})
    work()
    assert writes(sandbox) == []
    assert alerts() == [("finding", 1)]


@pytest.mark.parametrize("cause", ["read-only", "no longer an admin"])
def test_without_the_authority_it_only_alerts_and_says_so(admin, sandbox, agent, settings, cause):
    add_rule(admin, "card", Action.REMOVE)
    if cause == "read-only":
        settings.CONSOLE_READ_ONLY = True
    else:
        admin.user.role = Role.COMPLIANCE
        admin.user.save()
    agent.put("/a.md", CARD)
    work()
    assert writes(sandbox) == []
    assert alerts() == [("finding", 1)]
    assert "It only alerts" in text_of(admin.get("/findings/rules/"))
