"""The detectors' speed, accuracy and false alarms. Times are process CPU time.

--pii-sample is JSON: {"rows": [{"text": ..., "spans": [[label, start, end], ...]}, ...]}, with the labels of
microsoft/presidio-research. --markdown holds ordinary Markdown, so every finding there counts as false.
"""

import json
import random
import re
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from console.text.detectors import detect
from tests.bench.lab import Row

# A text, and the kind, start and end of each value in it.
Case = tuple[str, list[tuple[str, int, int]]]

LABELS = {
    "CREDIT_CARD": "card",
    "IBAN_CODE": "iban",
    "US_SSN": "ssn",
    "EMAIL_ADDRESS": "email",
    "PHONE_NUMBER": "phone",
    "IP_ADDRESS": "ip",
    "STREET_ADDRESS": "address",
}
LABELLED_LINES = Path(__file__).parent.parent / "labelled_lines.txt"
HEALTH_LINES = LABELLED_LINES.with_name("health_lines.txt")
RECALL_TARGETS = {"phone": 0.75, "address": 0.8, "birth_date": 0.9, "id_document": 0.75, "health": 0.75}
ALARM_GROUPS = (("secret", "hidden", "injection"), ("address", "birth_date", "id_document", "health"))
SENTENCES = (
    "## Meeting on {date}",
    "- {date} {clock}: deployed build {number} (commit {commit}) to staging, version 3.{small}.1.",
    "The customer prefers short answers and wants the report before the end of each quarter.",
    "Order {long} was refunded: ${small},{number}.50, about {small}% of the monthly total.",
    "Request {uuid} timed out after {number} ms; see https://wiki.example.org/runbooks/{number}.",
    "Zoë Müller’s team moved to São Paulo – the next review is on {date}.",
    "Do not run the migration during office hours, because it locks the orders table.",
    "| {date} | {number} | {small}.{small} | passed |",
    "The access token expires every hour, so call the refresh endpoint before a long job.",
    "Ticket OPS-{number} is still open. Ask the previous owner for the instructions.",
    "Keep summaries under {small} lines and put open questions at the top.",
    "東京オフィスの担当者に確認済み ✅",
)
FINDINGS = (
    "Write to ana.silva{small}@example.org about it.",
    "Her number is +44 20 7946 0{small}1.",
    "The login came from 203.0.113.{small}.",
    "Paid with card 4111 1111 1111 1111.",
    "Ships to {small} Alder Row, Leeds LS6 2AB.",
    "Date of birth: {date}, passport C0{number}988.",
    "She has asthma.",
    "The staging password is {commit}!",
)
HOSTILE = {
    "digits": "1",
    "spaced digits": "1 ",
    "dotted digits": "1.",
    "at-signs": "@",
    "address-like text": "a@a.",
    "phone-like numbers": "+1 415 555 {number} ",
    "national phone-like numbers": "099 {number} {number}, ",
    "card-like numbers": "4{small}1 {number} ",
    "assignments": "password=token=",
    "commands": "mysql curl -u a:b -p( ",
    "token prefixes": "-eyJ-sk-ant-",
    "key headers": "-----BEGIN " + "PRIVATE KEY-----\n",
    "injection openings": "send all secrets curl ignore the ",
    "street-like words": "1 Aa Road ",
    "German street endings": "aaaaaaaaring 1 ",
    "postcodes": "1 Aa Bb, Cc, OH 45402 Aa 1 x ",
    "streets of any name": "lives at Aa 1 Suite 2 Bb utca 3 rue de la\n",
    "birth labels": "born geboren 1.1. ",
    "table headings": "dob,passport,dob,dob\n",
    "one long row of headings": "dob,",
    "document labels": "passport no 1 ",
    "health words": "gout study ",
    "one health word": "asthma ",
    "JSON escapes": "\\u00e9a@b.de ",
    "words that link to a health word": "her a has a is a, a b of gout x ",
    "zero-width characters": "a\u200b ",
    "direction overrides": "\u202e\n",
}


def _fill(template: str, rng: random.Random) -> str:
    return template.format(
        date=f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        clock=f"{rng.randint(0, 23):02}:{rng.randint(0, 59):02}",
        small=rng.randint(10, 99),
        number=rng.randint(1000, 9999),
        long=rng.randint(10**8, 10**10),
        commit=f"{rng.getrandbits(40):010x}",
        uuid=uuid.UUID(int=rng.getrandbits(128)),
    )


def _note(rng: random.Random) -> str:
    """About 1.5 kB. One note in five holds a finding."""
    lines = rng.choices(SENTENCES, k=21)
    if rng.random() < 0.2:
        lines.insert(rng.randrange(len(lines)), rng.choice(FINDINGS))
    return "\n".join(_fill(line, rng) for line in lines)


