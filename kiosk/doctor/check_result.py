"""One check's outcome."""

from collections.abc import Callable
from dataclasses import dataclass

from kiosk.errors import KioskError


@dataclass(frozen=True)
class CheckResult:
    check: str
    passed: bool
    finding: str
    remedy: str = ""  # shown only on a failure

    def __str__(self) -> str:
        return (
            f"ok    {self.check}: {self.finding}"
            if self.passed
            else f"FIX   {self.check}: {self.finding} {self.remedy}".rstrip()
        )


def attempt(check: str, probe: Callable[[], str]) -> CheckResult:
    """Run `probe` as a check. A `KioskError` fails it, and needs no remedy, since it already says what to do."""
    try:
        return CheckResult(check, True, probe())
    except KioskError as error:
        return CheckResult(check, False, str(error))
