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
from console.models.review import Finding, LookBack, Review, Scan, Verdict
from console.models.searches import SavedSearch

__all__ = [
    "Attachment",
    "Attention",
    "AuditEvent",
    "Bucket",
    "ContentForm",
    "Erasure",
    "Finding",
    "Invitation",
    "Lease",
    "LookBack",
    "Match",
    "Memory",
    "PathForm",
    "Plan",
    "Review",
    "Role",
    "SavedSearch",
    "Scan",
    "Session",
    "Step",
    "Store",
    "Text",
    "Tombstone",
    "User",
    "Verdict",
    "Version",
    "Window",
    "Workspace",
]
