"""Divides what a section or a paragraph holds into runs that can only be taken whole."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.regions import fences

from .source import Source


class Chunk(NamedTuple):
    """A line, an item or a paragraph, or all the parts of a table or of fenced code."""

    parts: list[Part]
    end: int
    is_code: bool = False

    @property
    def first(self) -> Part:
        return self.parts[0]

    @property
    def span(self) -> Span:
        return self.first.start, self.end


def chunks_in(source: Source, holder: Part) -> list[Chunk]:
    return source.remember(("chunks", holder), lambda: _divided(source, holder))


def chunks_after(source: Source, part: Part) -> Iterator[Chunk]:
    chunks = chunks_in(source, part.parent) if part.parent else []
    return (chunks[index] for index in range(bisect_right(chunks, part.start, key=_start), len(chunks)))


def chunks_before(source: Source, part: Part) -> Iterator[Chunk]:
    """From the nearest."""
    chunks = chunks_in(source, part.parent) if part.parent else []
    return (chunks[index] for index in reversed(range(bisect_left(chunks, part.start, key=_start))))


def is_row(part: Part) -> bool:
    """Also in a table of labels and values, whose rows count as lines."""
    return part.kind in (PartKind.ROW, PartKind.LINE) and part.head[0] == part.head[1] and bool(part.fields)


def fence_end(source: Source, part: Part) -> int | None:
    """Where the fenced code around a part ends, if it is in any."""
    spans = source.remember("fences", lambda: [whole for _, _, whole in fences(source.text, 0)])
    index = bisect_right(spans, part.start, key=lambda span: span[0])
    return spans[index - 1][1] if index and part.start < spans[index - 1][1] else None


def _start(chunk: Chunk) -> int:
    return chunk.first.start


def _divided(source: Source, holder: Part) -> list[Chunk]:
    chunks: list[Chunk] = []
    for part in holder.children:
        end = fence_end(source, part)
        chunk = Chunk([part], end or part.end, is_code=bool(end))
        if chunks and _are_one(chunks[-1], chunk):
            chunks[-1].parts.append(part)
            chunks[-1] = chunks[-1]._replace(end=chunk.end)
        else:
            chunks.append(chunk)
    return chunks


def _are_one(earlier: Chunk, later: Chunk) -> bool:
    if later.is_code:
        return earlier.end == later.end
    return is_row(earlier.first) and is_row(later.first) and earlier.end == later.first.start
