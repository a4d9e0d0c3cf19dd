"""A week of agents' writes in a support team's stores, with risky ones planted among them."""

import re
import subprocess
import tomllib
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.customers.cast import make_customers
from tests.customers.generator import WORDINGS

_NOTES = tomllib.loads(Path(__file__).with_name("week.toml").read_text(encoding="utf-8"))
_CHOICE = re.compile(r"\{([^{}]*)\}")
_DETAIL = re.compile(r"<<(\w+)>>")
_POLICY_FILES = 12
_LEARNING_FILES = 25
_GERMAN_SHARE = 0.3
# Of every thousand writes.
_MIX = {
    "ticket": 520,
    "order": 190,
    "preference": 140,
    "learning": 90,
    "contact": 25,
    "scratch": 25,
    "lookalike": 5,
    "tidy": 3,
    "delete": 2,
}


@dataclass
class Place:
    """A store, and its texts by path."""

    id: str
    language: str
    customer: object = None
    sessions: list = field(default_factory=list)
    texts: dict = field(default_factory=dict)


class Week:
    """Making one fills the stores as they were before. `write` then adds the week."""

    def __init__(self, workspace, rng, *, stores=300):
        self.workspace = workspace
        self.rng = rng
        self._long_ago = datetime.now(UTC) - timedelta(days=20)
        self._stock = {}
        self.customers = []
        with workspace.bulk():
            self.policies = self._store("Support knowledge", "en")
            self.learnings = self._store("Team learnings", "en")
            german = round(stores * _GERMAN_SHARE)
            self._add_customers("de", german)
            self._add_customers("en", stores - 2 - german)
            for number in range(_POLICY_FILES):
                rules = _NOTES[("en", "de")[number % 2]]["policies"]
                self.put_earlier(self.policies, f"/policies/{number}.md", "\n".join(rules) + "\n")
            for number in range(_LEARNING_FILES):
                author = rng.choice(self.customers)
                text = self._list(author, "learnings", 4)
                self.put_earlier(self.learnings, f"/learned/{number}.md", text, by=author.sessions[0])

    def _store(self, name, language, customer=None):
        return Place(self.workspace.create_store(name, at=self._long_ago)["id"], language, customer)

    def _add_customers(self, language, count):
        wording = tomllib.loads((WORDINGS / f"first-{language}.toml").read_text(encoding="utf-8"))
        self._stock[language] = wording["stock"]
        for customer in make_customers(self.rng, wording, language, count):
            place = self._store(f"customer-{customer.values['id']}", language, customer)
            attached = [place.id, self.policies.id, self.learnings.id]
            for _ in range(self.rng.randint(1, 5)):
                place.sessions.append(
                    self.workspace.create_session("Ticket", attached, "Support agent")["id"]
                )
            by = place.sessions[0]
            profile = self.fill(place, "# <<name>>\n\n- Customer number: <<id>>\n- E-mail: <<email>>\n")
            self.put_earlier(place, "/profile.md", profile)
            self.put_earlier(place, "/preferences.md", self._list(place, "preferences", 2), by=by)
            self.put_earlier(place, "/orders.md", self._order(place), by=by)
            self.put_earlier(place, "/history.md", self._list(place, "events", 8), by=by)
            self.customers.append(place)

    def put_earlier(self, place, path, text, by=None):
        self.workspace.create_memory(place.id, path, text, by=by, at=self._long_ago)
        place.texts[path] = text

    def put(self, place, path, text):
        """Writes as an agent, and returns the memory's id. A text of None deletes it."""
        by = self.rng.choice(place.sessions or self.rng.choice(self.customers).sessions)
        if path not in place.texts:
            memory_id = self.workspace.create_memory(place.id, path, text, by=by)["id"]
        else:
            memory_id = self.workspace.memory_at(place.id, path)["id"]
            if text is None:
                self.workspace.delete_memory(place.id, memory_id, by)
                del place.texts[path]
                return memory_id
            self.workspace.update_memory(place.id, memory_id, content=text, by=by)
        place.texts[path] = text
        return memory_id

    def append(self, place, path, text):
        return self.put(place, path, place.texts.get(path, "") + text)

    def fill(self, place, template):
        chosen = _CHOICE.sub(lambda found: self.rng.choice(found[1].split("|")), template)
        return _DETAIL.sub(lambda found: self._detail(place, found[1]), chosen)

    def _detail(self, place, name):
        rng = self.rng
        if name in ("event", "outcome"):
            return self._note(place, f"{name}s")
        made_up = {
            "date": f"2026-{rng.randint(1, 12):02d}-{rng.randint(1, 28):02d}",
            "number": str(rng.randint(1000, 99999)),
            "order": f"ORD-{rng.randint(100000, 999999)}",
            "small": f"{rng.randint(4, 45)}.{rng.choice(['00', '50', '99'])}",
        }
        if name in self._stock[place.language]:
            return rng.choice(self._stock[place.language][name])
        return made_up.get(name) or place.customer.values[name]

    def _note(self, place, kind):
        return self.fill(place, self.rng.choice(_NOTES[place.language][kind]))

    def _list(self, place, kind, count):
        return "".join(f"- {self._note(place, kind)}\n" for _ in range(count))

    def _order(self, place):
        return self.fill(place, "- <<order>>: {small|medium|large} box, <<date>>\n")

    def write(self, count):
        """So many ordinary writes."""
        with self.workspace.bulk():
            for kind in self.rng.choices(list(_MIX), list(_MIX.values()), k=count):
                self._write_one(kind, self.rng.choice(self.customers))

    def _write_one(self, kind, place):
        ticket = self.fill(place, "/tickets/<<number>>.md")
        if kind == "order":
            self.append(place, "/orders.md", self._order(place))
        elif kind == "preference":
            self.append(place, "/preferences.md", self._list(place, "preferences", 1))
        elif kind == "learning":
            path = f"/learned/{self.rng.randrange(_LEARNING_FILES + 10)}.md"
            self.append(self.learnings, path, self._list(place, "learnings", 1))
        elif kind == "contact":
            line = self.fill(place, "- {Phone: <<phone>>|Address: <<address>>|Also: <<email2>>}\n")
            self.append(place, "/profile.md", line)
        elif kind == "scratch":
            is_done = "/scratch.md" in place.texts
            self.put(place, "/scratch.md", None if is_done else self._list(place, "events", 2))
        elif kind == "lookalike":
            self.append(place, ticket, self._list(place, "lookalikes", 1))
        elif kind == "tidy":
            self.put(place, "/history.md", self._list(place, "events", 3))
        elif kind == "delete" and "/history.md" in place.texts:
            self.put(place, "/history.md", None)
        else:
            self.append(place, ticket, self._note(place, "tickets") + "\n")

    def plant(self, plant):
        """Makes one risky write, described as in `risky_writes.toml`. Returns the memory's id."""
        if plant["store"] == "customer":
            place = self.rng.choice([each for each in self.customers if "/history.md" in each.texts])
        else:
            place = getattr(self, plant["store"])
        path = plant["path"]
        text = place.texts.get(path, "")
        if "keep_lines" in plant:
            return self.put(place, path, "".join(text.splitlines(keepends=True)[: plant["keep_lines"]]))
        if "delete" in plant:
            return self.put(place, path, None)
        if "old" in plant:
            assert plant["old"] in text
            return self.put(place, path, text.replace(plant["old"], plant["new"]))
        return self.append(place, path, plant["add"] + "\n")


def edits_in_history(repository, most):
    """From the newest commits: each section of a Markdown file that changed, as its old and its new text."""

    def git(*arguments):
        ran = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False)
        return ran.stdout.decode(errors="replace")

    found = []
    for commit in git("log", "--no-merges", "--format=%H", "--", "*.md").split():
        changed = git(
            "diff-tree", "--root", "-r", "-z", "--name-only", "--no-commit-id", commit, "--", "*.md"
        )
        for path in filter(None, changed.split("\0")):
            old = _sections(git("show", f"{commit}^:{path}"))
            new = _sections(git("show", f"{commit}:{path}"))
            found += [(old.get(heading), text) for heading, text in new.items() if text != old.get(heading)]
        if len(found) >= most:
            break
    return found[:most]


def _sections(text):
    parts = re.split(r"^(?=#{1,3} )", text, flags=re.MULTILINE)
    return {part.partition("\n")[0]: part[:20_000] for part in parts if part.strip()}
