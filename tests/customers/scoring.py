"""Scores an erasure against what the generator planted. Run it to print the table."""

import csv
import io
import json
import re
import sys
from dataclasses import dataclass, field
from statistics import median

import yaml

from .generator import generate, text_of


@dataclass
class Score:
    """Each list describes the cases that fell short."""

    sure: int = 0
    traces: int = 0
    sure_left: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    bystanders: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    false_complete: list[str] = field(default_factory=list)
    questions: list[int] = field(default_factory=list)

    def table(self):
        return {
            "requests": len(self.questions),
            "sure traces gone, no question answered": f"{self.sure - len(self.sure_left)} of {self.sure}",
            "traces gone, every question answered": f"{self.traces - len(self.left)} of {self.traces}",
            "bystanders' texts changed": len(self.bystanders),
            "files that stopped parsing": len(self.broken),
            "false Complete": len(self.false_complete),
            "questions, median and most": f"{median(self.questions):g}, {max(self.questions)}",
        }


def _places(world, after):
    """For each memory, store and session: its id, its planted texts, and its texts now with their pieces."""
    for memory_id, versions in world.workspace.memories.items():
        planted = {version.content: world.pieces[version.id] for version in versions}
        latest = world.pieces[versions[-1].id]
        now = [
            (each.content, planted.get(each.content, latest)) for each in after.memories.get(memory_id, [])
        ]
        yield versions[-1].path, list(planted.values()), now
    for key, pieces in world.pieces.items():
        if key in world.workspace.all_stores or key in world.workspace.sessions:
            yield key, [pieces], [(_details(after, key), pieces)]


def _details(workspace, key):
    if key in workspace.all_stores:
        store = workspace.all_stores[key]
        return store.name + "".join(store.metadata.values())
    return workspace.sessions[key].title if key in workspace.sessions else ""


def traces(world, after, customers, *, only_sure):
    """How many traces were planted, and a description of each that is in any version still."""

    def counts(piece):
        return piece.owner in customers and (not only_sure or piece.owner.is_sure(piece.basis))

    total = 0
    left = []
    for name, planted, now in _places(world, after):
        needles = {piece.text for pieces in planted for piece in pieces if counts(piece)}
        total += len(needles)
        for needle in sorted(needles):
            for text, pieces in now:
                allowed = "\0".join(piece.text for piece in pieces if not counts(piece)).count(needle)
                if text.count(needle) > allowed:
                    line = next(line for line in text.splitlines() if needle in line)
                    left.append(f"{customers[0]}: {needle!r} in {name}: {line[:160]}")
                    break
    return total, left


def bystanders(world, after, customers):
    """A description of each text of anyone else's that has been changed, deleted or redacted."""

    def is_theirs(piece):
        return piece.owner in customers or piece.holder in customers

    harmed = []
    for memory_id, versions in world.workspace.memories.items():
        if any(world.owners.get(key) in customers for key in (memory_id, versions[0].store_id)):
            continue
        now = after.memories.get(memory_id, [])
        kept = {(version.path, version.content) for version in now}
        for version in versions:
            pieces = world.pieces[version.id]
            if not any(map(is_theirs, pieces)):
                if (version.path, version.content) not in kept and version.content:
                    harmed.append(f"{customers[0]}: lost {version.path}: {version.content[:300]!r}")
            elif version.is_head:
                head = next((each.content for each in now if each.is_head), "")
                harmed += [
                    f"{customers[0]}: {version.path}: {lost!r}" for lost in _missing(pieces, head, is_theirs)
                ]
    for key, pieces in world.pieces.items():
        is_details = key in world.workspace.all_stores or key in world.workspace.sessions
        if is_details and world.owners.get(key) not in customers:
            lost = _missing(pieces, _details(after, key), is_theirs)
            harmed += [f"{customers[0]}: {key}: {text_of(pieces)!r}" for _ in lost]
    return harmed


