"""The console's settings, in a throwaway data folder, whatever the shell or `.env` says."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_folder = tempfile.mkdtemp(prefix="console-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
_keys = tempfile.mkdtemp(prefix="console-test-keys-")
atexit.register(shutil.rmtree, _keys, ignore_errors=True)

for _name in [name for name in os.environ if name.startswith(("CONSOLE_", "DATABASE_URL", "ANTHROPIC_"))]:
    del os.environ[_name]
os.environ.update(
    CONSOLE_DATA_DIR=_folder,
    CONSOLE_API_KEY="test-key-4f9a1c77",
    CONSOLE_API_URL="http://127.0.0.1:1",
    CONSOLE_READS_PER_MINUTE="6000000",
    CONSOLE_WRITES_PER_MINUTE="6000000",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
)

_here = os.getcwd()  # noqa: PTH109
os.chdir(_folder)
from console.api.transport import RetryPolicy  # noqa: E402
from console.settings import *  # noqa: E402, F403

os.chdir(_here)

for _database in DATABASES.values():  # noqa: F405
    if _database["ENGINE"].endswith("sqlite3"):
        _database["TEST"] = {"NAME": f"{_database['NAME']}.test"}

INSTALLED_APPS.append("tests.flushing.Flushing")  # noqa: F405
WATCH_KEY_PATH = Path(_keys) / "watch-key"
MOUNT_TABLE = Path(_keys) / "mounts"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PAGE_RETRIES = RetryPolicy(attempts=3, first_backoff=0.001, longest_wait=1, timeout=10)
WORKER_RETRIES = RetryPolicy(attempts=3, first_backoff=0.001, longest_wait=2, timeout=10)
LISTING_WAIT_SECONDS = 2.0
# Most tests lay a fault for good. The `patient` fixture makes work wait, as it does for users.
OUTAGE_WAIT_SECONDS = 0.0
OUTAGE_PAUSE_SECONDS = (0.02, 0.1)
# On a busy machine, a test's faults could otherwise last long enough to count as an outage.
OUTAGE_AFTER_SECONDS = 3600.0
