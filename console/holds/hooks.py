"""What this feature registers with the core."""

from console.holds import guard
from console.plans import guards

guards.register(guard.check_holds)
