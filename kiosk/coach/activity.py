"""What a practice runs: a guided sequence or free practice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from kiosk.coach.events import Cue, Event
from kiosk.coach.presence import Presence
from kiosk.coach.sight import Sight
from poses.cautions import Caution
from poses.doubt import ErrorScales
from poses.flows import Flow, Step, plan
from poses.naming import Namer
from poses.skeleton import Side
from poses.template import Pose, Template


@dataclass(frozen=True)
class Brief:
    """What the coach knows: the poses, and whom it is coaching."""

    templates: Mapping[str, Template]
    namer: Namer
    error_scales: Callable[[str], ErrorScales]
    cautions: frozenset[Caution] = frozenset()
    level: int = 1
    left_out: frozenset[str] = frozenset()  # poses that have hurt on this visit

    @cached_property
    def poses(self) -> dict[str, Pose]:
        """Those that may be offered."""
        return {slug: template.pose for slug, template in self.templates.items() if slug not in self.left_out}

    def steps_of(self, flow: Flow) -> list[Step]:
        return plan(flow, self.poses, self.cautions, self.level)


@dataclass(frozen=True)
class Showing:
    """What the screen draws just now."""

    prompt: str = ""  # the caption when nothing is being said
    template: Template | None = None
    side: Side | None = None
    easier: bool = False
    in_pose: bool = False
    score: float | None = None
    held_s: float | None = None  # None until the hold begins
    hold_s: float | None = None  # None when it is not timed
    cue: Cue | None = None  # the correction that still stands
    step: tuple[int, int] | None = None  # how many are done, and how many there are


class Activity(Protocol):
    @property
    def showing(self) -> Showing: ...

    @property
    def is_over(self) -> bool: ...

    def may_be_unseen_s(self, presence: Presence) -> float:
        """How long a member whom the camera has lost is still taken to be there."""

    def see(self, sight: Sight, here: bool) -> list[Event]: ...

    def resume(self) -> None:
        """Also how it begins."""

    def halt(self) -> list[Event]:
        """Close the hold under way."""

    def way_out(self) -> str:
        """The words for leaving the pose that the member may be in."""

    def skip(self) -> list[Event]: ...

    def ease(self) -> list[Event]: ...

    def leave_out(self) -> list[Pose]:
        """Coach no more whichever poses may just have hurt."""
