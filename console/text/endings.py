"""Carries text through a <textarea>, which rewrites line endings and NUL, without changing a byte."""

from collections.abc import Iterator, Sequence

from console.text.align import Change, align
from console.text.tokens import body, ending, split_lines, split_words

_REPLACEMENT = "\ufffd"


def to_editor(original: str) -> str:
    """The text as a browser holds it. The template adds the newline that <textarea> swallows."""
    return _with_lf(original).replace("\0", _REPLACEMENT)


def from_editor(original: str, submitted: str) -> str:
    """The text to save: the person's changes, and the original's bytes everywhere else."""
    if to_editor(submitted) == to_editor(original):
        return original
    typed = _with_lf(submitted)
    if _REPLACEMENT not in original and typed.count(_REPLACEMENT) <= original.count("\0"):
        typed = typed.replace(_REPLACEMENT, "\0")
    if to_editor(original) == original:
        return typed
    return _join(_restored_lines(split_lines(original), split_lines(typed)))


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _restored_lines(old: list[str], typed: list[str]) -> Iterator[str]:
    old_shown = [to_editor(line) for line in old]
    new_shown = [to_editor(line) for line in typed]
    changes = align(old_shown, new_shown)
    removed = {old_shown[at]: old[at] for c in changes for at in range(c.old_start, c.old_end)}
    done = 0
    for change in changes:
        yield from old[done : change.old_start]
        before = old[change.old_start : change.old_end]
        after = typed[change.new_start : change.new_end]
        edited = _edited_lines(before, after, _ending_near(old, change))
        for shown, line in zip(new_shown[change.new_start : change.new_end], edited, strict=True):
            # A line that was only moved keeps its bytes. Blank lines are too alike to tell.
            if shown.strip() and shown in removed:
                yield removed[shown]
            else:
                yield line
        done = change.old_end
    yield from old[done:]


def _ending_near(old: Sequence[str], change: Change) -> str:
    last = max(change.old_end - 1, 0)
    return ending(old[last]) or ending(old[max(last - 1, 0)]) or "\n"


def _edited_lines(old: Sequence[str], typed: Sequence[str], nearby: str) -> Iterator[str]:
    """Matches words, so that an edited line keeps its NULs and a new break takes its line's ending."""
    old_words: list[str] = []
    endings: list[str] = []
    for line in old:
        words = split_words(line)
        old_words += words
        endings += [ending(line) or nearby] * len(words)
    endings.append(nearby)
    new_words = split_words("".join(typed))
    restored: list[str] = []
    done = 0
    for change in align([to_editor(word) for word in old_words], [to_editor(word) for word in new_words]):
        restored += old_words[done : change.old_start]
        added = new_words[change.new_start : change.new_end]
        restored += [word.replace("\n", endings[change.old_start]) for word in added]
        done = change.old_end
    return _lines_of(restored + old_words[done:])


def _lines_of(words: Sequence[str]) -> Iterator[str]:
    start = 0
    for end, word in enumerate(words, 1):
        if not body(word) or end == len(words):
            yield "".join(words[start:end])
            start = end


def _join(lines: Iterator[str]) -> str:
    joined = [""]
    for line in lines:
        # A CR and the LF of a blank line after it would read as one ending, and lose the line.
        if line == "\n" and joined[-1].endswith("\r"):
            line = "\r\n"
        joined.append(line)
    return "".join(joined)
