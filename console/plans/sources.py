"""The text and path that a step will write. A step names versions, so redaction reaches it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from console.models import Step, Version
from console.text.merge import merge

GONE = "The version that this would restore has been redacted or has expired."
# Among a step's sources, the empty text that came before a memory was created.
NOTHING = ""


@dataclass(frozen=True)
class Resolved:
    """None leaves the content or the path as it is."""

    content: str | None = None
    path: str | None = None
    problem: str = ""


# Makes a step's text and path from its first source, which is unredacted and has its text.
Transform = Callable[[Step, Version], Resolved]
_transforms: dict[str, Transform] = {}


def transform(name: str) -> Callable[[Transform], Transform]:
    """Registers a function that a step can name, so that the step holds no text derived from a version."""

    def register(function: Transform) -> Transform:
        _transforms[name] = function
        return function

    return register


def versions_of(steps: Iterable[Step]) -> list[Version]:
    ids = {
        version_id for step in steps for version_id in (*step.source_ids, step.path_source_id) if version_id
    }
    return list(Version.objects.filter(id__in=ids)) if ids else []


def resolve(step: Step, versions: Mapping[str, Version]) -> Resolved:
    if step.transform:
        source = versions.get(step.source_ids[0])
        if source is None or source.content is None:
            return Resolved(problem=GONE)
        return _transforms[step.transform](step, source)
    content = step.content
    path = step.path
    if step.path_source_id:
        source = versions.get(step.path_source_id)
        if not (path := source.path if source else None):
            return Resolved(problem=GONE)
    if step.source_ids:
        known = {NOTHING: ""} | {key: version.content for key, version in versions.items()}
        found = [known.get(key) for key in step.source_ids]
        texts = [text for text in found if text is not None]
        if len(texts) < len(found):
            return Resolved(problem=GONE)
        content = take_out(texts[0], zip(texts[1::2], texts[2::2], strict=True))
        if content is None:
            return Resolved(problem="Later changes overlap the ones to take out.")
    return Resolved(content, path)


def take_out(text: str, changes: Iterable[tuple[str, str]]) -> str | None:
    """Reverses each change (after, before) within the text. None if one does not merge cleanly."""
    for after, before in changes:
        merged = merge(after, before, text)
        if merged is None:
            return None
        text = merged
    return text
