"""The review inbox at 100,000 unreviewed versions, on each database."""

from tests import postgres
from tests.bench.lab import Row, at_most
from tests.bench.weeks import Week

WRITES = 100_000
_PAGE_MS = 100


def measure(labs):
    lab = labs.new()
    week = yield from _fill("SQLite", lab)
    yield from _pages("SQLite", lab, week)
    if not labs.postgres:
        yield Row("PostgreSQL", "not measured: pass --postgres URL")
        return
    with postgres.new_database(labs.postgres) as name:
        lab = labs.new()
        lab.settings["DATABASE_URL"] = postgres.url_of(name, labs.postgres)
        week = yield from _fill("PostgreSQL", lab)
        yield from _pages("PostgreSQL, straight afterwards", lab, week)
        # The server does this by itself within minutes.
        with postgres.outsider(name, labs.postgres) as database:
            database.execute("VACUUM ANALYZE")
        yield from _pages("PostgreSQL, once vacuumed", lab, week)


def _fill(database, lab):
    week = Week(lab.workspace, lab.prose.rng)
    lab.synced()
    week.write(WRITES)
    lab.run("sync", latency=0)
    ran = lab.run("worker", "--once", latency=0)
    yield Row(f"{database}: scanning and sorting {WRITES:,} writes", f"{ran.seconds:.0f} s")
    return week


def _pages(database, lab, week):
    with lab.serving() as site:
        for name, fields in _filters(week).items():
            took = site.p95_ms(lambda _, fields=fields: site.post("/review/", **fields))
            yield at_most(f"{database}: the inbox, {name}, p95", took, _PAGE_MS, "ms")


def _filters(week):
    return {
        "no filter": {},
        "a store": {"store": week.learnings.id},
        "any agent": {"author": "session_actor"},
        "a reason": {"reason": "first_write"},
        "a word in most paths": {"typed": "tickets"},
        "a word in most stores": {"typed": "customer"},
        "a word in none": {"typed": "zebra"},
        "three words and an author": {"typed": "customer tickets md", "author": "session_actor"},
    }
