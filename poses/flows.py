"""Flows, and how a member's cautions and level change them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from poses.cautions import Caution
from poses.skeleton import Side
from poses.template import Name, Pose, Record, Sentence, Slug, for_other_side

# Time to hear the way out of one pose and into the next, and to get there.
CHANGE_S = 14
_LONGEST_SUBSTITUTE_S = 30
MOST_STEPS = 60
SHORTEST_STEP_S, LONGEST_STEP_S = 10, 600
_Seconds = Annotated[int, Field(ge=SHORTEST_STEP_S, le=LONGEST_STEP_S)]
_FACINGS = {
    "front": "facing the camera",
    "side": "side-on to the camera",
    "diagonal": "at a slant to the camera, either way",
}


class Flow(Record):
    slug: Slug
    name: Name
    about: Sentence
    # A pose, and the seconds to hold it on each side.
    steps: Annotated[tuple[tuple[Slug, _Seconds], ...], Field(max_length=MOST_STEPS)]


@dataclass(frozen=True)
class Step:
    pose: Pose
    hold_s: int
    easier: bool
    side: Side | None = None

    @property
    def instructions(self) -> list[str]:
        """What to say on the way in. An easier form with no words of its own gets the first word and the last."""
        pose, sentences = self.pose, [self.pose.enter]
        if self.easier:
            sentences = [pose.enter_easier] if pose.enter_easier else [pose.easier, pose.enter, pose.easier]
        return [self.for_side(sentence) for sentence in sentences if sentence]

    @property
    def way_out(self) -> str:
        return self.for_side(self.pose.leave_easier if self.easier and self.pose.leave_easier else self.pose.leave)

    @property
    def title(self) -> str:
        return f"{self.pose.name}, {self.side} side" if self.side else self.pose.name

    @property
    def facing(self) -> str:
        return f"Do this {_FACINGS[self.pose.faces]}."

    def for_side(self, sentence: str) -> str:
        return for_other_side(sentence) if self.side == "right" else sentence


def suitable(slug: str, poses: Mapping[str, Pose], cautions: Collection[Caution], level: int) -> Pose | None:
    """The pose, or the first of its substitutes, that is in `poses`, within the level, and ruled out by no caution."""
    tried = set()
    pose = poses.get(slug)
    while pose and pose.slug not in tried:
        if pose.level <= level and set(pose.skip).isdisjoint(cautions):
            return pose
        tried.add(pose.slug)
        pose = poses.get(pose.instead or "")
    return None


def plan(flow: Flow, poses: Mapping[str, Pose], cautions: Collection[Caution] = (), level: int = 1) -> list[Step]:
    """A step with no suitable pose is left out, and so is a substitute that would only repeat the step before."""
    steps: list[Step] = []
    for slug, hold_s in flow.steps:
        pose = suitable(slug, poses, cautions, level)
        if pose is None:
            continue
        more = steps_for(pose, hold_s if pose.slug == slug else standing_in_s(pose, hold_s), cautions)
        if not (steps and steps[-1].pose is pose):
            steps += more
        elif pose.rest and more[0].hold_s > steps[-1].hold_s:
            steps[-len(more) :] = more
    return steps


def standing_in_s(substitute: Pose, hold_s: int) -> int:
    """A rest's minutes are no time to hold whatever stands in for it."""
    return hold_s if substitute.rest else min(hold_s, _LONGEST_SUBSTITUTE_S)


def steps_for(pose: Pose, hold_s: int, cautions: Collection[Caution] = ()) -> list[Step]:
    step = Step(pose, hold_s, easier=not set(pose.care).isdisjoint(cautions))
    return [replace(step, side="left"), replace(step, side="right")] if pose.two_sided else [step]


def keeps_its_character(flow: Flow, steps: Sequence[Step]) -> bool:
    """Whether at least half of its poses are left in `steps`, so that it is still worth offering under its name."""
    written = {slug for slug, _ in flow.steps}
    return bool(steps) and 2 * len(written & {step.pose.slug for step in steps}) >= len(written)


def minutes(steps: Sequence[Step]) -> float:
    return sum(step.hold_s + CHANGE_S for step in steps) / 60