def _missing(pieces, text, is_theirs):
    """The first run of others' text that is not there byte for byte, and in its order."""
    runs = "".join("\0" if is_theirs(piece) or piece.is_glue else piece.text for piece in pieces).split("\0")
    position = 0
    for run in filter(None, map(str.strip, runs)):
        # A value that has been replaced may have gained quotes, at its start or at the end of its line.
        pattern = '"?'.join(map(re.escape, re.split(r"(?=\n)|(?<=: )", run)))
        found = re.compile(pattern).search(text, position)
        if not found:
            return [run[:300]]
        position = found.end()
    return []


def _form(path, text):
    """What a script relies on. It raises an error if the text does not parse."""
    if path.endswith(".json"):
        return type(json.loads(text))
    if path.endswith(".jsonl"):
        return all(json.loads(line) for line in text.splitlines())
    if path.endswith(".yaml"):
        return type(yaml.safe_load(text))
    if path.endswith(".csv"):
        dialect = ";" if ";" in text.partition("\n")[0] else ","
        return {len(row) for row in csv.reader(io.StringIO(text), delimiter=dialect)}
    if text.startswith("---\n"):
        return {key: type(value) for key, value in yaml.safe_load(text.split("---\n")[1]).items()}
    return {line.count("|") for line in text.splitlines() if line.startswith("|")}


def broken(world, after):
    found = []
    for memory_id in world.workspace.memories:
        old = world.workspace.head(memory_id)
        new = after.head(memory_id)
        if old and new and old.content != new.content:
            expected = _form(old.path, old.content)
            try:
                found_form = _form(old.path, new.content)
                # A table may have gone altogether, with the section that held it.
                is_same = found_form in (expected, set())
            except (ValueError, yaml.YAMLError):
                is_same = False
            if not is_same:
                found.append(f"{old.path}: {new.content[:300]!r}")
    return found


def truthful_answers(world, customer, report):
    """Answers as an officer who knows the truth would, before anything has been erased."""
    answers = {}
    for question in report.open_questions:
        truths = {place.finding.key: _is_theirs(world, customer, place) for place in question.places}
        if len(set(truths.values())) == 1:
            answers[question.key] = all(truths.values())
        else:
            answers.update(truths)
    return answers


def _is_theirs(world, customer, place):
    finding = place.finding
    if customer in (world.owners.get(place.store_id), world.owners.get(place.memory_id)):
        return True
    if finding.kind in ("store", "memory") or finding.field == "path":
        return False
    if not place.memory_id:
        return any(piece.owner is customer for piece in world.pieces[place.session_id or place.store_id])
    here = []
    position = 0
    for piece in world.pieces.get(place.version_id, []):
        if position < finding.end and finding.start < position + len(piece.text) and piece.text.strip():
            here.append(piece)
        position += len(piece.text)
    if finding.claim.is_extent:
        # Nothing is known of a version that the erasure wrote, and an officer would not say yes blindly.
        return bool(here) and all(piece.holder is customer or piece.is_glue for piece in here)
    return any(piece.owner is customer for piece in here)


def score(world, customers=None, total=None):
    """Erases each customer from a copy of the workspace, once without answers and once with."""
    total = total or Score()
    for customer in customers or world.customers:
        person = customer.person()
        total.questions.append(len(world.workspace.look(person).questions))
        for is_answered in (False, True):
            after = world.workspace.copy()
            answer = (
                (lambda report, who=customer: truthful_answers(world, who, report)) if is_answered else None
            )
            check = after.erase(person, answer)
            planted, left = traces(world, after, [customer], only_sure=False)
            if check.is_complete and left:
                total.false_complete.append(left[0])
            if is_answered:
                total.traces += planted
                total.left += left
            else:
                planted, left = traces(world, after, [customer], only_sure=True)
                total.sure += planted
                total.sure_left += left
            total.bystanders += bystanders(world, after, [customer])
            total.broken += broken(world, after)
    return total


def main(wording="first", first_seed="0", seeds="1"):
    total = Score()
    for seed in range(int(first_seed), int(first_seed) + int(seeds)):
        for language in ("en", "de"):
            score(generate(seed, language, wording=wording), total=total)
    for name in ("sure_left", "left", "bystanders", "broken"):
        for case in dict.fromkeys(getattr(total, name)):
            print(f"{name}: {case}")
    for measure, value in total.table().items():
        print(f"{measure}: {value}")


if __name__ == "__main__":
    main(*sys.argv[1:])
