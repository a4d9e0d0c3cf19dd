"""Notices where a generated watch key would be lost while the data is kept: in a container, or in memory."""

from pathlib import Path

from django.conf import settings
from django.db import connection

_FLEETING = ("overlay", "fuse.fuse-overlayfs", "aufs", "tmpfs")


def key_problem() -> str:
    """Empty if the watch key will last as long as the data."""
    if settings.CONSOLE_WATCH_KEY or settings.CONSOLE_SANDBOX:
        return ""
    has_own_server = connection.vendor == "postgresql"
    data_lasts = has_own_server or not _is_fleeting(settings.CONSOLE_DATA_DIR)
    if not data_lasts or not _is_fleeting(settings.WATCH_KEY_PATH):
        return ""
    return (
        f"The watch key's folder, {settings.WATCH_KEY_PATH.parent}, is in a container or in memory. "
        "The key would be lost while the data is kept, and erased people would no longer be watched for. "
        "Set CONSOLE_WATCH_KEY to a long random value, or mount a lasting volume at that folder. "
        "If it holds a key already, use that one."
    )


def _is_fleeting(path: Path) -> bool:
    file_systems = _file_systems()
    path = path.resolve()
    nearest = next((each for each in (path, *path.parents) if each in file_systems), None)
    return nearest is not None and file_systems[nearest] in _FLEETING


def _file_systems() -> dict[Path, str]:
    """The type of each, by where it is mounted. Only Linux says."""
    try:
        lines = settings.MOUNT_TABLE.read_text(errors="replace").splitlines()
    except OSError:
        return {}
    return {Path(place.replace("\\040", " ")): kind for _, place, kind, *_ in map(str.split, lines)}
