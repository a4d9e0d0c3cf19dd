import json
import re
import socket
import stat
import subprocess

import anthropic
import pytest

from console.models import Role, User
from tests import processes
from tests.support import PASSWORD, command


@pytest.mark.parametrize(
    "args", [["sync"], ["search"], ["erase", "--reference", "R-1"], ["worker", "--once"]]
)
def test_without_a_key_a_command_refuses_sample_data(sandbox, settings, args):
    settings.CONSOLE_SANDBOX = True
    ran = command(*args, stdin="Maria Keller")
    assert (ran.code, "--sandbox" in ran.err) == (2, True)


def test_with_a_key_sandbox_never_means_the_real_workspace(sandbox):
    assert command("erase", "--reference", "R-1", "--apply", "--sandbox", stdin="Maria Keller").code == 2
    assert sandbox.calls == []


def test_the_sample_person_is_erased_and_the_receipt_says_sample_data(tmp_path):
    arguments = [
        "erase",
        "--sandbox",
        "--reference",
        "R-1",
        "--apply",
        "--json",
        "--delete-archived",
        "--delete-named",
    ]
    ran = processes.run(tmp_path, *arguments, stdin="Maria Keller\n+1 202 555 0143")
    assert json.loads(ran.stdout).items() >= {"status": "complete", "notice": "SAMPLE DATA"}.items()
    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700


def test_a_database_outside_the_data_folder_is_closed_to_other_users(sandbox, store, tmp_path):
    folder = tmp_path / "open"
    folder.mkdir()
    (folder / "db").touch()
    (folder / "db").chmod(0o664)
    settings = processes.connected(sandbox) | {"DATABASE_URL": f"sqlite:///{folder}/db"}

    assert processes.run(tmp_path, "sync", settings=settings).returncode == 0

    modes = [stat.S_IMODE((folder / name).stat().st_mode) for name in ("db", "db.ledger", "db.searches")]
    assert modes == [0o660, 0o600, 0o600]


def test_with_a_key_serve_says_what_it_would_copy_and_waits(sandbox, store, tmp_path):
    with processes.serving(tmp_path, processes.connected(sandbox)) as serve:
        said = "".join(serve.stdout.readline() for _ in range(3))
    assert f"127.0.0.1:{sandbox.port} has 1 store" in said
    assert str(tmp_path / "data") in said
    assert {call.path for call in sandbox.calls} == {"/v1/memory_stores"}


def test_a_port_in_use_is_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = processes.run(tmp_path, "serve", "--port", taken.getsockname()[1])
    assert (ran.returncode, "Cannot listen" in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)


def test_the_sandbox_runs_alone_for_any_sdk(tmp_path):
    with processes.start(tmp_path, "sandbox", "--port", 0, "--empty", stdout=subprocess.PIPE) as process:
        try:
            url = re.search(r"http\S+", process.stdout.readline())[0]
            stores = list(anthropic.Anthropic(base_url=url, api_key="made-up").beta.memory_stores.list())
        finally:
            process.terminate()
    assert (stores, process.returncode) == ([], 0)


def test_add_user_takes_the_password_from_stdin(sandbox):
    assert command("add_user", "ada", "--role", "editor", stdin=f"{PASSWORD}\r\n").code == 0
    user = User.objects.get()
    assert (user.role, user.check_password(PASSWORD)) == (Role.EDITOR, True)
    assert command("add_user", "ADA", "--role", "admin", stdin=PASSWORD).code == 2
    assert "too short" in command("add_user", "bo", "--role", "viewer", stdin="x").err
