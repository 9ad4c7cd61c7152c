"""What a member is told at the end: each pose, what improved, one thing for next time, and the trend."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

from kiosk.coach.events import Cue, Hold

# A smaller rise than this could be the camera's doing.
_REAL_RISE = 3.0


class PoseResult(NamedTuple):
    pose: str
    held_s: float
    score: float | None


def mean_score(holds: Iterable[Hold]) -> float | None:
    scores = [hold.score for hold in holds if hold.score is not None]
    return fmean(scores) if scores else None


@dataclass(frozen=True)
class Summary:
    poses: list[PoseResult]
    better: list[str]  # poses that scored higher than when they were last done, against the same template
    mended: list[str]  # poses in which a cue was followed
    next_time: tuple[str, str] | None  # a pose, and the cue that was left standing most often
    trend: list[float]  # the mean score of earlier sessions, and then of this one

    @classmethod
    def of(cls, holds: Sequence[Hold], fixed: Sequence[Cue], earlier: Sequence[Sequence[Hold]]) -> Self:
        """`fixed` are the cues that were followed. `earlier` has each past session's holds, oldest first."""
        by_pose: dict[str, list[Hold]] = {}
        for hold in holds:
            if hold.pose:
                by_pose.setdefault(hold.pose, []).append(hold)
        poses = [
            PoseResult(pose, sum(hold.end_s - hold.start_s for hold in own), mean_score(own))
            for pose, own in by_pose.items()
        ]
        followed = {(cue.check, cue.measured_deg) for cue in fixed}
        mended, standing = [], Counter[tuple[str, str]]()
        for pose, own in by_pose.items():
            last = {cue.check: cue for hold in own for cue in hold.cues}
            if any((check, cue.measured_deg) in followed for check, cue in last.items()):
                mended.append(pose)
            for cue in (cue for hold in own for cue in hold.cues):
                if (cue.check, last[cue.check].measured_deg) not in followed:
                    standing[pose, cue.text] += 1
        better = [pose for pose, own in by_pose.items() if _has_risen(own, earlier)]
        trend = [score for session in (*earlier, holds) if (score := mean_score(session)) is not None]
        trend = [] if mean_score(holds) is None else trend
        return cls(poses, better, mended, max(standing, key=standing.__getitem__, default=None), trend)


def _has_risen(today: Sequence[Hold], earlier: Sequence[Sequence[Hold]]) -> bool:
    same = today[0].pose, today[0].template_version
    before = (mean_score(hold for hold in past if (hold.pose, hold.template_version) == same) for past in earlier[::-1])
    now, then = mean_score(today), next((score for score in before if score is not None), None)
    return now is not None and then is not None and now - then >= _REAL_RISE
