from console.management.release import VERSION
from tests import processes


def test_the_version_needs_no_valid_settings(tmp_path):
    ran = processes.run(tmp_path, "--version", settings={"CONSOLE_READ_ONLY": "perhaps"})
    assert (ran.returncode, ran.stdout) == (0, f"Memory Console {VERSION}\n")


def test_help_lists_the_consoles_own_commands_and_creates_nothing(tmp_path):
    words = processes.run(tmp_path, "--help").stdout.split()
    assert ("doctor" in words, "flush" in words, list(tmp_path.iterdir())) == (True, False, [])


def test_an_unknown_command_is_bad_usage(tmp_path):
    ran = processes.run(tmp_path, "srve")
    assert (ran.returncode, ran.stderr.splitlines()[0]) == (2, "There is no command 'srve'.")
