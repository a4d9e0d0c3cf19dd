"""A single text such as a title, a path or a metadata value, and what an erasure leaves of it."""

import json
import re
from dataclasses import dataclass

from console.text.matching import REPLACEMENT
from console.text.structure import Span, rewrite
from console.text.structure.parts import Edit, apply, merged

from .answer_keys import MARKER
from .findings import Finding

# The API's limits, in characters.
_LIMITS = {"store name": 255, "description": 1024, "path": 1024, "title": 500}
_VALUE_LIMIT = 512
_SHORT_MARKER = "*"


@dataclass(repr=False)
class FieldText:
    """`label` is what it is read under, and `name` is the `field` of its findings."""

    label: str
    name: str
    text: str
    findings: list[Finding]

    @property
    def path(self) -> str:
        """Under which a memory with this text would be read the same way."""
        return "/value.json" if _is_json(self.text) else "/value.md"

    def cleaned(self) -> str:
        spans = merged((finding.start, finding.end) for finding in self.findings if finding.erase)
        if not spans:
            return self.text
        new = self._with(REPLACEMENT, spans)
        return new if self._fits(new) else self._with(_SHORT_MARKER, spans)

    def markers(self) -> list[Span]:
        """Where something has been replaced."""
        found = [marker.span() for marker in MARKER.finditer(self.text)]
        if not self._fits(self.text.replace(_SHORT_MARKER, REPLACEMENT)):
            found += [marker.span() for marker in re.finditer(re.escape(_SHORT_MARKER), self.text)]
        return found

    def _with(self, marker: str, spans: list[Span]) -> str:
        if _is_json(self.text):
            return rewrite(self.path, self.text, replace=spans, marker=marker)
        return apply(self.text, [Edit(*span, marker) for span in spans])

    def _fits(self, new: str) -> bool:
        return _size(new) <= max(_LIMITS.get(self.label, _VALUE_LIMIT), _size(self.text))


def _size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))


def _is_json(text: str) -> bool:
    if not text.startswith(("{", "[")):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
