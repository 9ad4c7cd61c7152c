"""What a practice runs: a guided sequence or free practice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, Self

from kiosk.coach.events import Event
from kiosk.coach.observation import Observation
from kiosk.coach.presence import Presence
from kiosk.coach.sentence_names import Line
from kiosk.coach.what_to_say import Message
from poses.body.skeleton import Side
from poses.cautions import Caution
from poses.classes.flows import Flow, Step
from poses.classes.planning import is_ruled_out, plan
from poses.grading.rules import Rules
from poses.recognition.naming import Namer
from poses.results import Cue, Hold
from poses.template import Pose, Template


@dataclass(frozen=True)
class CoachSetup:
    """What the coach knows: the poses, and whom it is coaching."""

    templates: Mapping[str, Template]
    namer: Namer
    grading_rules: Callable[[str], Rules]
    cautions: frozenset[Caution] = frozenset()
    level: int = 1
    left_out: frozenset[str] = frozenset()  # poses that have hurt on this visit

    @cached_property
    def poses(self) -> dict[str, Pose]:
        """The poses that may be offered, by slug."""
        return {slug: template.pose for slug, template in self.templates.items() if slug not in self.left_out}

    @property
    def advised_against(self) -> set[str]:
        """The poses that have hurt, or that a caution rules out."""
        return {slug for slug, pose in self.poses.items() if is_ruled_out(pose, self.cautions)} | self.left_out

    def steps_of(self, flow: Flow) -> list[Step]:
        return plan(flow, self.poses, self.cautions, self.level)


@dataclass(frozen=True)
class CoachView:
    """What the screen draws just now."""

    prompt: Line | None = None  # the caption when nothing is being said
    template: Template | None = None
    side: Side | None = None
    easier: bool = False
    in_pose: bool = False
    score: float | None = None
    held_s: float | None = None  # None until the hold begins
    hold_s: float | None = None  # None when it is not timed
    cue: Cue | None = None  # the correction that still stands
    step: tuple[int, int] | None = None  # how many are done, and how many there are
    is_partial: bool = False  # the score leaves out something that could not be seen

    def with_grade(self, hold: Hold, cue: Cue | None) -> Self:
        """This view with the score of the hold so far, and the correction that stands."""
        return replace(self, score=hold.score, is_partial=hold.is_partial, cue=cue)


class PracticeMode(Protocol):
    @property
    def view(self) -> CoachView: ...

    @property
    def is_over(self) -> bool: ...

    @property
    def unfinished_at(self) -> str | None:
        """The pose at which it would be left unfinished, if it ended now."""

    def may_be_unseen_s(self, presence: Presence) -> float:
        """How long a member whom the camera has lost is still taken to be there."""

    def see(self, observation: Observation, presence: Presence) -> list[Event]: ...

    def resume(self) -> None:
        """Begin, or carry on after a halt."""

    def halt(self) -> list[Event]:
        """Close the hold under way."""

    def way_out(self) -> Message | None:
        """The words for leaving the pose that the member may be in."""

    def skip(self) -> list[Event]: ...

    def ease(self) -> list[Event]: ...

    def leave_out(self) -> list[Pose]:
        """Stop coaching whichever poses may just have hurt, and return them."""
