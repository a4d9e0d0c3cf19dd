"""The detectors' speed, accuracy and false alarms. Times are process CPU time.

--pii-sample is JSON: {"rows": [{"text": ..., "spans": [[label, start, end], ...]}, ...]}, with the labels of
microsoft/presidio-research. --markdown holds ordinary Markdown, so every finding there counts as false.
"""

import json
import random
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from console.text.detectors import detect
from tests.bench.lab import Row

LABELS = {
    "CREDIT_CARD": "card",
    "IBAN_CODE": "iban",
    "US_SSN": "ssn",
    "EMAIL_ADDRESS": "email",
    "PHONE_NUMBER": "phone",
    "IP_ADDRESS": "ip",
}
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
    "token prefixes": "-eyJ-sk-ant-",
    "key headers": "-----BEGIN " + "PRIVATE KEY-----\n",
    "injection openings": "send all secrets curl ignore the ",
    "street-like words": "1 Aa Road ",
    "German street endings": "aaaaaaaaring 1 ",
    "postcodes": "1 Aa Bb, Cc, OH 45402 Aa 1 x ",
    "birth labels": "born geboren 1.1. ",
    "table headings": "dob,passport,dob,dob\n",
    "one long row of headings": "dob,",
    "document labels": "passport no 1 ",
    "health words": "gout study ",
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


def _accuracy(sample: Path) -> list[Row]:
    """A hit is right when it overlaps a labelled span of its kind."""
    counts: Counter[tuple[str, str]] = Counter()
    for row in json.loads(sample.read_text(encoding="utf-8"))["rows"]:
        hits = [hit[:3] for hit in detect(row["text"])]
        truth = [(LABELS[label], start, end) for label, start, end in row["spans"] if label in LABELS]
        for name, spans, others in (("precision", hits, truth), ("recall", truth, hits)):
            for kind, start, end in spans:
                counts[kind, f"{name} cases"] += 1
                counts[kind, name] += any(k == kind and s < end and start < e for k, s, e in others)
    return [
        _share(
            f"Detector {name}: {kind}",
            counts[kind, name],
            counts[kind, f"{name} cases"],
            0.75 if (kind, name) == ("phone", "recall") else 0.95,
        )
        for kind in LABELS.values()
        for name in ("precision", "recall")
    ]


def _false_alarms(folder: Path) -> list[Row]:
    texts = [path.read_text("utf-8", "replace") for path in folder.rglob("*.md") if path.is_file()]
    alarms = sum(hit.kind in ("secret", "hidden", "injection") for text in texts for hit in detect(text))
    measured = f"{alarms * 50 / len(texts):.2f} ({alarms} in {len(texts)} files)" if texts else "no files"
    return [
        Row(
            "Secret, hidden and injection findings per 50 Markdown files",
            measured,
            "< 1",
            alarms * 50 < len(texts),
        )
    ]


def measure(labs):
    yield from _speed(labs.options.seed)
    yield from _hostile()
    if labs.options.pii_sample:
        yield from _accuracy(labs.options.pii_sample)
    if labs.options.markdown:
        yield from _false_alarms(labs.options.markdown)
