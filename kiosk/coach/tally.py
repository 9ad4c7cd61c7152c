"""Adds a hold's moments up to its result."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from kiosk.coach.events import Cue, Hold
from poses.families import FAMILIES
from poses.geometry import length
from poses.grading import Grade
from poses.naming import Match
from poses.skeleton import Array, Joint, Skeleton

# Swaying at this many trunk lengths a second takes steadiness down to 37.
_SWAY_SCALE = 0.15


@dataclass
class Tally:
    start_s: float
    end_s: float
    match: Match | None = None
    family_sums: Array = field(default_factory=lambda: np.zeros(len(FAMILIES)))
    score_now: float | None = None
    _series: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _parts: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _last: Skeleton | None = None

    def add_grade(self, grade: Grade) -> None:
        if (score := grade.score) is not None:
            self.score_now = score
            self._series["score"].append(score)
        if grade.range_percent is not None:
            self._series["range"].append(grade.range_percent)
        for part, score in grade.part_scores.items():
            self._parts[part].append(score)

    def add_body(self, body: Skeleton) -> None:
        """Sway is taken across the picture, where every source measures it well."""
        last, self._last = self._last, body
        if last and (seen := body.seen & last.seen).any():
            trunk_m = max(float(length(body.joints[Joint.NECK] - body.joints[Joint.PELVIS])), 1e-3)
            moved_m = length((body.joints - last.joints)[seen, :2]).mean()
            self._series["sway"].append(moved_m / trunk_m / (body.time_s - last.time_s))

    def hold(self, cues: tuple[Cue, ...]) -> Hold:
        template, side = (self.match.template, self.match.side) if self.match else (None, None)
        means = {name: float(np.mean(values)) for name, values in self._series.items()}
        return Hold(
            self.start_s,
            self.end_s,
            FAMILIES[int(self.family_sums.argmax())],
            template.pose.slug if template else None,
            side,
            means.get("score"),
            template.version if template else None,
            cues,
            {part: float(np.mean(scores)) for part, scores in self._parts.items()},
            means.get("range"),
            float(100 * np.exp(-means["sway"] / _SWAY_SCALE)) if "sway" in means else None,
        )
