from console.models.erasures import Erasure, Match
from console.models.ledger import Attention, AuditEvent, Bucket, Lease
from console.models.mirror import (
    Attachment,
    ContentForm,
    Memory,
    PathForm,
    Session,
    Store,
    Text,
    Tombstone,
    Version,
    Window,
    Workspace,
)
from console.models.people import Invitation, Role, User
from console.models.plans import Plan, Step
from console.models.searches import SavedSearch

__all__ = [
    "Attachment",
    "Attention",
    "AuditEvent",
    "Bucket",
    "ContentForm",
    "Erasure",
    "Invitation",
    "Lease",
    "Match",
    "Memory",
    "PathForm",
    "Plan",
    "Role",
    "SavedSearch",
    "Session",
    "Step",
    "Store",
    "Text",
    "Tombstone",
    "User",
    "Version",
    "Window",
    "Workspace",
]
