"""What every command shares."""

import io
import signal
import subprocess

import pytest
from django.core.management import CommandError, call_command

from console.management import base
from console.mirror.sync import Outcome
from tests import processes


def give_stdin(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_input_at_the_limit_is_read_whole(monkeypatch):
    give_stdin(monkeypatch, b"a" * 2**21)
    assert len(base.ConsoleCommand().read_stdin()) == 2**21


def test_input_past_the_limit_is_refused_and_not_cut(monkeypatch):
    give_stdin(monkeypatch, b"\n" * 2**21 + b"Fritz Lang")
    with pytest.raises(CommandError, match="larger than 2 MiB") as refusal:
        base.ConsoleCommand().read_stdin()
    assert refusal.value.returncode == 2


def test_sigterm_lets_a_command_clean_up(capsys):
    cleaned = []

    class Command(base.ConsoleCommand):
        requires_system_checks = []

        def handle(self, **options):
            try:
                signal.raise_signal(signal.SIGTERM)
            finally:
                cleaned.append(True)

    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        with pytest.raises(SystemExit) as ending:
            Command().run_from_argv(["manage.py", "example"])
        assert signal.getsignal(signal.SIGTERM) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGTERM, before)
    assert (cleaned, ending.value.code) == ([True], 1)
    assert "was stopped" in capsys.readouterr().err


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    with processes.start(tmp_path, "doctor", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert "BrokenPipe" not in process.stderr.read()
    assert process.returncode == 1


def test_what_could_not_be_read_is_named():
    class Command(base.ApiCommand):
        requires_system_checks = []

        def handle(self, **options):
            self.report_unread(Outcome(failed={"memstore_1": "Overloaded."}, list_error="No answer."))

    said = io.StringIO()
    call_command(Command(), stderr=said)
    assert said.getvalue().splitlines() == [
        "Incomplete: the stores could not be listed. No answer.",
        "Incomplete: memstore_1 could not be read. Overloaded.",
    ]


def test_output_is_utf8_whatever_the_locale(tmp_path, sandbox, other):
    other.put("/王小明.md", "refund")
    settings = processes.connected(sandbox) | {"PYTHONIOENCODING": "cp1252"}
    ran = processes.run(tmp_path, "search", "--show", settings=settings, stdin="refund")
    assert (ran.returncode, "/王小明.md" in ran.stdout) == (0, True)
