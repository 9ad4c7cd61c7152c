"""The one error that reaches users."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class KioskError(Exception):
    """A fault that a user can mend. The message names the file or device, the cause, and what to do next."""


def first_complaint(error: "ValidationError") -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}"
