import shutil
import socket
import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from console.models import Bucket, Workspace
from console.sandbox import Fault
from tests import postgres, processes
from tests.accounts.provider import identity_provider
from tests.support import PASSWORD, command, writes


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def problems(out):
    return [line.removeprefix("problem").strip() for line in out.splitlines() if line.startswith("problem")]


def test_on_a_new_machine_it_checks_the_key_and_creates_nothing(tmp_path, shared, store):
    (folder := tmp_path / "empty").mkdir()
    ran = processes.run(folder, "doctor", settings=shared)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "accepts the key. Stores: 1." in ran.stdout
    assert shared["CONSOLE_API_KEY"] not in ran.stdout + ran.stderr
    assert list(folder.iterdir()) == []
    if postgres.URL:
        with postgres.outsider(shared["DATABASE_URL"].rpartition("/")[2]) as look:
            assert look.execute("SELECT count(*) FROM pg_stat_user_tables").fetchone() == (0,)


def test_a_sound_console_passes_and_nothing_is_written(admin, sandbox):
    ran = command("doctor")
    assert (ran.code, {line.split()[0] for line in ran.out.splitlines()[1:]}) == (0, {"ok"})
    assert (writes(sandbox), Bucket.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (Fault(status=401), "CONSOLE_API_KEY"),
        (Fault(status=403), "Managed Agents"),
        (Fault(status=400), "CONSOLE_WORKSPACE_ID"),
        (Fault(status=429), "spend limit"),
        (Fault(status=402), "billing"),
        (Fault(html=True), "CONSOLE_API_URL"),
    ],
)
def test_a_refusal_is_named_with_its_fix(sandbox, settings, fault, fix):
    sandbox.faults.append(fault)
    ran = command("doctor")
    (problem,) = problems(ran.out)
    assert (ran.code, fix in problem) == (1, True)
    assert settings.CONSOLE_API_KEY not in ran.out + ran.err


def test_an_api_that_is_down_is_named(sandbox, settings, closed_port):
    settings.CONSOLE_API_URL = f"http://127.0.0.1:{closed_port}"
    assert f"127.0.0.1:{closed_port}: The API could not be reached" in command("doctor").out


def test_a_key_with_a_space_is_not_sent_or_shown(sandbox, settings):
    settings.CONSOLE_API_KEY = "made up"
    ran = command("doctor")
    assert "CONSOLE_API_KEY holds a space" in problems(ran.out)[0]
    assert ("made up" in ran.out, sandbox.calls) == (False, [])


def test_the_key_of_another_workspace_is_a_problem(sandbox):
    Workspace.objects.update(api_id="wrkspc_other")
    assert "belongs to another workspace" in problems(command("doctor").out)[0]


@postgres.only
def test_a_server_that_would_log_values_is_a_problem(tmp_path, shared):
    name = shared["DATABASE_URL"].rpartition("/")[2]
    with postgres.outsider() as admin:
        admin.execute(f"ALTER DATABASE {name} SET log_min_duration_statement = 5000")
    (problem,) = problems(processes.run(tmp_path, "doctor", settings=shared).stdout)
    assert "set log_min_duration_statement = -1." in problem


def test_sample_data_under_a_real_key_is_a_problem(sandbox):
    Workspace.objects.update(is_sandbox=True)
    assert "It holds sample data" in problems(command("doctor").out)[0]


def test_a_database_from_a_later_release_is_refused(sandbox):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("console", "9999_later")
    try:
        assert "A later release" in problems(command("doctor").out)[0]
        assert "A later release" in command("sync").err
    finally:
        recorder.record_unapplied("console", "9999_later")


@pytest.mark.parametrize("name", ["doctor", "serve"])
def test_a_database_that_is_down_is_named_without_its_password(tmp_path, closed_port, name):
    url = f"postgres://console:hush-4471@127.0.0.1:{closed_port}/console"
    ran = processes.run(tmp_path, name, settings={"DATABASE_URL": url})
    said = ran.stdout + ran.stderr
    assert (ran.returncode, "cannot be used" in said, str(closed_port) in said) == (1, True, True)
    assert "hush-4471" not in said
    assert "Traceback" not in said


@pytest.fixture(scope="module")
def used_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("used")
    assert processes.run(folder, "add_user", "ada", "--role", "admin", stdin=PASSWORD).returncode == 0
    return folder / "data"


@pytest.fixture
def database(used_folder, tmp_path):
    """The main SQLite file of a console whose folder is `tmp_path`."""
    shutil.copytree(used_folder, tmp_path / "data")
    return tmp_path / "data" / "sample.sqlite3"


def damage(file, table):
    with closing(sqlite3.connect(file)) as opened:
        (page,) = opened.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
        (size,) = opened.execute("PRAGMA page_size").fetchone()
    with open(file, "r+b") as raw:  # noqa: PTH123
        raw.seek((page - 1) * size)
        raw.write(b"\xff" * size)


@pytest.mark.parametrize(("suffix", "table"), [("", "console_text"), (".ledger", "console_auditevent")])
def test_a_damaged_page_is_a_problem(tmp_path, database, suffix, table):
    damage(f"{database}{suffix}", table)
    (problem,) = problems(processes.run(tmp_path, "doctor").stdout)
    assert f"{database}{suffix} is damaged" in problem


@pytest.mark.parametrize("table", ["console_workspace", "console_user"])
def test_a_command_names_a_damaged_database(tmp_path, database, table):
    damage(database, table)
    ran = processes.run(tmp_path, "add_user", "grace", "--role", "viewer", stdin=PASSWORD)
    assert (ran.returncode, "Traceback" in ran.stderr) == (1, False)
    assert "The database is damaged" in ran.stderr


def test_a_deleted_audit_log_is_a_problem(tmp_path, database):
    database.with_suffix(".sqlite3.ledger").unlink()
    (problem,) = problems(processes.run(tmp_path, "doctor").stdout)
    assert "audit log" in problem


def test_a_restored_backup_passes_and_is_left_as_it_is(tmp_path, database):
    searches = database.with_suffix(".sqlite3.searches")
    searches.unlink()
    ran = processes.run(tmp_path, "doctor")
    assert (ran.returncode, searches.exists()) == (0, False)
    assert "SQLite opens" in ran.stdout


def test_a_short_secret_key_is_a_problem(sandbox, settings):
    settings.SECRET_KEY = "x"
    assert "secret key" in problems(command("doctor").out)[0]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_identity_provider_is_tried(tmp_path, closed_port):
    with identity_provider() as provider:
        assert processes.run(tmp_path, "doctor", settings=provider.settings).returncode == 0
        provider.broken["/.well-known/openid-configuration"] = ({}, 200)
        assert "not answer as" in processes.run(tmp_path, "doctor", settings=provider.settings).stdout
    dead = provider.settings | {"CONSOLE_OIDC_ISSUER": f"http://127.0.0.1:{closed_port}"}
    (problem,) = problems(processes.run(tmp_path, "doctor", settings=dead).stdout)
    assert "could not be reached" in problem
