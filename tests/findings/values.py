"""Made-up values that the detectors report."""

import random
import string

CARD = "4539 1488 0343 6467"
EMAIL = "ana.silva@example.org"


def token(seed):
    return "ghp_" + "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=36))
