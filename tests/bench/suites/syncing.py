"""The first sync against a script on the SDK, and the cost of later ones."""

from tests.bench import scripts
from tests.bench.lab import Row, at_most, faster

_SHAPES = {
    "one store, 1,000 memories, 10,000 versions": (1, {"memories": 1000, "versions": 10}),
    "the same in a burst": (1, {"memories": 1000, "versions": 10, "burst": True}),
    "one store, 10,000 memories of one version": (1, {"memories": 10_000, "versions": 1}),
    "200 stores of 15 versions": (200, {"memories": 5, "versions": 3}),
}


def measure(labs):
    for shape, (stores, options) in _SHAPES.items():
        lab = labs.new().prepare()
        for _ in range(stores):
            lab.fill(**options)
        with lab.counting() as script:
            versions = sum(1 for _ in scripts.read_everything(lab.sdk()))
        ran = lab.run("sync")
        yield faster(f"First sync, {shape}", ran.seconds, script.seconds, 4)
        if stores == 1:
            yield at_most("Its calls", ran.calls, 1.2 * versions / 20, "calls")
    for size, pages in (("large", 1), ("wide", 50)):
        lab = getattr(labs, size)
        ran = lab.run("sync")
        yield at_most(
            f"Catch-up with no change, {size} ({ran.seconds:.1f} s)",
            ran.calls,
            len(lab.stores) + pages,
            "calls",
        )
        ran = lab.run("sync", "--full")
        yield Row(f"`sync --full`, {size}", f"{ran.seconds:.1f} s, {ran.calls:,} calls")
