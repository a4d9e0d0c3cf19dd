"""Recognises a line that was put in other words, by the telling words that both have."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from console.undo import lines

# "approve" and "approval" begin alike.
_STEM_LETTERS = 5
_SHORTEST_TELLING_WORD = 4
_FEWEST_SHARED = 2
# A word in more lines than this tells nothing, and following it would take quadratic time.
_COMMON_FROM = 20


def pairs(these: Sequence[str], those: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The place of each of these lines that is like one of those, and the place of the likest."""
    if not these or not those:
        return
    others = [_stems(line) for line in those]
    places = defaultdict(list)
    for place, stems in enumerate(others):
        for stem in stems:
            places[stem].append(place)
    for own_place, line in enumerate(these):
        stems = _stems(line)
        telling = [stem for stem in sorted(stems) if len(places[stem]) < _COMMON_FROM]
        shared = Counter(place for stem in telling for place in places[stem])
        for place, _ in shared.most_common(1):
            if _are_alike(stems, others[place]):
                yield own_place, place


def _stems(line: str) -> set[str]:
    words = lines.words(line)
    long_words = {word[:_STEM_LETTERS] for word in words if len(word) >= _SHORTEST_TELLING_WORD}
    return long_words | {word for word in words if word.isdigit()}


def _are_alike(one: set[str], other: set[str]) -> bool:
    """Whether half of the shorter line is in the other."""
    shared = len(one & other)
    return shared >= _FEWEST_SHARED and 2 * shared >= min(len(one), len(other))
