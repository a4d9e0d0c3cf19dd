"""The people, workspaces and answers that the tests of finding a person share."""

from console.text.people import Person, beside, field_questions
from tests.customers.workspace import ListWorkspace

REASONS = (*beside.REASONS, *field_questions.REASONS.values())


def priya():
    return Person(["Priya Raman"], ["priya@example.org"], ["07700 900412"], ["CU-20418"])


def one_memory(path, text, store="Shared", metadata=None):
    workspace = ListWorkspace()
    workspace.add_memory(workspace.add_store(store, metadata), path, text)
    return workspace


def everything(workspace):
    return "\n".join(version.content for version in workspace.versions())


def say_yes(report):
    return {question.key: True for question in report.open_questions}


def greta(**changes):
    given = {"emails": ["g.koehler@example.org"], "phones": ["+1 202 555 0142"], "ids": ["K-40417"]}
    return Person(**{"names": ["Greta Köhler"], **given, **changes})


class Shop:
    """Greta's store, a namesake's, and a shared one that she owns."""

    def __init__(self):
        self.workspace = workspace = ListWorkspace()
        self.own = workspace.add_store("user_91be07", {"customer_id": "K-40417"})
        self.namesake = workspace.add_store("Customer: Greta Köhler", {"customer_id": "K-77001"})
        self.shared = workspace.add_store("Desk notes", {"owner": "g.koehler@example.org"})
        self.ids = {}
        self.add(
            "/profile.md",
            "- Name: Greta Köhler (goes by Gretl)\n- Address: 9 Larch Close, York YO1 7HH\n"
            "- Other e-mail: gk84@example.net\n- Was given the helpline, +1 202 555 0199\n",
            self.own,
        )
        self.add("/orders.md", "- ORD-7730012: lamp LM-20931\n", self.own)
        self.add(
            "/about.md", "- Name: Greta Köhler\n- E-mail: greta@example.com\n- Has LM-20931\n", self.namesake
        )
        self.add("/MEMORY.md", "- [G. Köhler](files/k-40417.md): asthma\n- [Omar](files/omar.md): content\n")
        self.add("/files/k-40417.md", "Asthma. Lost her job.\n")
        self.add("/files/omar.md", "# Omar Said\nomar@example.org. The helpline is +1 202 555 0199.\n")
        self.add(
            "/day.md", "# Day\n\n## Koehler, Greta (K-40417)\n- Born 1984-06-02\n\n## Omar Said\n- Quote\n"
        )
        self.add("/van.md", "Nobody at 9 Larch Close, York YO1 7HH. Told gk84@example.net.\n")
        self.add(
            "/duty.md", "---\nbackup: g.koehler@example.org (nights)\n---\nTry **g.koehler@example.org**.\n"
        )
        self.add("/phone.json", '{"redial": 2025550142, "tries": 3}\n')
        self.add("/calls.md", "Ms Köhler rang.\nORD-7730012 came back.\nLM-20931 is sold out.\n")

    def add(self, path, text, store_id=None):
        self.ids[path] = self.workspace.add_memory(store_id or self.shared, path, text)
        return self.ids[path]

    def text(self, path):
        head = self.workspace.head(self.ids[path])
        return head and head.content


def labels(report):
    """What is asked, apart from the text beside a mention."""
    return sorted(question.label for question in report.open_questions if question.reason not in REASONS)


def confirm_matches(report):
    """Says yes to all but the text beside a mention, which is kept."""
    return {question.key: question.reason not in REASONS for question in report.open_questions}
