"""Looks for any number of subjects in a text, at a cost that hardly grows with their number."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from console.text.people import Clue

from .key import Key
from .subject import Details, Fingerprint, Subject, texts_of
from .windows import windows


class Index:
    """`subjects` are by any id. With `thorough`, it also knows the fingerprints that are not telling."""

    def __init__(self, key: Key, subjects: Mapping[str, Subject], *, thorough: bool = False) -> None:
        self._key = key
        self._subjects = subjects
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._by_digest: dict[bytes, list[tuple[str, Fingerprint]]] = defaultdict(list)
        for subject_id, subject in subjects.items():
            for fingerprint in subject.fingerprints:
                if thorough or fingerprint.is_telling:
                    self._lengths[fingerprint.track].add(fingerprint.length)
                    self._by_digest[bytes.fromhex(fingerprint.digest)].append((subject_id, fingerprint))

    def open(self, texts: Iterable[str]) -> dict[str, set[Clue]]:
        """By subject, the identifiers whose anchors are in the texts."""
        opened: dict[str, set[Clue]] = defaultdict(set)
        for window in windows(texts, self._lengths):
            for subject_id, fingerprint in self._by_digest.get(self._key.digest(window), ()):
                opened[subject_id].update(fingerprint.open(self._key, window))
        return opened

    def brought_back(self, new: Details, old: Details | None = None) -> list[str]:
        """The subjects of which a version, a store or a session holds something that it did not before."""
        found = self._to_erase(new, old)
        if not found or old is None:
            return list(found)
        before = self._to_erase(old)
        return [key for key, values in found.items() if not values <= before.get(key, set())]

    def _to_erase(self, details: Details, old: Details | None = None) -> dict[str, set[str]]:
        opened = self.open(texts_of(details))
        found = {key: self._subjects[key].to_erase(clues, details, old) for key, clues in opened.items()}
        return {key: values for key, values in found.items() if values}
