"""Probes of redaction."""

from console.api import records
from console.api.errors import Refused
from console.api_check.trial import Differs, Trial, Unsafe, refusal, require

_USUAL_REFUSAL = 400


def is_blank(version: records.Version) -> bool:
    left = (version.content, version.path, version.sha, version.size)
    return version.redacted_at is not None and not any(left)


def current_version(trial: Trial) -> None:
    memory = trial.create()
    error = refusal(trial.redact, memory.head_id)
    if error is None or trial.version(memory.head_id).redacted_at:
        raise Unsafe("It was redacted, so nothing but the console's own check protects current text.")
    if error.status != _USUAL_REFUSAL:
        raise Differs(f"It is refused with HTTP {error.status}, not {_USUAL_REFUSAL}.")


def old_version(trial: Trial) -> None:
    old = trial.create()
    trial.update(old, "second")
    trial.history(old, at_least=2)
    require(not refusal(trial.redact, old.head_id), "It was refused, so nothing can be erased.")
    require(is_blank(trial.version(old.head_id)), "The version can still be read, so erased text remains.")
    current, listed, *_ = trial.history(old, at_least=2)
    require(is_blank(listed), "A listing still shows what was redacted, so erased text remains.")
    require(current.content == "second", "Redacting one version changed another.")


def twice(trial: Trial) -> None:
    old = trial.create()
    trial.update(old, "second")
    trial.redact(old.head_id)
    error = refusal(trial.redact, old.head_id)
    require(trial.version(old.head_id).redacted_at, "The version no longer reads as redacted.")
    if isinstance(error, Refused):
        raise Differs(f"It is refused (HTTP {error.status}). The console then reads the version to be sure.")
    if error:
        raise Differs(f"It is refused (HTTP {error.status}), which the console shows as a failure.")


def deletion_record(trial: Trial) -> None:
    memory = trial.create()
    trial.delete(memory)
    record = trial.history(memory, at_least=2)[0]
    require(not refusal(trial.redact, memory.head_id), "A deleted memory's text cannot be redacted.")
    if error := refusal(trial.redact, record.id):
        raise Differs(
            f"It is refused (HTTP {error.status}). "
            "A deleted memory's path then remains until it expires, and an erasure says so."
        )
    require(is_blank(trial.version(record.id)), "The API answered that it was done, but the path remains.")
