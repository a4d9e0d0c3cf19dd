"""What a memory, a store's details and a session's become."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .findings import Finding
from .places import Session, Store, Version


def metadata_field(key: str) -> str:
    """What a metadata value is called among the other fields of its store or session."""
    return f"{key} (metadata)" if key in ("name", "description", "title") else key


def fields(metadata: Mapping[str, str], **own: str) -> dict[str, str]:
    """A store's or a session's texts, by the `field` of the findings in them."""
    return own | {metadata_field(key): value for key, value in metadata.items()}


@dataclass(repr=False)
class MemoryResult:
    """`content` and `path` are None where the head's stay as they are."""

    store_id: str
    memory_id: str
    versions: Sequence[Version]
    head: Version | None
    whole: Finding | None = None
    delete: bool = False
    content: str | None = None
    path: str | None = None
    redact: list[str] = field(default_factory=list)
    # The versions that are theirs from beginning to end.
    theirs: list[str] = field(default_factory=list)
    findings: dict[str, list[Finding]] = field(default_factory=dict)
    path_findings: dict[str, list[Finding]] = field(default_factory=dict)

    def all_findings(self) -> list[tuple[str, Finding]]:
        """Each place once, with the id of the newest version that has it."""
        found = {}
        if self.whole:
            found[self.whole.key] = (self.versions[-1].id, self.whole)
        for by_version in (self.findings, self.path_findings):
            for version_id, version_findings in reversed(by_version.items()):
                for finding in version_findings:
                    found.setdefault(finding.key, (version_id, finding))
        return list(found.values())


@dataclass(repr=False)
class StoreResult:
    store: Store
    whole: Finding | None
    findings: list[Finding]
    name: str
    description: str
    metadata: dict[str, str]
    # Why it is kept although its details name them.
    shared_because: str = ""

    @property
    def delete(self) -> bool:
        return self.whole is not None and self.whole.erase

    @property
    def changed(self) -> bool:
        return any(finding.erase for finding in self.findings)


@dataclass(repr=False)
class SessionResult:
    session: Session
    findings: list[Finding]
    title: str
    metadata: dict[str, str]

    @property
    def changed(self) -> bool:
        return any(finding.erase for finding in self.findings)
