"""Shows what a rule would find, before it is saved."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from console import audit_log
from console.findings import custom, scopes
from console.models import Memory, Rule, Store
from console.models.findings import CUSTOM
from console.text.detectors import detect, mask
from console.thread_pool import batches

_MOST_MEMORIES = 500
_MOST_CHARACTERS = 3_000_000
_MOST_EXAMPLES = 10
_MOST_SHOWN = 20


@dataclass(frozen=True)
class Example:
    memory: Memory
    hits: list[str]


@dataclass
class Trial:
    in_sample: list[str]
    stores: int
    # How many memories in the scope were searched, and how many of those have a hit.
    searched: int = 0
    with_hits: int = 0
    is_whole: bool = True
    examples: list[Example] = field(default_factory=list)


def run(rule: Rule, sample: str, *, by: str) -> Trial:
    """Tries the rule on the sample, and on the memories in its scope that were written last."""
    stores = Store.objects.only("name", "metadata")
    store_ids = {store.id for store in stores.iterator() if scopes.covers_store(rule, store)}
    trial = Trial(_hits(rule, sample), len(store_ids))
    characters = 0
    for memory in _in_scope(rule, store_ids):
        if trial.searched >= _MOST_MEMORIES or characters >= _MOST_CHARACTERS:
            trial.is_whole = False
            break
        content = (memory.head and memory.head.content) or ""
        characters += len(content)
        trial.searched += 1
        hits = _hits(rule, memory.path or "") + _hits(rule, content)
        trial.with_hits += bool(hits)
        if hits and len(trial.examples) < _MOST_EXAMPLES:
            trial.examples.append(Example(memory, hits))
    shown = [(example.memory.store_id, example.memory.id) for example in trial.examples]
    audit_log.record_shown(by, shown, where="rule trial")
    return trial


def _in_scope(rule: Rule, store_ids: set[str]) -> Iterator[Memory]:
    rows = (
        Memory.objects.filter(deleted_at=None).order_by("-updated_at").values_list("id", "store_id", "path")
    )
    ids = (key for key, store_id, path in rows if store_id in store_ids and scopes.covers_path(rule, path))
    for batch in batches(ids, 50):
        yield from Memory.objects.filter(id__in=batch).select_related("head__text").order_by("-updated_at")


def _hits(rule: Rule, text: str) -> list[str]:
    """The distinct hits as they may be shown: a detector's are masked, as on the list of findings."""
    if rule.kind == CUSTOM:
        shown = [text[hit.start : hit.end] for hit in custom.hits(rule, text)]
    else:
        shown = [mask(hit.kind, text[hit.start : hit.end]) for hit in detect(text) if hit.kind == rule.kind]
    return list(dict.fromkeys(shown))[:_MOST_SHOWN]
