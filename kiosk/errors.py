"""The error that is shown to users, and the logging of unexpected ones."""

import logging
import traceback
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class KioskError(Exception):
    """A fault that a user can mend. The message names the file or device, the cause, and what to do next."""


def first_validation_error(error: "ValidationError") -> str:
    """A validation error's first problem, as "field: message"."""
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}"


def log_fault(what: str, error: Exception) -> None:
    """Log a bug's kind and stack. Its message is left out, since it may hold a member's name."""
    stack = "".join(traceback.format_tb((error.__cause__ or error).__traceback__)).rstrip()
    logging.getLogger("kiosk").error(f"{what}: {type(error.__cause__ or error).__name__}. Please report this.\n{stack}")
