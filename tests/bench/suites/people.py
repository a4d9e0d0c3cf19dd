"""Erasing a person: how right it is on newly generated customers, and how soon the preview comes."""

import json
import time
from statistics import median

from tests.bench.lab import Row, at_most
from tests.customers import scoring
from tests.customers.generator import WORDINGS, generate
from tests.erasure.planted import Planted, as_list

LANGUAGES = ("en", "de")


def measure(labs):
    lab = labs.new()
    seed = lab.prose.rng.randrange(10**6)
    for wording in sorted({path.stem.partition("-")[0] for path in WORDINGS.iterdir()}):
        total = scoring.Score()
        for language in LANGUAGES:
            scoring.score(generate(seed, language, wording=wording), total=total)
        yield from _accuracy(total, f"{wording} wording")
    for language in LANGUAGES:
        yield from _through_the_api(labs.new(), generate(seed, language), language)
    for size in ("large", "wide"):
        yield from _preview(labs.sized(size), generate(seed, "en"), size)


def _gone(what, total, left, share):
    target = "all" if share == 1 else f"≥ {share:.0%}"
    return Row(what, f"{total - left:,} of {total:,}", target, total - left >= share * total)


def _none(what, *faults):
    return Row(what, ", ".join(str(len(each)) for each in faults), "0", not any(faults))


def _accuracy(score, name):
    yield _gone(f"Sure traces gone with no question answered, {name}", score.sure, len(score.sure_left), 0.97)
    yield _gone(f"Traces gone with every question answered, {name}", score.traces, len(score.left), 1)
    faults = (score.bystanders, score.broken, score.false_complete)
    yield _none(f"Bystanders changed, files broken, false Complete, {name}", *faults)
    typical = median(score.questions)
    yield Row(
        f"Questions, median and most, {name}", f"{typical:g}, {max(score.questions)}", "≤ 5", typical <= 5
    )


def _through_the_api(lab, world, language):
    """Half of the customers in one run, judged by what the sandbox then holds."""
    planted = Planted(lab.workspace, world.workspace)
    customers = world.customers[::2]
    arguments = ("erase_people", "-", "--delete-stores", "--apply", "--json")
    ran = lab.synced().run(*arguments, stdin=as_list(customers), latency=0, ok=(0, 1))
    after = planted.read_back()
    total, left = scoring.traces(world, after, customers, only_sure=True)
    name = f"`erase_people`, {len(customers)} requests, {language}"
    yield _gone(f"Sure traces gone, {name}", total, len(left), 0.97)
    statuses = [json.loads(line)["status"] for line in ran.out.splitlines()]
    false_complete = [
        customer
        for customer, status in zip(customers, statuses, strict=True)
        if status == "complete" and scoring.traces(world, after, [customer], only_sure=False)[1]
    ]
    faults = (scoring.bystanders(world, after, customers), scoring.broken(world, after), false_complete)
    yield _none(f"Bystanders changed, files broken, false Complete, {name}", *faults)


def _preview(lab, world, size):
    Planted(lab.workspace, world.workspace)
    person = world.customers[0].person()
    request = {kind: "\n".join(getattr(person, kind)) for kind in ("names", "emails", "phones", "ids")}
    lab.run("sync", latency=0)
    with lab.serving() as site:
        began = time.perf_counter()
        opened = site.post("/erasures/new/", type="erase", do="find", reference="BENCH-4", **request)
        path = opened.url.removeprefix(site.url)
        site.wait_for(path, "Will be erased")
        yield at_most(f"From the request to its preview, {size}", time.perf_counter() - began, 2, "s")
        yield at_most(f"The preview after an answer, {size}", site.p95_ms(path, runs=5) / 1000, 2, "s")
