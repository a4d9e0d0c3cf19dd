"""Judges each memory of a survey when it is first needed.

Only the last survey is reported. The earlier ones are made for their leads, and need few of the memories.
"""

from collections.abc import Iterator

from .dossier import Clue, Verdict
from .judge import Judge
from .pool import Pool
from .results import MemoryResult


class Memories:
    def __init__(self, judge: Judge, pool: Pool) -> None:
        self._judge = judge
        # The pool goes on growing.
        self._versions = {memory_id: pool.versions(memory_id) for memory_id in sorted(pool.memories)}
        self._results: dict[str, MemoryResult] = {}

    def __iter__(self) -> Iterator[MemoryResult]:
        return map(self._result, self._versions)

    def in_full(self) -> Iterator[MemoryResult]:
        """For the report. The others are rough."""
        return map(self._judge.memory, self._versions.values())

    def _result(self, memory_id: str) -> MemoryResult:
        if memory_id not in self._results:
            self._results[memory_id] = self._judge.memory(self._versions[memory_id], is_rough=True)
        return self._results[memory_id]

    def with_erasures(self) -> Iterator[MemoryResult]:
        """At least those in which something is erased, and those in a store that is surely theirs.

        That takes a yes, a sure match, or a sure claim on the store or on a memory that it can link to.
        """
        judge = self._judge
        dossier = judge.dossier
        has_a_yes = any(judge.answers.values())
        claims = [
            *dossier.stores.items(),
            *((each.store_id, each.claim) for each in dossier.memories.values()),
        ]
        stores = {store_id for store_id, claim in claims if claim.verdict == Verdict.SURE}
        for memory_id, versions in self._versions.items():
            is_likely = has_a_yes or versions[0].store_id in stores
            if is_likely or any(page.has_sure_match for page in judge.likely_pages(versions)):
                yield self._result(memory_id)

    def holding(self, lead: Clue) -> Iterator[MemoryResult]:
        """Those that have a lead in the content of any version."""
        tools = self._judge.profile.tools
        finder = tools.finder(lead.kind, lead.value)
        for memory_id, versions in self._versions.items():
            if any(finder.sightings(tools.source(each.content, each.path, None)) for each in versions):
                yield self._result(memory_id)
