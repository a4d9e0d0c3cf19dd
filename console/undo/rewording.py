"""Recognises a line that was put in other words, by the telling words that both have."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from console.undo import lines

# "approve" and "approval" begin alike.
_STEM_LETTERS = 5
_SHORTEST_TELLING_WORD = 4
_FEWEST_SHARED = 2
# A word in more lines than this tells nothing, and following it would take quadratic time.
_COMMON_FROM = 20


def pairs(these: Mapping[int, str], those: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """The key of each of these lines that is like one of those, and the key of the most similar."""
    if not these or not those:
        return
    others = {key: _stems(line) for key, line in those.items()}
    keys_by_stem = defaultdict(list)
    for key, stems in others.items():
        for stem in stems:
            keys_by_stem[stem].append(key)
    for own_key, line in these.items():
        stems = _stems(line)
        telling = [stem for stem in sorted(stems) if len(keys_by_stem[stem]) < _COMMON_FROM]
        shared = Counter(key for stem in telling for key in keys_by_stem[stem])
        for key, _ in shared.most_common(1):
            if _are_alike(stems, others[key]):
                yield own_key, key


def _stems(line: str) -> set[str]:
    words = lines.words(line)
    long_words = {word[:_STEM_LETTERS] for word in words if len(word) >= _SHORTEST_TELLING_WORD}
    return long_words | {word for word in words if word.isdigit()}


def _are_alike(one: set[str], other: set[str]) -> bool:
    """Whether half of the shorter line is in the other."""
    shared = len(one & other)
    return shared >= _FEWEST_SHARED and 2 * shared >= min(len(one), len(other))
