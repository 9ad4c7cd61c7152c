"""Scores alignment against a template. Range is not scored: only a check's fault direction costs anything."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from poses.body.skeleton import CORE_JOINTS, Joint, Side, Skeleton
from poses.grading.uncertainty import ErrorScales, values_and_errors
from poses.recognition.similarity import with_likely_z
from poses.template import Check, Priority, Probe, Template

# A measure with a larger error than this could not tell a plain fault from none, so it is left out.
MAX_ERROR_DEG = 8.0
# A fault is spoken only when it is past its limit by this many errors.
_ERRORS_PAST_LIMIT = 1.3
_PLAIN_FAULT_DEG = 7.0
# Points lost on the way from the target to the limit.
_POINTS_AT_LIMIT = 3.0
# Points lost for each degree beyond the limit.
_POINTS_A_DEGREE = {Priority.JOINT: 2.2, Priority.BASE: 1.8, Priority.TRUNK: 1.8, Priority.ARMS: 1.3}
_CORE_SEEN = 0.5
_KNEES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]
# A share of a smaller range than this would be mostly error.
_LEAST_RANGE_DEG = 10.0


@dataclass(frozen=True)
class Finding:
    """One check's result. The check's limb and sentence are for the member's own side."""

    check: Check
    value_deg: float
    error_deg: float
    target_deg: float

    @property
    def excess_deg(self) -> float:
        """How far past the limit; negative inside it."""
        return self.check.sign * (self.value_deg - self.check.limit_deg)

    @property
    def is_fault(self) -> bool:
        return self.excess_deg > _ERRORS_PAST_LIMIT * self.error_deg

    @property
    def can_wait(self) -> bool:
        """Whether the fault is slight enough to be spoken after the others.

        A slight fault may be only a side effect of a plain one nearby. One that protects a joint never waits.
        """
        return self.check.priority is not Priority.JOINT and self.excess_deg < max(_PLAIN_FAULT_DEG, 2 * self.error_deg)

    @property
    def points_lost(self) -> float:
        """What this finding costs. One measurement error is allowed in the member's favour."""
        room_deg = max(self.check.sign * (self.check.limit_deg - self.target_deg), 1.0)
        past_deg = self.excess_deg - self.error_deg
        inside = min(max(1 + past_deg / room_deg, 0), 1)
        return _POINTS_AT_LIMIT * inside + _POINTS_A_DEGREE[self.check.priority] * max(past_deg, 0)


@dataclass(frozen=True)
class Grade:
    findings: tuple[Finding, ...] = ()  # of the checks that could be judged
    range_percent: float | None = None  # of the reference's

    @property
    def score(self) -> float | None:
        """Alignment from 0 to 100, or None when too little could be seen."""
        return _score(self.findings) if self.findings else None

    def for_easier_form(self) -> Self:
        """This grade without its arm checks: an easier form may put the arms anywhere, as on the hips or a chair."""
        return replace(self, findings=tuple(each for each in self.findings if each.check.priority is not Priority.ARMS))

    @property
    def part_scores(self) -> dict[str, float]:
        """A score for each of legs, trunk, arms and head that has a check that could be judged."""
        parts = [_part(finding.check) for finding in self.findings]
        return {
            part: _score(each for each, its in zip(self.findings, parts, strict=True) if its == part) for part in parts
        }

    @property
    def faults(self) -> list[Finding]:
        """The worst finding of each check that has something to say, in the order to say them."""
        spoken = (finding for finding in self.findings if finding.is_fault and finding.check.say)
        worst = {finding.check.name: finding for finding in sorted(spoken, key=lambda finding: finding.excess_deg)}
        return sorted(
            worst.values(), key=lambda finding: (finding.can_wait, finding.check.priority, -finding.excess_deg)
        )


def measure(
    probes: Iterable[Probe], skeleton: Skeleton, scales: ErrorScales | None = None
) -> dict[str, tuple[float, float]]:
    """The value and error, by key, of each probe that this skeleton shows well enough to judge."""
    usable = [probe for probe in probes if skeleton.has_depth or not probe.needs_depth]
    results = values_and_errors(usable, skeleton, scales or {})
    return {key: (value, error_deg) for key, (value, error_deg) in results.items() if error_deg <= MAX_ERROR_DEG}


def grade(template: Template, skeleton: Skeleton, side: Side = "left", scales: ErrorScales | None = None) -> Grade:
    pose, targets = template.pose, template.targets_deg
    # With no knee in view, the pose itself is a guess: someone at the screen is not in mountain.
    if pose.rest or skeleton.seen[CORE_JOINTS].mean() < _CORE_SEEN or not skeleton.seen[_KNEES].any():
        return Grade()
    body = with_likely_z(skeleton if side == "left" else skeleton.mirrored(), template.forms)
    measured = measure(pose.probes, body, scales)
    known = measured.keys() & targets.keys()
    findings = tuple(
        Finding(check if side == "left" else check.mirrored(), *measured[check.key], targets[check.key])
        for check in pose.checks
        if check.key in known
    )
    key = pose.range.key if pose.range else ""
    has_range = key in known and targets[key] >= _LEAST_RANGE_DEG
    return Grade(findings, max(100 * measured[key][0] / targets[key], 0) if has_range else None)


def _score(findings: Iterable[Finding]) -> float:
    """Turn findings into a score from 0 to 100. A check costs as much as its worst finding."""
    lost = {finding.check.name: finding.points_lost for finding in sorted(findings, key=lambda each: each.points_lost)}
    return float(100 * np.exp(-sum(lost.values()) / 100))


def _part(check: Check) -> str:
    joints = check.joints
    if Joint.HEAD in joints:
        return "head"
    if any(joint >= Joint.LEFT_KNEE for joint in joints) and Joint.NECK not in joints:
        return "legs"
    return "arms" if any(Joint.LEFT_ELBOW <= joint <= Joint.RIGHT_WRIST for joint in joints) else "trunk"
