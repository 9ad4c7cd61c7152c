"""What a member is told at the end: each pose, what improved, one thing for next time, and a trend."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

from poses.results import GRADING, Cue, Hold

# A smaller rise than this could be the camera's doing.
_REAL_RISE = 3.0


class PoseResult(NamedTuple):
    pose: str
    held_s: float | None  # None when it was timed, but never made out
    score: float | None
    has_unseen: bool  # a step or a side of it was not made out
    is_partial: bool  # a score in its mean leaves something out
    partly_seen: tuple[str, ...]  # the parts that those scores do not wholly cover


class Trend(NamedTuple):
    """One pose's score in earlier sessions, and then in this one. A mean over poses would vary with those chosen."""

    pose: str
    scores: list[float]
    unchecked: list[frozenset[str]]  # what each score leaves out

    @property
    def has_risen(self) -> bool:
        """Whether this score is above the last, and not because less was checked."""
        return self.scores[-1] - self.scores[-2] >= _REAL_RISE and self.unchecked[-1] <= self.unchecked[-2]


@dataclass(frozen=True)
class Summary:
    poses: list[PoseResult]
    better: list[str]  # poses that scored higher than when they were last done
    mended: list[str]  # poses in which a cue was followed
    next_time: tuple[str, Cue] | None  # a pose, and the cue that was left unfixed most often
    trend: Trend | None  # of the pose that has been done most often
    is_regraded: bool  # one of today's poses has earlier scores of another grading, which are left out

    @classmethod
    def of(cls, holds: Sequence[Hold], fixed: Sequence[Cue], earlier: Sequence[Sequence[Hold]]) -> Self:
        """Summarise a practice's holds.

        `fixed` are the cues that were followed. `earlier` has each past session's holds, oldest first.
        """
        by_pose: dict[str, list[Hold]] = {}
        for hold in holds:
            if hold.pose:
                by_pose.setdefault(hold.pose, []).append(hold)
        poses = [_result(pose, own) for pose, own in by_pose.items()]
        followed = {(cue.check, cue.measured_deg) for cue in fixed}
        given = [(pose, cue) for pose, own in by_pose.items() for hold in own for cue in hold.cues]
        last = {(pose, cue.check): cue for pose, cue in given}
        mended = {key for key, cue in last.items() if (cue.check, cue.measured_deg) in followed}
        unfixed = Counter((pose, cue.check) for pose, cue in given if (pose, cue.check) not in mended)
        commonest = max(unfixed, key=unfixed.__getitem__, default=None)
        trends = [trend for pose, own in by_pose.items() if (trend := _trend(pose, own, earlier))]
        return cls(
            poses,
            [trend.pose for trend in trends if trend.has_risen],
            [pose for pose in by_pose if any(pose == key[0] for key in mended)],
            (commonest[0], last[commonest]) if commonest else None,
            max(trends, key=lambda trend: len(trend.scores), default=None),
            any(hold.pose in by_pose and hold.grading != GRADING for past in earlier for hold in _scored(past)),
        )


def _result(pose: str, holds: Sequence[Hold]) -> PoseResult:
    held_s = sum(hold.end_s - hold.start_s for hold in holds if hold.seen)
    scored, partial = _scored(holds), [hold for hold in holds if hold.is_partial]
    return PoseResult(
        pose,
        held_s or None,
        _mean_score(scored) if scored else None,
        not all(hold.seen for hold in holds),
        bool(partial),
        tuple(dict.fromkeys(part for hold in partial for part in hold.partly_seen)),
    )


def _scored(holds: Iterable[Hold]) -> list[Hold]:
    return [hold for hold in holds if hold.score is not None]


def _mean_score(holds: Iterable[Hold]) -> float:
    return fmean(hold.score for hold in holds if hold.score is not None)


def _trend(pose: str, today: Sequence[Hold], earlier: Sequence[Sequence[Hold]]) -> Trend | None:
    """A pose's mean score in each session, or None with nothing to compare.

    Only scores of the same grading, template and body parts are compared. An easier form's arms are not scored.
    """

    def basis(hold: Hold) -> object:
        return hold.pose, hold.grading, hold.template_version, hold.part_scores.keys()

    same = next(map(basis, _scored(today)), None)
    alike = ([hold for hold in _scored(holds) if basis(hold) == same] for holds in (*earlier, today))
    sessions = [holds for holds in alike if holds]
    unchecked = [frozenset(name for hold in holds for name in hold.unchecked) for holds in sessions]
    return Trend(pose, [*map(_mean_score, sessions)], unchecked) if len(sessions) > 1 else None
