"""Scores alignment against a template. Range is not scored: only a check's fault direction costs anything."""

from dataclasses import dataclass

import numpy as np

from poses.doubt import shaken
from poses.skeleton import Joint, Side, Skeleton
from poses.template import Check, Priority, Template

# A measure with a larger error than this could not tell a plain fault from none, so it is left out.
MAX_ERROR_DEG = 8.0
# A fault is spoken only when it is past its limit by this many errors.
_ERRORS_PAST_LIMIT = 1.7
# Points lost on the way from the target to the limit, and for each degree beyond it.
_POINTS_AT_LIMIT = 3.0
_POINTS_A_DEGREE = {Priority.JOINT: 2.2, Priority.BASE: 1.8, Priority.TRUNK: 1.8, Priority.ARMS: 1.3}
_CORE = np.arange(Joint.LEFT_SHOULDER, Joint.LEFT_HEEL)
_CORE_SEEN = 0.5


@dataclass(frozen=True)
class Finding:
    """One check's result. The check's limb and sentence are for the member's own side."""

    check: Check
    value_deg: float
    target_deg: float
    error_deg: float

    @property
    def excess_deg(self) -> float:
        """How far past the limit; negative inside it."""
        return self.check.sign * (self.value_deg - self.check.limit_deg)

    @property
    def is_fault(self) -> bool:
        return self.excess_deg > _ERRORS_PAST_LIMIT * self.error_deg

    @property
    def points_lost(self) -> float:
        """The member has the benefit of one error's doubt."""
        room_deg = max(self.check.sign * (self.check.limit_deg - self.target_deg), 1.0)
        past_deg = self.excess_deg - self.error_deg
        inside = min(max(1 + past_deg / room_deg, 0), 1)
        return _POINTS_AT_LIMIT * inside + _POINTS_A_DEGREE[self.check.priority] * max(past_deg, 0)


@dataclass(frozen=True)
class Grade:
    score: float | None  # None when too little could be seen
    findings: tuple[Finding, ...]  # of the checks that could be judged

    @property
    def faults(self) -> list[Finding]:
        """The worst finding of each check that has something to say, in the order to say them."""
        spoken = (finding for finding in self.findings if finding.is_fault and finding.check.say)
        worst = {finding.check.name: finding for finding in sorted(spoken, key=lambda finding: finding.excess_deg)}
        return sorted(worst.values(), key=lambda finding: (finding.check.priority, -finding.excess_deg))


def measure(checks: tuple[Check, ...], skeleton: Skeleton) -> dict[str, tuple[float, float]]:
    """By `Check.key`, the value and error of everything that this skeleton shows well enough to judge."""
    bodies = np.concatenate([skeleton.joints[None], shaken(skeleton)])
    results = {}
    for key, check in {check.key: check for check in checks}.items():
        if not skeleton.seen[list(check.joints)].all():
            continue
        value, *others = check.value_deg(bodies)
        applying = np.array(others)[~np.isnan(others)]
        if not np.isnan(value) and len(applying) > len(others) / 2:
            error_deg = float(np.sqrt(np.mean((applying - value) ** 2)))
            if error_deg <= MAX_ERROR_DEG:
                results[key] = float(value), error_deg
    return results


def grade(template: Template, skeleton: Skeleton, side: Side = "left") -> Grade:
    if template.pose.rest or skeleton.seen[_CORE].mean() < _CORE_SEEN:
        return Grade(None, ())
    measured = measure(template.pose.checks, skeleton if side == "left" else skeleton.mirrored())
    findings = tuple(
        Finding(
            check if side == "left" else check.mirrored(),
            measured[check.key][0],
            template.targets_deg[check.key],
            measured[check.key][1],
        )
        for check in template.pose.checks
        if check.key in measured and check.key in template.targets_deg
    )
    lost: dict[str, float] = {}
    for finding in findings:
        lost[finding.check.name] = max(lost.get(finding.check.name, 0), finding.points_lost)
    return Grade(float(100 * np.exp(-sum(lost.values()) / 100)) if findings else None, findings)
