"""Reads each text once for a person, and keeps the page."""

from collections.abc import Hashable, Iterable

from .page import Page
from .places import Version
from .profile import Profile
from .reading import read_page

# A text, its path, and its label if it is a single value.
_Key = tuple[str, str, str | None]


class PageCache:
    """Keeps one request's pages from survey to survey, for as long as they would read the same."""

    def __init__(self) -> None:
        self._pages: dict[Hashable, dict[_Key, Page]] = {}

    def of(self, profile: Profile) -> dict[_Key, Page]:
        dossier = profile.dossier
        key = (*dossier.clues, dossier.has_namesake, dossier.shares_initial, *profile.answers.items())
        return self._pages.setdefault(key, {})

    def clear(self) -> None:
        self._pages = {}


class Pages:
    def __init__(self, profile: Profile, cache: PageCache) -> None:
        self.profile = profile
        self._pages = cache.of(profile)

    def page(self, text: str, path: str = "", label: str | None = None) -> Page:
        key = (text, path, label)
        page = self._pages.get(key)
        if page is None:
            page = self._pages[key] = read_page(self.profile, self.profile.tools.source(*key))
        return page

    def forget_pages(self) -> None:
        self._pages.clear()

    def content_page(self, version: Version) -> Page:
        return self.page(version.content, version.path)

    def path_page(self, version: Version) -> Page:
        return self.page(version.path, label="path")

    def likely_pages(self, versions: Iterable[Version]) -> list[Page]:
        """The contents and paths that may hold a match or a relative. Most that a search brings in do not."""
        keys: list[_Key] = []
        for version in versions:
            keys += [(version.content, version.path, None), (version.path, "", "path")]
        return self._likely(keys)

    def likely_values(self, texts: Iterable[tuple[str, str]]) -> list[Page]:
        """The same for a store's or a session's texts, each after its label."""
        return self._likely((text, "", label) for label, text in texts)

    def _likely(self, keys: Iterable[_Key]) -> list[Page]:
        source = self.profile.tools.source
        return [
            self._pages.get(key) or self.page(*key)
            for key in keys
            if key in self._pages or source(*key).holds_any(self.profile.traces)
        ]
