"""What staff may do. An instructor sees history and edits poses and flows; a manager also keeps the records."""

from enum import StrEnum


class Role(StrEnum):
    MANAGER = "manager"
    INSTRUCTOR = "instructor"
