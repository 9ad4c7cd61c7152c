"""Running totals over a hold, from which its result is made."""

from collections import Counter
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from kiosk.coach.still_period import StillPeriod
from poses.body.geometry import length
from poses.body.skeleton import Array, Joint, Skeleton
from poses.families import FAMILIES
from poses.grading.scoring import Grade
from poses.recognition.naming import Match
from poses.results import Cue, Hold
from poses.template import Region

# Swaying at this many trunk lengths a second takes steadiness down to 37.
_SWAY_SCALE = 0.15


class _Means:
    """Running means by name, so that an hour's hold costs no more than a minute's."""

    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self._counts: Counter[str] = Counter()

    def add(self, name: str, value: float) -> None:
        self._counts[name] += 1
        mean = self.values.get(name, 0.0)
        self.values[name] = mean + (value - mean) / self._counts[name]


@dataclass
class HoldTotals:
    start_s: float
    end_s: float
    match: Match | None = None
    family_sums: Array = field(default_factory=lambda: np.zeros(len(FAMILIES)))
    score_now: float | None = None
    _means: _Means = field(default_factory=_Means)
    _part_means: _Means = field(default_factory=_Means)
    _last_body: Skeleton | None = None
    _gradings: int = 0
    _times_unchecked: Counter[tuple[str, Region]] = field(default_factory=Counter)
    _times_faulty: Counter[str] = field(default_factory=Counter)

    def add_grade(self, grade: Grade) -> None:
        if (score := grade.score) is not None:
            self.score_now = score
            self._means.add("score", score)
            self._gradings += 1
            self._times_unchecked.update(grade.unchecked.items())
            self._times_faulty.update(fault.check.name for fault in grade.faults)
        if grade.range_percent is not None:
            self._means.add("range", grade.range_percent)
        for part, score in grade.part_scores.items():
            self._part_means.add(part, score)

    def add_period(self, period: StillPeriod, body: Skeleton) -> None:
        """Add a still period's family sums, and the body's sway.

        Sway is taken across the picture, where every source measures it well.
        """
        self.family_sums, period.family_sums = self.family_sums + period.family_sums, period.family_sums * 0
        last, self._last_body = self._last_body, body
        if last and (seen := body.seen & last.seen).any():
            trunk_m = max(float(length(body.joints[Joint.NECK] - body.joints[Joint.PELVIS])), 1e-3)
            moved_m = length((body.joints - last.joints)[seen, :2]).mean()
            self._means.add("sway", moved_m / trunk_m / (body.time_s - last.time_s))

    def hold(self, cues: tuple[Cue, ...]) -> Hold:
        template, side = (self.match.template, self.match.side) if self.match else (None, None)
        means = self._means.values
        unchecked = self._unchecked(cues)
        return Hold(
            self.start_s,
            self.end_s,
            template.pose.family if template else FAMILIES[int(self.family_sums.argmax())],
            template.pose.slug if template else None,
            side,
            means.get("score"),
            template.version if template else None,
            cues,
            dict(self._part_means.values),
            means.get("range"),
            float(100 * np.exp(-means["sway"] / _SWAY_SCALE)) if "sway" in means else None,
            unchecked=tuple(sorted(unchecked)),
            partly_seen=tuple(region for region in get_args(Region) if region in unchecked.values()),
        )

    def _unchecked(self, cues: tuple[Cue, ...]) -> dict[str, Region]:
        """What was in doubt for half the hold. A fault that came and went without a cue was in doubt too."""
        cued = {cue.check for cue in cues}
        return {
            name: region
            for (name, region), times in self._times_unchecked.items()
            if 2 * (times + self._times_faulty[name]) >= self._gradings and name not in cued
        }
