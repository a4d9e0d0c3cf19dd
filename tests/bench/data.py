"""Generated workspaces. Every run has a new seed, so no figure is tuned to its data."""

from datetime import UTC, datetime, timedelta
from itertools import accumulate

COMMON = "customer"
RARE = "Quillon Vantreese"
_ORDINARY = "the of and to in is for on with that customer order refund deploy policy ticket asked prefers"


class Prose:
    """Made-up words with the uneven frequencies of real ones."""

    def __init__(self, rng):
        self.rng = rng
        letters = "eeeeetttaaaooiinnsshhrrddllccummwfgypbvk"
        invented = ["".join(rng.choices(letters, k=rng.randint(3, 9))) for _ in range(20_000)]
        self.words = _ORDINARY.split() + invented
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def line(self):
        words = self.rng.choices(self.words, cum_weights=self._weights, k=15)
        return f"- {' '.join(words).capitalize()} ({self.rng.randrange(10**4)}).\n"

    def lines(self, size=1500):
        found = []
        while sum(map(len, found)) < size:
            found.append(self.line())
        return found


def fill(workspace, prose, *, memories, versions, name="Bench", folders=1, burst=False, rare=0):
    """A store whose versions of about 1.5 kB span 28 days, or with `burst` nine tenths in one minute.

    The first `rare` memories hold RARE in every version. Returns the store's id.
    """
    start = datetime.now(UTC) - timedelta(days=28, hours=1)
    total, rng = memories * versions, prose.rng
    days = [
        14 + rng.random() / 1440 if burst and rng.random() < 0.9 else rng.random() * 28 for _ in range(total)
    ]
    with workspace.bulk():
        store = workspace.create_store(name, at=start)["id"]
        author = workspace.create_session(title="Bench run", stores=[store], at=start)["id"]
        for index in range(memories):
            first, *later = [
                start + timedelta(days=d) for d in sorted(days[index * versions : (index + 1) * versions])
            ]
            lines, ending = prose.lines(), f"Ask {RARE}.\n" * (index < rare)
            path = f"/notes-{index % folders}/{rng.choice(prose.words)}-{index}.md"
            memory = workspace.create_memory(store, path, "".join(lines) + ending, by=author, at=first)["id"]
            for at in later:
                lines[rng.randrange(len(lines))] = prose.line()
                workspace.update_memory(store, memory, content="".join(lines) + ending, by=author, at=at)
    return store
