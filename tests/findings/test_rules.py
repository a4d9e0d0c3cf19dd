import pytest

from console.findings import services
from console.models import Alert, AuditEvent, Rule, Version
from console.models.findings import Action
from tests.findings.helpers import NEW, add_rule, settle
from tests.findings.values import CARD, EMAIL, token
from tests.support import command, files_holding, text_of, url_of
from tests.writers import ago


def listed(client, query=""):
    """The paths of the list's rows."""
    return sorted(group.example.path for group in client.get(f"/findings/?{query}").context["groups"])


def test_expected_findings_are_counted_but_in_no_badge_list_or_highlight(compliance, workspace, store):
    crm = workspace.create_store("CRM Europe")["id"]
    memory = workspace.create_memory(crm, "/a.md", f"{EMAIL}\n")
    workspace.create_memory(store, "/b.md", "bob@example.org")
    settle()
    stamp = services.decisions_stamp()
    add_rule(compliance, "email", Action.EXPECTED, store_name=" crm * ")
    settle()
    assert services.decisions_stamp() != stamp
    assert listed(compliance) == ["/b.md"]
    assert listed(compliance, "state=expected") == ["/a.md"]
    assert "Findings 1 " in text_of(compliance.get("/stores/"))
    assert (services.counted().count(), services.undismissed().count()) == (2, 1)
    assert "Found here" not in text_of(compliance.get(url_of(memory)))


def test_a_text_is_open_for_as_long_as_it_is_also_where_it_is_not_expected(compliance, workspace, agent):
    add_rule(compliance, "email", Action.EXPECTED, path="contacts")
    expected = agent.put("/contacts/a.md", EMAIL)
    settle()
    assert listed(compliance) == []
    stray = agent.put("/contacts-old/a.md", EMAIL)
    settle()
    assert len(listed(compliance)) == 1
    found = services.open_in(list(Version.objects.all()))
    assert (len(found[expected]), len(found[stray])) == (0, 1)
    agent.put("/contacts-old/a.md", "Nothing.")
    workspace.redact(agent.store, stray)
    settle()
    assert listed(compliance) == []


@pytest.mark.parametrize("typed", ["team=sales", "Team = Sales", "team: sales", "team", "team=s*"])
def test_a_store_that_gains_the_metadata_comes_under_the_rule(compliance, workspace, agent, typed):
    agent.put("/a.md", EMAIL)
    add_rule(compliance, "email", Action.ALERT, store_metadata=typed)
    settle()
    assert not Alert.objects.exists()
    workspace.update_store(agent.store, metadata={"team": "sales"})
    settle()
    assert list(Alert.objects.values_list("kind", "count")) == [("finding", 1)]


def test_the_narrowest_rule_decides_and_then_the_strictest(compliance, agent):
    add_rule(compliance, "secret", Action.REPORT)
    add_rule(compliance, "secret", Action.EXPECTED, path="/vault/")
    add_rule(compliance, "secret", Action.ALERT, path="*.env")
    for path in ("/a.md", "/vault/b.md", "/vault/c.env"):
        agent.put(path, token(path))
    settle()
    assert listed(compliance) == ["/a.md", "/vault/c.env"]
    assert Alert.objects.get().count == 1


@pytest.mark.parametrize(
    "words",
    [
        "Project Falcon\r\nZürich",
        "Project Falcon, Zürich",
        "\ufeff- Project  Falcon\n\n- Zürich,\n",
        "Project Falcon\tZürich",
    ],
)
def test_a_word_list_finds_whole_words_in_old_text_within_its_scope(compliance, agent, words):
    agent.put("/in/a.md", "About PROJECT FALCON.", at=ago(days=3))
    agent.put("/in/b.md", "Project Falconry is in Zurich.", at=ago(days=3))
    agent.put("/out.md", "Project Falcon, again.")
    settle()
    add_rule(compliance, "custom", Action.ALERT, words=words, path="/in/")
    settle()
    assert listed(compliance, "kind=custom") == ["/in/a.md", "/in/b.md"]
    assert list(Alert.objects.values_list("count", flat=True)) == [2]
    assert len(command("scan", "--kind", "custom").out.splitlines()) == 2


