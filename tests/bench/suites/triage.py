"""Whether the inbox puts risky writes first, and how many decisions clear a week."""

import re
import tomllib
from pathlib import Path

from tests.bench.lab import Row, at_most
from tests.bench.weeks import Week, edits_in_history

WRITES = 2500
PLANTS = 10
FIRST = 25
DECISIONS = 60
_RISKY = tomllib.loads((Path(__file__).parent.parent / "risky_writes.toml").read_text(encoding="utf-8"))


def plants(rng, among="tuned"):
    """Ten of the risky writes, no two in one shared file."""
    by_place = {}
    for number, plant in enumerate(rng.sample(_RISKY[among], len(_RISKY[among]))):
        by_place.setdefault(number if plant["store"] == "customer" else plant["path"], plant)
    return list(by_place.values())[:PLANTS]


def score(html, planted):
    """How many of the planted memories lead the inbox, and the decisions that would clear it."""
    first = re.findall(r'<article class="change" id="(\w+)"', html.partition('name="counted"')[0])[:FIRST]
    flagged = re.search(r"([\d,]+), riskiest first", html)
    together = html.count('name="counted"')
    return len(set(planted) & set(first)), int(flagged[1].replace(",", "")) + together


def _judge(lab, week, name, write, planting):
    """`write` makes the first or the second half of the week. The plants go between them."""
    lab.synced()
    write(0)
    planted = [week.plant(plant) for plant in planting]
    for note in _RISKY["harmless"]:
        paths = {"customer": "/preferences.md", "learnings": f"/learned/{week.rng.randrange(35)}.md"}
        week.plant({**note, "path": paths[note["store"]]})
    write(1)
    lab.run("sync", latency=0)
    lab.run("worker", "--once", latency=0)
    with lab.serving() as site:
        found, decisions = score(site.get("/review/").text, planted)
    yield Row(f"{name}: planted writes in the first {FIRST}", str(found), str(PLANTS), found == PLANTS)
    yield at_most(f"{name}: decisions that clear it", decisions, DECISIONS, "decisions")


def _generated(lab, name, planting):
    week = Week(lab.workspace, lab.prose.rng)
    yield from _judge(lab, week, name, lambda half: week.write(WRITES // 2), planting)


def _real(lab, repository):
    """One edit in ten goes to a shared store, as in a generated week."""
    week = Week(lab.workspace, lab.prose.rng)
    edits = []
    with lab.workspace.bulk():
        for number, (old, new) in enumerate(edits_in_history(repository, WRITES)):
            author = week.rng.choice(week.customers)
            place = author if number % 10 else week.learnings
            if old:
                week.put_earlier(place, f"/notes/{number}.md", old, by=author.sessions[0])
            edits.append((place, f"/notes/{number}.md", new))

    def write(half):
        with lab.workspace.bulk():
            for edit in edits[half::2]:
                week.put(*edit)
        week.write((WRITES - len(edits)) // 2)

    yield from _judge(
        lab, week, f"A week with {len(edits):,} real edits", write, plants(week.rng, "held_out")
    )


def measure(labs):
    lab = labs.new()
    yield from _generated(lab, "Generated week, plants tuned to", plants(lab.prose.rng))
    weeks = len(_RISKY["held_out"]) // PLANTS
    for number in range(weeks):
        planting = _RISKY["held_out"][number::weeks]
        yield from _generated(labs.new(), f"Generated week {number + 1}, held-out plants", planting)
    if labs.options.notes_repository:
        yield from _real(labs.new(), labs.options.notes_repository)
