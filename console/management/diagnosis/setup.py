"""Checks of the settings, the data folder and single sign-on."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.core import checks
from django.utils.module_loading import import_string

from console.management.diagnosis.results import Result, note, ok, problem
from console.watch import services as watch

_KEY_LENGTH = 32
_KEY_VARIETY = 5


def configuration() -> Iterator[Result]:
    found = []
    for message in checks.run_checks(tags=["console"]):
        report = problem if message.is_serious() else note
        found.append(report(f"{message.msg} {message.hint or ''}".strip()))
    if len(settings.SECRET_KEY) < _KEY_LENGTH or len(set(settings.SECRET_KEY)) < _KEY_VARIETY:
        found.append(
            problem(
                f"The secret key can be guessed. Set CONSOLE_SECRET_KEY to {_KEY_LENGTH} or more random "
                "characters. Logins then end, and dismissed findings return."
            )
        )
    if cause := watch.key_problem():
        found.append(problem(cause))
    yield from found or [ok("They are valid.")]
    if settings.CONSOLE_READ_ONLY:
        yield note("CONSOLE_READ_ONLY is on, so every change is refused.")


def data_folder() -> Iterator[Result]:
    folder = settings.CONSOLE_DATA_DIR
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        yield problem(f"{nearest} is not a folder that this user can write to. Change CONSOLE_DATA_DIR.")
    elif nearest != folder:
        yield note(f"{folder} does not exist yet. `serve` creates it.")
    else:
        yield ok(f"{folder} can be written to.")


def single_sign_on() -> Iterator[Result]:
    if not settings.CONSOLE_OIDC:
        return
    issuer = settings.CONSOLE_OIDC.issuer
    # That module imports allauth, which is an extra.
    cause = import_string("console.accounts.views.oidc.provider_problem")()
    if cause:
        yield problem(f"{issuer}: {cause} Check CONSOLE_OIDC_ISSUER and the network.")
    else:
        yield ok(f"{issuer} answers. Only a sign-in can test the client id and secret.")