def test_a_pattern_is_tried_without_saving_then_saved_changed_and_deleted(compliance, agent):
    agent.put("/a.md", "Für 😀 EMP-123456 and CASE-77")
    settle()
    fields = {"kind": "custom", "action": 2, "pattern": r"EMP-\d{6}", "sample": "<b>EMP-000001</b> EMP-1"}
    said = text_of(compliance.post(NEW, fields | {"do": "try"}))
    assert "In the sample: EMP-000001" in said
    assert "hits in 1 of 1 current memory in it. /a.md EMP-123456" in said
    assert not Rule.objects.exists()

    rule = add_rule(compliance, "custom", Action.REPORT, pattern=r"EMP-\d{6}")
    compliance.post(rule.get_absolute_url(), fields | {"do": "save", "pattern": r"CASE-\d+"})
    settle()
    [group] = compliance.get("/findings/").context["groups"]
    assert services.sight(group.value.id).value == "CASE-77"
    compliance.post(rule.get_absolute_url(), {"do": "delete"})
    assert listed(compliance) == []
    rows = AuditEvent.objects.filter(target=rule.id).order_by("id")
    assert [row.action for row in rows] == ["create_rule", "change_rule", "delete_rule"]
    assert "EMP-" not in str(list(AuditEvent.objects.values()))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"pattern": "(?<=a)Falcon"}, "RE2 cannot read"),
        ({"pattern": "(Falcon)*"}, "matches nothing at all"),
        ({"pattern": "a", "words": "Falcon"}, "either a list"),
        ({"words": "\n".join(f"Falcon{number}" for number in range(501))}, "at most 500"),
        ({"words": "Falcon", "kind": "email"}, "belong to the kind"),
        ({"words": "Falcon", "action": 4}, "Remove is only for"),
        ({"kind": "email", "action": 4, "path": "/Falcon"}, "Remove is only for"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_with_its_cause_and_loses_nothing(admin, capfd, fields, cause):
    page = admin.post(NEW, {"do": "save", "kind": "custom", "action": 2} | fields)
    assert cause in text_of(page)
    assert "Falcon" in page.content.decode()
    assert "Falcon" not in capfd.readouterr().err
    assert not Rule.objects.exists()


def test_an_erasure_takes_its_terms_out_of_lists_patterns_and_scopes(compliance, agent):
    agent.put("/a.md", "Ask Odile Marchetti about Falcon.")
    kept = add_rule(compliance, "custom", Action.REPORT, words="Falcon\nodile marchetti")
    add_rule(compliance, "custom", Action.REPORT, pattern=r"\bOdile\sMarchetti\b")
    add_rule(compliance, "email", Action.EXPECTED, store_name="Odile Marchetti*")
    settle()
    assert command("erase", "--reference", "R-1", "--apply", stdin="Odile Marchetti").code == 0
    assert list(Rule.objects.values_list("id", "words")) == [(kept.id, "Falcon")]
    assert files_holding("Marchetti") == []
    settle()
    assert listed(compliance) == ["/a.md"]


def test_many_are_dismissed_at_once_but_never_one_that_came_after_the_page(editor, compliance, agent):
    agent.put("/a.md", " ".join(f"u{number}@example.org" for number in range(30)) + f" {CARD}")
    settle()
    url = "/findings/at-once/?kind=email"
    page = editor.get("/findings/?kind=email").context
    agent.put("/b.md", EMAIL)
    settle()
    assert "has changed" in text_of(editor.post(url, {"do": "dismiss", "everything": page["everything"]}))

    ticked = [group.value.id for group in page["groups"][:2]]
    editor.post(url, {"do": "flag", "value": ticked[0]})
    assert editor.post(url, {"do": "dismiss", "value": ticked}).status_code == 403
    assert services.undismissed().count() == 32
    everything = compliance.get("/findings/?kind=email").context["everything"]
    done = compliance.post(url, {"do": "dismiss", "everything": everything}, follow=True)
    assert "Dismissed 31 of 31" in text_of(done)
    assert services.undismissed().get().kind == "card"
    assert AuditEvent.objects.filter(action="finding", outcome="dismissed").count() == 31


def test_many_are_erased_as_one_case(editor, compliance, workspace, agent):
    agent.put("/a.md", f"{EMAIL} pays with {CARD}.\nKey {token(1)}\n")
    settle()
    fields = {"do": "erase", "everything": compliance.get("/findings/").context["everything"]}
    assert editor.post("/findings/at-once/", fields).status_code == 403
    page = compliance.post("/findings/at-once/", fields)
    assert "Revoke a secret" in text_of(page)
    assert command("erase", "--reference", "R-1", "--apply", stdin=page.context["terms"]).code == 0
    left = [version["content"] for version in workspace.versions(agent.store) if version["content"]]
    assert left == ["[erased] pays with [erased].\nKey [erased]\n"]
