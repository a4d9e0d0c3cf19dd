"""Refusing what a person's role does not allow."""

from console.models import Role, User


class NeedsRole(Exception):
    def __init__(self, role: Role) -> None:
        super().__init__(f"This needs the {role.label} role.")
        self.role = role


def require(user: User, role: Role) -> None:
    if user.role < role:
        raise NeedsRole(role)
