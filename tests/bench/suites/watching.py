"""What the watch costs for each new version, in processor time."""

import random
import time

from console.text.fingerprints import Index, Key, Subject
from console.text.people import Clue, Dossier, Person, Version
from tests.bench.lab import Row, p95

_KEY = Key("made-up watch key")
_PEOPLE = 2000
_SECRETS = 2000
_LIMIT_MS = 20


def measure(labs):
    rng = random.Random(labs.options.seed)
    people = [_person(rng) for _ in range(_PEOPLE)]
    subjects = {f"person {number}": _watched(person) for number, person in enumerate(people)}
    for number in range(_SECRETS):
        subjects[f"secret {number}"] = secret = Subject()
        secret.add_terms(_KEY, [f"tok_{rng.randbytes(rng.randint(8, 60)).hex()}"])
    sealed = {name: subject.seal(_KEY) for name, subject in subjects.items()}
    began = time.process_time()
    index = Index(_KEY, {name: Subject.unseal(_KEY, data) for name, data in sealed.items()})
    yield Row(
        "Reading 10,000 watched identifiers, once for each process", f"{time.process_time() - began:.2f} s"
    )

    def prose():
        return " ".join(_word(rng) for _ in range(400))

    def table():
        return "\n".join(_row(_person(rng)) for _ in range(40))

    def comeback():
        return f"{_row(rng.choice(people))}\n{prose()}"

    for what, write, hits in (("prose", prose, 0), ("other customers", table, 0), ("a hit", comeback, 1)):
        samples = []
        for _ in range(50):
            version = Version("version", "store", "memory", "/notes/today.md", write()[:2000])
            began = time.process_time()
            found = index.brought_back(version)
            samples.append((time.process_time() - began) * 1000)
            assert len(found) == hits
        slow = p95(samples)
        yield Row(
            f"A new 2 kB version with {what}, p95", f"{slow:.1f} ms", f"≤ {_LIMIT_MS} ms", slow <= _LIMIT_MS
        )


def _word(rng, least=1):
    syllables = range(rng.randint(least, least + 2))
    return "".join(rng.choice("bdfgklmnprstvw") + rng.choice("aeiouü") for _ in syllables)


def _person(rng):
    given = _word(rng, 3)
    family = _word(rng, 4)
    return Person(
        names=[f"{given} {family}".title()],
        emails=[f"{given}.{family}@example.org"],
        phones=[f"+49 30 {rng.randrange(10**7, 10**8)}"],
        ids=[f"C-{rng.randrange(10**9, 10**10)}"],
    )


def _row(person):
    return f"| {' | '.join(value for _, value in person.identifiers())} |"


def _watched(person):
    clues = [Clue(person.clue_key(kind, value), kind, value, True) for kind, value in person.identifiers()]
    subject = Subject()
    subject.add_person(_KEY, Dossier(person, clues), {})
    return subject