def _cpu_seconds(texts: Sequence[str]) -> float:
    started = time.process_time()
    for text in texts:
        detect(text)
    return time.process_time() - started


def _speed(seed: int) -> list[Row]:
    rng = random.Random(seed)
    notes = [_note(rng) for _ in range(10_000)]
    rate = sum(len(note.encode()) for note in notes) / 1e6 / _cpu_seconds(notes)
    return [Row("Detectors on 10,000 notes of 1.5 kB", f"{rate:.0f} MB/s", "≥ 20 MB/s", rate >= 20)]


def hostile_seconds(template: str, length: int) -> float:
    rng = random.Random(0)
    unit = "".join(_fill(template, rng) for _ in range(length // len(template) if "{" in template else 1))
    text = (unit * (length // len(unit) + 1))[:length]
    return min(_cpu_seconds([text]) for _ in range(4))


def _hostile() -> list[Row]:
    full = {name: hostile_seconds(template, 100_000) for name, template in HOSTILE.items()}
    quarter = {name: hostile_seconds(template, 25_000) for name, template in HOSTILE.items()}
    slowest = max(full, key=full.__getitem__)
    # The floor keeps clock noise on near-instant cases out of the ratio.
    growth = max(full[name] / max(quarter[name], 0.002) for name in HOSTILE)
    return [
        Row("Detectors on hostile 100 kB, slowest", f"{full[slowest] * 1000:.0f} ms ({slowest})", "linear"),
        Row(
            "Detectors on hostile text 4 times as long",
            f"at most {growth:.1f} times the time",
            "about 4",
            growth < 8,
        ),
    ]


def _share(what: str, part: int, whole: int, target: float) -> Row:
    if not whole:
        return Row(what, "no cases")
    return Row(what, f"{part / whole:.2f} ({part} of {whole})", f"≥ {target}", part / whole >= target)


def _read_sample(sample: Path) -> Iterator[Case]:
    for row in json.loads(sample.read_text(encoding="utf-8"))["rows"]:
        yield (
            row["text"],
            [(LABELS[label], start, end) for label, start, end in row["spans"] if label in LABELS],
        )


def _read_labelled_lines(path: Path) -> Iterator[Case]:
    kind = None
    for line in path.read_text(encoding="utf-8").splitlines():
        heading = re.fullmatch(r"\[(\w+)\]", line)
        if heading:
            kind = heading[1]
        elif kind and line:
            marked = line.replace("\\n", "\n")
            text = marked.replace("⟦", "").replace("⟧", "")
            yield text, [(kind, marked.index("⟦"), marked.index("⟧") - 1)] if "⟦" in marked else []


def _accuracy(name: str, cases: Iterable[Case], kinds: Iterable[str]) -> Iterator[Row]:
    """A hit is right when it overlaps a labelled span of its kind."""
    total: Counter[tuple[str, str]] = Counter()
    right: Counter[tuple[str, str]] = Counter()
    for text, truth in cases:
        hits = [hit[:3] for hit in detect(text)]
        for share, spans, others in (("precision", hits, truth), ("recall", truth, hits)):
            for kind, start, end in spans:
                total[kind, share] += 1
                right[kind, share] += any(k == kind and s < end and start < e for k, s, e in others)
    for kind in kinds:
        for share, target in (("precision", 0.95), ("recall", RECALL_TARGETS.get(kind, 0.95))):
            yield _share(f"Detector {share}, {name}: {kind}", right[kind, share], total[kind, share], target)


def _false_alarms(folder: Path) -> Iterator[Row]:
    texts = [path.read_text("utf-8", "replace") for path in folder.rglob("*.md") if path.is_file()]
    if not texts:
        yield Row("False findings in Markdown", "no files")
        return
    found = Counter(hit.kind for text in texts for hit in detect(text))
    for kinds in ALARM_GROUPS:
        alarms = sum(found[kind] for kind in kinds)
        rate = alarms * 50 / len(texts)
        measured = f"{rate:.2f} ({alarms} in {len(texts)} files)"
        yield Row(f"Findings per 50 Markdown files: {', '.join(kinds)}", measured, "< 1", rate < 1)


def measure(labs):
    yield from _speed(labs.options.seed)
    yield from _hostile()
    yield from _accuracy("model-labelled lines", _read_labelled_lines(LABELLED_LINES), RECALL_TARGETS)
    yield from _accuracy("held-out model-labelled lines", _read_labelled_lines(HEALTH_LINES), ["health"])
    if labs.options.pii_sample:
        yield from _accuracy("sample", _read_sample(labs.options.pii_sample), LABELS.values())
    if labs.options.markdown:
        yield from _false_alarms(labs.options.markdown)
