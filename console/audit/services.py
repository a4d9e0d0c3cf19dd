"""What other features may use."""

from console.audit.queries import last_sign_ins

__all__ = ["last_sign_ins"]
