"""The one error that reaches users."""


class KioskError(Exception):
    """A fault that a user can mend. The message names the file or device, the cause, and what to do next."""
