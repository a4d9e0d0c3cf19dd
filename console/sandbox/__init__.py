"""A local Memory Stores server, with sessions, agents, environments and dreams."""

from console.sandbox.box import Sandbox
from console.sandbox.errors import Refusal
from console.sandbox.faults import Fault
from console.sandbox.gateway import Call
from console.sandbox.quirks import Quirks
from console.sandbox.values import api_key_id
from console.sandbox.workspace import Workspace

__all__ = ["Call", "Fault", "Quirks", "Refusal", "Sandbox", "Workspace", "api_key_id"]
