"""What comes of practising: holds and their cues. Times are in seconds."""

from dataclasses import dataclass, field

from poses.body.skeleton import Joint, Side
from poses.families import Family
from poses.template import Check, Pose

_VERDICTS = ((90, "well aligned"), (75, "nearly there"), (0, "keep practising"))


@dataclass(frozen=True)
class Cue:
    """A correction to speak and show, with the evidence for it."""

    time_s: float
    check: str
    text: str
    measured_deg: float
    target_deg: float
    limit_deg: float
    joints: tuple[Joint, ...]  # the member's own joints to light, with the bones between them
    probe: str | None = None  # the `Probe.key` that it corrects; None when it gives the easier form instead

    def broken_check(self, pose: Pose, side: Side | None) -> Check | None:
        """The check of `pose` that this cue corrects, as it applies on that side."""
        checks = (check.mirrored() if side == "right" else check for check in pose.checks)
        kind = self.probe, "above" if self.measured_deg > self.limit_deg else "below"
        return next((check for check in checks if (check.name, check.kind) == (self.check, kind)), None)


@dataclass(frozen=True)
class Hold:
    """A hold so far or, as an event, a finished one."""

    start_s: float
    end_s: float
    family: Family
    pose: str | None  # the slug; None when unsure
    side: Side | None
    score: float | None  # alignment from 0 to 100; None when not graded
    template_version: int | None
    cues: tuple[Cue, ...]
    part_scores: dict[str, float] = field(default_factory=dict)
    range_percent: float | None = None  # of the reference's
    steadiness: float | None = None  # from 0 to 100
    seen: bool = True  # false for a step that was timed although the pose was not made out
    unchecked: tuple[str, ...] = ()  # the checks and parts that could not be judged. The score is for the rest
    partly_seen: tuple[str, ...] = ()  # which of legs, trunk, arms and head those belong to

    @property
    def verdict(self) -> str:
        return verdict(self.score)

    def as_json(self) -> dict[str, object]:
        return {
            "start": round(self.start_s, 2),
            "end": round(self.end_s, 2),
            "family": self.family,
            "pose": self.pose,
            "side": self.side,
            "seen": self.seen,
            "score": _tenths(self.score),
            "verdict": self.verdict,
            "unchecked": list(self.unchecked),
            "parts": {part: _tenths(score) for part, score in self.part_scores.items()},
            "range": _tenths(self.range_percent),
            "steadiness": _tenths(self.steadiness),
            "held": round(self.end_s - self.start_s, 2),
            "template_version": self.template_version,
            "cues": [
                {
                    "time": round(cue.time_s, 2),
                    "check": cue.check,
                    "text": cue.text,
                    "joints": [joint.name.lower() for joint in cue.joints],
                    "measured": round(cue.measured_deg, 1),
                    "target": round(cue.target_deg, 1),
                    "limit": round(cue.limit_deg, 1),
                }
                for cue in self.cues
            ],
        }


def verdict(score: float | None) -> str:
    return next((words for least, words in _VERDICTS if score is not None and round(score) >= least), "not graded")


def _tenths(value: float | None) -> float | None:
    return None if value is None else round(value, 1)
