"""Flows, and how a member's cautions and level change them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from poses.cautions import Caution
from poses.skeleton import Side
from poses.template import Pose, Record, Slug, for_other_side

# Time to hear the way out of one pose and into the next, and to get there.
CHANGE_S = 14
_LONGEST_SUBSTITUTE_S = 30


class Flow(Record):
    slug: Slug
    name: str
    about: str
    steps: tuple[tuple[Slug, int], ...]  # a pose, and the seconds to hold it on each side


@dataclass(frozen=True)
class Step:
    pose: Pose
    hold_s: int
    easier: bool
    side: Side | None = None

    @property
    def instructions(self) -> list[str]:
        """What to say on the way in. The easier form comes first, so that nobody starts on the full one."""
        sentences = [*[self.pose.easier] * self.easier, self.pose.enter]
        return [for_other_side(sentence) if self.side == "right" else sentence for sentence in sentences if sentence]


def suitable(slug: str, poses: Mapping[str, Pose], cautions: Collection[Caution], level: int) -> Pose | None:
    """The pose, or the first of its substitutes, that is within the level and that no caution rules out."""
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
        if pose and not (steps and steps[-1].pose is pose):
            # A rest's minutes are no time to hold whatever stands in for it.
            longest_s = hold_s if pose.rest or pose.slug == slug else min(hold_s, _LONGEST_SUBSTITUTE_S)
            step = Step(pose, longest_s, easier=not set(pose.care).isdisjoint(cautions))
            steps += [replace(step, side="left"), replace(step, side="right")] if pose.two_sided else [step]
    return steps


def minutes(steps: Sequence[Step]) -> float:
    return sum(step.hold_s + CHANGE_S for step in steps) / 60
