"""What the coach tells the screen, the voice and the store. Times are the source's, in seconds."""

from dataclasses import dataclass

from poses.families import Family
from poses.skeleton import Joint, Side
from poses.template import Template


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

    def as_json(self) -> dict[str, object]:
        return {
            "start": round(self.start_s, 2),
            "end": round(self.end_s, 2),
            "family": self.family,
            "pose": self.pose,
            "side": self.side,
            "score": None if self.score is None else round(self.score, 1),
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


Event = Notice | Named | Cue | Fixed | Hold
