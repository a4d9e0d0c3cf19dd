"""cmark-gfm in safe mode, with its memory given back.

The binding's own functions free neither the parse tree nor the HTML, which would cost a server
ten times the size of every text that it ever previews.
"""

import ctypes
import threading
from typing import Any

from cmarkgfm import _cmark, cmark  # type: ignore[import-untyped]

_OPTIONS = cmark.Options.CMARK_OPT_HARDBREAKS
_LIBRARY = ctypes.CDLL(_cmark.__file__)
# cmark-gfm keeps its extensions' special characters in a global table that each parse rewrites.
_LOCK = threading.Lock()

cmark.core_extensions_ensure_registered()
_EXTENSIONS = [cmark.find_syntax_extension(name) for name in ("table", "strikethrough", "tasklist")]


def to_html(text: str) -> str:
    with _LOCK:
        parser = cmark.parser_new(options=_OPTIONS)
        try:
            for extension in _EXTENSIONS:
                cmark.parser_attach_syntax_extension(parser, extension)
            cmark.parser_feed(parser, text)
            root = cmark.parser_finish(parser)
            rendered = _cmark.lib.cmark_render_html(
                root, _OPTIONS, cmark.parser_get_syntax_extensions(parser)
            )
            html: bytes = _cmark.ffi.string(rendered)
            _release("cmark_node_free", root)
            _release("free", rendered)
        finally:
            cmark.parser_free(parser)
    return html.decode()


def _release(function: str, pointer: Any) -> None:
    # A Windows build exports neither function.
    if release := getattr(_LIBRARY, function, None):
        release(ctypes.c_void_p(int(_cmark.ffi.cast("uintptr_t", pointer))))
