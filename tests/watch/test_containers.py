"""The console does not start where it would lose the watch key and keep the data."""

import pytest
from django.db import connection

from tests.support import command


@pytest.fixture
def mount(sandbox, settings, tmp_path):
    settings.MOUNT_TABLE = tmp_path / "mounts"

    def write(root, *volumes):
        lines = [f"none / {root} rw 0 0", *(f"/dev/sda1 {each.resolve()} ext4 rw 0 0" for each in volumes)]
        settings.MOUNT_TABLE.write_text("\n".join(lines))

    return write


@pytest.mark.parametrize("words", ["serve --port 0", "worker --once", "erase --reference R-1 --apply"])
def test_a_container_with_a_data_volume_needs_the_key(mount, settings, words):
    mount("overlay", settings.CONSOLE_DATA_DIR)
    ran = command(*words.split(), stdin="Ann Leroux")
    assert ran.code == 2
    assert "Set CONSOLE_WATCH_KEY" in ran.err


def test_it_starts_wherever_the_key_lasts_as_long_as_the_data(mount, settings):
    mount("ext4")
    assert command("worker", "--once").code == 0

    mount("overlay", settings.CONSOLE_DATA_DIR, settings.WATCH_KEY_PATH.parent)
    assert command("worker", "--once").code == 0

    mount("overlay")
    assert command("worker", "--once").code == (0 if connection.vendor == "sqlite" else 2)

    mount("overlay", settings.CONSOLE_DATA_DIR)
    settings.CONSOLE_WATCH_KEY = "made-up-watch-key"
    assert command("worker", "--once").code == 0
