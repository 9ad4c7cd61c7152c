"""A flow as it is written, and the steps that a member is led through."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from poses.body.skeleton import Side
from poses.side_slots import Name, Sentence
from poses.template import FrozenModel, Pose, Slug

# Time to hear the way out of one pose and into the next, and to get there.
CHANGE_S = 14
MOST_STEPS = 60
SHORTEST_STEP_S = 10
LONGEST_STEP_S = 600
_Seconds = Annotated[int, Field(ge=SHORTEST_STEP_S, le=LONGEST_STEP_S)]


class Flow(FrozenModel):
    slug: Slug
    name: Name
    about: Sentence
    # A pose, and the seconds to hold it on each side.
    steps: Annotated[tuple[tuple[Slug, _Seconds], ...], Field(max_length=MOST_STEPS)]


@dataclass(frozen=True)
class Step:
    """One hold, on one side. Its sentences still have their slots."""

    pose: Pose
    hold_s: int
    easier: bool
    side: Side | None = None
    is_second_side: bool = False

    @property
    def way_in(self) -> list[str]:
        """The sentences that lead into the pose.

        An easier form with no way in of its own has its cue before and after the full pose's.
        """
        pose, sentences = self.pose, [self.pose.enter]
        if self.easier:
            sentences = [pose.enter_easier] if pose.enter_easier else [pose.easier, pose.enter, pose.easier]
        return [sentence for sentence in sentences if sentence]

    @property
    def way_out(self) -> str:
        return self.pose.leave_easier if self.easier and self.pose.leave_easier else self.pose.leave


def minutes(steps: Sequence[Step]) -> float:
    return sum(step.hold_s + CHANGE_S for step in steps) / 60
