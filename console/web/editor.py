"""What the text editor shows, and the exact text that it would save."""

from typing import Any

from console.api.limits import CONTENT_BYTES
from console.models.fields import to_bytes
from console.text.endings import from_editor, to_editor
from console.web.access import Request


def fields(request: Request, original: str, path: str) -> dict[str, Any]:
    """The `editor` of `memories/editor.html`, and under `exact` the text as it would be saved."""
    typed = request.POST.get("content")
    exact = original if typed is None else from_editor(original, typed)
    return {
        "exact": exact,
        "content": to_editor(exact),
        "path": request.POST.get("path", path),
        "limit": CONTENT_BYTES,
        # The bytes that a text area hides, such as the CR of each CRLF.
        "hidden_bytes": len(to_bytes(exact)) - len(to_bytes(to_editor(exact))),
        "unsaved": typed is not None,
    }
