"""What the coach tells the screen, the voice and the store. Times are the source's, in seconds."""

from dataclasses import dataclass, field

from poses.families import Family
from poses.skeleton import Joint, Side
from poses.template import Check, Template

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
    broken: Check | None = field(default=None, compare=False)  # for the screen's arrow; it is not stored


@dataclass(frozen=True)
class Fixed:
    """The member has mended the fault that `cue` named."""

    time_s: float
    cue: Cue


@dataclass(frozen=True)
class Named:
    """The hold under way has been recognised."""

    time_s: float
    template: Template
    side: Side | None


@dataclass(frozen=True)
class Notice:
    """Something to say and show that is not a correction."""

    time_s: float
    text: str
    seconds: float = 0.0  # that it is given
    urgent: bool = False  # it cuts off whatever is being said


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


Event = Notice | Named | Cue | Fixed | Hold
