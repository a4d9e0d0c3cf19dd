"""Texts as counts of lines: which are the session's, and which it moved from one memory to another."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from console.mirror.histories import Point
from console.models import Step, Text
from console.text.tokens import body, split_lines
from console.thread_pool import batches

_WORD = re.compile(r"[^\W_]+")


def count(text: str) -> Counter[str]:
    """Leaves out blank lines, rules and brackets, which say nothing and are nobody's."""
    return Counter(body(line) for line in split_lines(text) if _WORD.search(line))


def words(line: str) -> list[str]:
    return _WORD.findall(line.casefold())


def gist(line: str) -> int:
    """The same for a line that was given another bullet, indent or case when it was moved."""
    return hash(tuple(words(line)))


def read(text_ids: Iterable[int | None]) -> dict[int | None, str]:
    found: dict[int | None, str] = {}
    for batch in batches({text_id for text_id in text_ids if text_id}):
        found.update(Text.objects.filter(id__in=batch).values_list("id", "content"))
    return found


def are_related(one: Point, other: Point) -> bool:
    """Whether two versions have a line in common."""
    if one.sha and one.sha == other.sha:
        return True
    texts = read([one.text_id, other.text_id])
    return bool(count(texts.get(one.text_id, "")) & count(texts.get(other.text_id, "")))


@dataclass
class Authorship:
    """What is left of a session's changes to one file, line by line."""

    # Lines that it added and that are still there, and lines that it removed and that are still missing.
    added: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    # Lines whose change someone reversed and someone then made again, so that it is no longer the session's.
    taken_over: set[str] = field(default_factory=set)
    _now: Counter[str] = field(default_factory=Counter)
    _withdrawn: Counter[str] = field(default_factory=Counter)
    _returned: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, points: Sequence[Point], own: Collection[int], rollbacks: Collection[str]) -> "Authorship":
        """Follows the lines from just before the session's first write. Unreadable versions are passed."""
        found = cls()
        first = min(own)
        for batch in batches(range(max(0, first - 1), len(points)), 100):
            texts = read(points[place].text_id for place in batch)
            for place in batch:
                point = points[place]
                if point.text_id not in texts and point.operation != "deleted":
                    continue
                now = count(texts.get(point.text_id, ""))
                if place in own:
                    found._own_write(now - found._now, found._now - now)
                elif place > first:
                    found._other_write(now - found._now, found._now - now, point.id, rollbacks)
                found._now = now
        return found

    @property
    def nothing_left(self) -> bool:
        return not self.added and not self.removed

    def disagreements(self, text: str) -> set[str]:
        """The lines that this text has more or less often than the file would without the session."""
        wanted = self._now - self.added + self.removed
        found = count(text)
        return {*(wanted - found), *(found - wanted)}

    def _own_write(self, new: Counter[str], gone: Counter[str]) -> None:
        added = self.added + new
        removed = self.removed + gone
        self.added = added - removed
        self.removed = removed - added

    def _other_write(
        self, new: Counter[str], gone: Counter[str], version_id: str, rollbacks: Collection[str]
    ) -> None:
        written_again = new & self._withdrawn
        removed_again = gone & self._returned
        self._withdrawn = self._withdrawn - written_again + (gone & self.added)
        self._returned = self._returned - removed_again + (new & self.removed)
        self.added -= gone
        self.removed -= new
        if not written_again and not removed_again:
            return
        if version_id in rollbacks or _made_from_old_versions(version_id):
            self._own_write(written_again, removed_again)
        else:
            self.taken_over.update(written_again, removed_again)


def _made_from_old_versions(version_id: str) -> bool:
    """A rollback, restore or undo in this console brings lines back, and does not become their author."""
    sources = Step.objects.filter(result_version_id=version_id).values_list("source_ids", flat=True)
    return any(sources)
