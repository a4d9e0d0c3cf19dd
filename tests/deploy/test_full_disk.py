import errno
import resource
import subprocess

import pytest
from django.core.exceptions import ImproperlyConfigured

from console import environment
from tests import processes


def test_a_command_that_runs_out_of_space_says_so_and_a_later_one_finishes(
    sandbox, workspace, store, tmp_path
):
    settings = processes.connected(sandbox)
    assert processes.run(tmp_path, "sync", settings=settings).returncode == 0
    for number in range(40):
        workspace.create_memory(store, f"/{number}.md", f"{number} " + "word " * 20_000)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 * 2**20, 3 * 2**20))

    process = processes.start(
        tmp_path, "sync", settings=settings, stderr=subprocess.PIPE, preexec_fn=limit_files
    )
    _, said = process.communicate()
    assert (process.returncode, "Traceback" in said) == (1, False)
    assert "It may be full" in said
    assert processes.run(tmp_path, "sync", settings=settings).returncode == 0


def test_a_secret_key_that_cannot_be_written_is_named_and_leaves_nothing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_text", full)
    with pytest.raises(ImproperlyConfigured, match="No space left"):
        environment.secret_key(tmp_path)
    assert list(tmp_path.iterdir()) == []
