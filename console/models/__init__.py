from console.models.alerts import Alert, AlertKey, Delivery, Trouble
from console.models.api_check import ApiCheck
from console.models.audit import AuditEvent
from console.models.erasure import Erasure, Match, StoresRead
from console.models.findings import Finding, FoundValue, Printed, Rule, Scan, Verdict
from console.models.holds import EarlierDetails, HeldPlace, Hold
from console.models.links import Link, Note
from console.models.locks import Bucket, Lease, Outage, StoreVisit
from console.models.mirror import (
    Attachment,
    ContentIndex,
    Memory,
    PathIndex,
    Session,
    Store,
    Text,
    Tombstone,
    Version,
    Window,
    Workspace,
)
from console.models.people import Invitation, Role, User
from console.models.plans import Leftover, Plan, Step
from console.models.review import Change, DreamOutput, LookBack, Review, Sorting
from console.models.search import SavedSearch
from console.models.watch import Unchecked, Watch

__all__ = [
    "Alert",
    "AlertKey",
    "ApiCheck",
    "Attachment",
    "AuditEvent",
    "Bucket",
    "Change",
    "ContentIndex",
    "Delivery",
    "DreamOutput",
    "EarlierDetails",
    "Erasure",
    "Finding",
    "FoundValue",
    "HeldPlace",
    "Hold",
    "Invitation",
    "Lease",
    "Leftover",
    "Link",
    "LookBack",
    "Match",
    "Memory",
    "Note",
    "Outage",
    "PathIndex",
    "Plan",
    "Printed",
    "Review",
    "Role",
    "Rule",
    "SavedSearch",
    "Scan",
    "Session",
    "Sorting",
    "Step",
    "Store",
    "StoreVisit",
    "StoresRead",
    "Text",
    "Tombstone",
    "Trouble",
    "Unchecked",
    "User",
    "Verdict",
    "Version",
    "Watch",
    "Window",
    "Workspace",
]
