"""Kills an erasure between two of its calls, within the test's process."""

import itertools

import pytest

from console.api.transport import Transport
from console.erasure import runner


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up, as with `kill -9`."""


def kill_after(number, cases):
    """Runs the cases until the reply to the call with this number, from 0. False if they end before it."""
    send = Transport._send
    replies = itertools.count()
    is_dead = False

    def dying(*args):
        nonlocal is_dead
        if is_dead:
            raise Killed
        response = send(*args)
        if next(replies) >= number:
            is_dead = True
            raise Killed
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Transport, "_send", dying)
        try:
            runner.finish(cases)
        except Killed:
            return True
    return False
