"""Probes of creating, changing and deleting a memory."""

import hashlib

from console.api.errors import Changed, NotFound, PathTaken
from console.api.limits import CONTENT_BYTES
from console.api_check.trial import Differs, Trial, Unsafe, refusal, require

# What a server might tidy: a byte order mark, line endings, a combining accent, and space at the end.
_AWKWARD = "\ufeffone\r\ntwo\re\u0301 \U0001f600\t\n\n "


def exact_bytes(trial: Trial) -> None:
    padding = "x" * (CONTENT_BYTES - len(_AWKWARD.encode()))
    for content in (padding + _AWKWARD, _AWKWARD, ""):
        memory = trial.read(trial.create(content))
        data = content.encode()
        require(memory.content == content, "Text came back altered.")
        require(memory.sha == hashlib.sha256(data).hexdigest(), "The hash is not that of the text.")
        require(memory.size == len(data), "The size is not that of the text.")


def new_versions(trial: Trial) -> None:
    created = trial.create()
    edited = trial.update(created, "second")
    path = trial.new_path()
    renamed = trial.update(edited, path=path)
    require((renamed.path, renamed.content) == (path, "second"), "An edit or a rename was not kept.")
    history = [(version.id, version.operation) for version in trial.history(created, at_least=3)]
    expected = [(renamed.head_id, "modified"), (edited.head_id, "modified"), (created.head_id, "created")]
    require(history == expected, "The history is not the writes that were made, newest first.")
    if trial.update(renamed, "second").head_id != renamed.head_id:
        raise Differs("A change of nothing wrote a version. Histories may be a little longer.")


def memory_times(trial: Trial) -> None:
    memory = trial.update(trial.create(), "second")
    gap = abs(trial.version(memory.head_id).created_at - memory.updated_at)
    if gap:
        milliseconds = gap.total_seconds() * 1000
        raise Differs(f"They are {milliseconds:g} ms apart. The console goes by the version's id.")


def stale_update(trial: Trial) -> None:
    stale = trial.create()
    trial.update(stale, "second")
    error = refusal(trial.update, stale, "third")
    kept = trial.read(stale).content == "second"
    require(error and kept, "It went through, so the console could overwrite an agent's newer text.")
    if not isinstance(error, Changed):
        raise Differs("The refusal does not name the cause, so a conflict is shown as a plain failure.")
    if refusal(trial.update, stale, "second"):
        raise Differs("It is refused even if the memory already holds that text. That shows as a conflict.")


def stale_delete(trial: Trial) -> None:
    stale = trial.create()
    trial.update(stale, "second")
    error = refusal(trial.delete, stale)
    kept = not refusal(trial.read, stale)
    require(error and kept, "It went through, so the console could delete an agent's newer text.")
    if not isinstance(error, Changed):
        raise Differs("The refusal does not name the cause, so a conflict is shown as a plain failure.")


def taken_paths(trial: Trial) -> None:
    owner = trial.create()
    folder = owner.path.rpartition("/")[0]
    errors = [
        refusal(trial.api.create_memory, trial.store.id, path=path, content="rival")
        for path in (owner.path, f"{owner.path}/below", folder)
    ]
    errors.append(refusal(trial.update, trial.create("rival"), path=owner.path))
    require(all(errors), "It was accepted, so a new or renamed memory could replace another.")
    require(trial.read(owner).head_id == owner.head_id, "The memory that had the path was changed.")
    if not all(isinstance(error, PathTaken) and error.memory_id for error in errors):
        raise Differs("The refusal does not name the other memory, so messages about it say less.")


def deletion(trial: Trial) -> None:
    memory = trial.create()
    trial.delete(memory)
    if not isinstance(refusal(trial.read, memory), NotFound):
        raise Unsafe("The API did not answer that the memory is gone.")
    record, first, *_ = trial.history(memory, at_least=2)
    require(record.operation == "deleted", "The newest version does not record the deletion.")
    require(first.content == memory.content, "The text is not kept, so a deletion could not be undone.")
    require(not record.content, "The record of the deletion holds text, which an erasure could miss.")
