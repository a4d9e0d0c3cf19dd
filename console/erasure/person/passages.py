"""A match with the text around it, for a page."""

from dataclasses import asdict, dataclass

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from console.text.markup import Mark, inline_html
from console.text.people import Finding

_BEFORE = 150
_LONGEST = 600


@dataclass(frozen=True)
class Window:
    """Positions in one text: the passage runs from `first` to `last`, and the match from `start` to `end`."""

    first: int
    last: int
    start: int
    end: int
    in_path: bool = False

    @classmethod
    def around(cls, finding: Finding, text: str) -> "Window":
        in_path = finding.field == "path"
        if finding.kind == "memory":
            return cls(0, len(text), 0, 0)
        start = finding.start
        end = finding.end
        if finding.part:
            start, end = finding.hits[0].span if finding.hits else (start, min(end, start + _LONGEST))
        if finding.cells:
            return cls(*finding.context, start, end)
        return cls(max(finding.context[0], start - _BEFORE), finding.context[1], start, end, in_path)

    def html(self, text: str) -> SafeString:
        last = min(self.last, max(self.first + _LONGEST, self.end))
        passage = text[self.first : last].rstrip()
        marks = []
        if self.first <= self.start < self.end:
            marks.append(Mark(self.start - self.first, min(self.end - self.first, len(passage))))
        ellipsis = "…" if last < min(self.last, len(text)) else ""
        return mark_safe(inline_html(passage, marks) + ellipsis)

    def url(self, case_id: str, version_id: str) -> str:
        """An old version's passage loads from here, once the API has said that it is not redacted."""
        return reverse("erasure_passage", args=[case_id, version_id], query=asdict(self))
