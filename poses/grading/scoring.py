"""Findings, and the score that they make. Range is not scored: only a check's fault direction costs anything."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from poses.template import Check, Priority, Region

# A fault is spoken only when it is past its limit by its error. A forecast above this is itself rough, and counts more.
_TRUSTED_ERROR_DEG = 7.0
# An unsure reading of a detail leans toward the usual, so it seldom overstates a fault, and often understates one.
# It need be past its limit by only this share of its error.
_DETAIL_ERROR_SHARE = 0.5
# A fault that anyone would see is about this far past its limit.
_PLAIN_FAULT_DEG = 7.0
# A check is passed only when a plain fault is this many errors away.
_ERRORS_FROM_PLAIN = 1.8
# It must also be inside its limit by this many.
_DOUBT_ERRORS = 0.8
# Points lost on the way from the target to where a fault is spoken.
_POINTS_INSIDE = 3.0
# Points lost for any fault that is spoken, so that no such hold is called well aligned.
_POINTS_A_FAULT = 13.0
# Points lost for each degree beyond that.
_POINTS_A_DEGREE = {Priority.JOINT: 1.8, Priority.BASE: 1.4, Priority.TRUNK: 1.4, Priority.ARMS: 1.0}


@dataclass(frozen=True)
class Finding:
    """One check's result."""

    check: Check
    value_deg: float
    error_deg: float
    target_deg: float
    is_of_placing: bool = False  # a part against the nearest right form, where no check foresaw the fault

    @property
    def excess_deg(self) -> float:
        """How far past the limit; negative inside it."""
        return self.check.sign * (self.value_deg - self.check.limit_deg)

    @property
    def sure_excess_deg(self) -> float:
        """How far past the limit it is even if the measurement has erred against the member."""
        share = _DETAIL_ERROR_SHARE if self.check.reads_details else 1
        return self.excess_deg - share * self.error_deg * max(1, self.error_deg / _TRUSTED_ERROR_DEG)

    @property
    def is_fault(self) -> bool:
        return self.sure_excess_deg > 0

    @property
    def is_passed(self) -> bool:
        """Whether a plain fault is ruled out. A finding that is neither this nor a fault is in doubt."""
        return self.excess_deg < min(
            _PLAIN_FAULT_DEG - _ERRORS_FROM_PLAIN * self.error_deg, -_DOUBT_ERRORS * self.error_deg
        )

    @property
    def can_wait(self) -> bool:
        """Whether the fault is to be spoken after the others.

        A slight fault may be only a side effect of a plain one nearby. One that protects a joint never waits.
        """
        return self.check.priority is not Priority.JOINT and self.sure_excess_deg < self.error_deg

    @property
    def points_lost(self) -> float:
        if self.is_fault:
            # Further from one form, a part may be nearer to another, so its distance does not say how bad it is.
            degrees = 0 if self.is_of_placing else self.sure_excess_deg
            return _POINTS_A_FAULT + _POINTS_A_DEGREE[self.check.priority] * degrees
        room_deg = max(self.check.sign * (self.check.limit_deg - self.target_deg), 1.0)
        return _POINTS_INSIDE * max(1 + self.sure_excess_deg / room_deg, 0) ** 2


@dataclass(frozen=True)
class Grade:
    findings: tuple[Finding, ...] = ()  # faults and passes, and doubts that were measured. For the member's own side
    unchecked: Mapping[str, Region] = field(default_factory=dict)  # by the name of a check, or of a region
    range_percent: float | None = None  # of the reference's

    @property
    def score(self) -> float | None:
        """Alignment from 0 to 100, or None when too little could be seen."""
        return _score(self.findings) if self.findings else None

    @property
    def part_scores(self) -> dict[str, float]:
        """A score for each of legs, trunk, arms and head of which something could be judged."""
        regions = [finding.check.region for finding in self.findings]
        return {
            region: _score(each for each, its in zip(self.findings, regions, strict=True) if its == region)
            for region in dict.fromkeys(regions)
        }

    @property
    def faults(self) -> list[Finding]:
        """The worst finding of each check that has something to say, in the order to say them."""
        spoken = [finding for finding in self.findings if finding.is_fault and finding.check.say]
        # Where a check has found the fault, a part's placing would only say it again.
        explained = {joint for each in spoken if not each.is_of_placing for joint in each.check.joints}
        spoken = [each for each in spoken if not (each.is_of_placing and each.check.joints[1] in explained)]
        worst = {each.check.name: each for each in sorted(spoken, key=lambda finding: finding.sure_excess_deg)}
        return sorted(
            worst.values(),
            key=lambda each: (each.is_of_placing, each.can_wait, each.check.priority, -each.sure_excess_deg),
        )


def _score(findings: Iterable[Finding]) -> float:
    """Turn findings into a score from 0 to 100.

    A check costs as much as its worst finding. The costs add as squares, so that the worst fault decides the most.
    """
    lost = {finding.check.name: finding.points_lost for finding in sorted(findings, key=lambda each: each.points_lost)}
    return float(100 * np.exp(-np.linalg.norm(list(lost.values())) / 100))
