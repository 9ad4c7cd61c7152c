"""Turns a flow into steps that suit one member's cautions and level."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from poses.cautions import Caution
from poses.classes.flows import Flow, Step
from poses.template import Pose

_LONGEST_SUBSTITUTE_S = 30


def needs_easier_form(pose: Pose, cautions: Collection[Caution]) -> bool:
    return not set(pose.care).isdisjoint(cautions)


def is_ruled_out(pose: Pose, cautions: Collection[Caution]) -> bool:
    """Whether a caution forbids the pose, or asks for an easier form that it has no way into."""
    return not set(pose.skip).isdisjoint(cautions) or (needs_easier_form(pose, cautions) and not pose.enter_easier)


def suitable_pose(slug: str, poses: Mapping[str, Pose], cautions: Collection[Caution], level: int) -> Pose | None:
    """The pose, or the first of its substitutes, that is in `poses`, within the level, and ruled out by no caution."""
    tried = set()
    pose = poses.get(slug)
    while pose and pose.slug not in tried:
        if pose.level <= level and not is_ruled_out(pose, cautions):
            return pose
        tried.add(pose.slug)
        pose = poses.get(pose.instead or "")
    return None


def plan(flow: Flow, poses: Mapping[str, Pose], cautions: Collection[Caution] = (), level: int = 1) -> list[Step]:
    """Plan a flow. A step with no suitable pose is left out, and so is a repeat that comes only of substituting."""
    steps: list[Step] = []
    follows_substitute = False
    for slug, hold_s in flow.steps:
        if (pose := suitable_pose(slug, poses, cautions, level)) is None:
            continue
        is_substitute = pose.slug != slug
        more = steps_for(pose, substitute_hold_s(pose, hold_s) if is_substitute else hold_s, cautions)
        if not (steps and steps[-1].pose is pose and (is_substitute or follows_substitute)):
            steps += more
        elif pose.rest and more[0].hold_s > steps[-1].hold_s:
            steps[-len(more) :] = more
        follows_substitute = is_substitute
    return steps


def substitute_hold_s(substitute: Pose, hold_s: int) -> int:
    """How long to hold a substitute. One for a rest is capped, since rests last minutes."""
    return hold_s if substitute.rest else min(hold_s, _LONGEST_SUBSTITUTE_S)


def steps_for(pose: Pose, hold_s: int, cautions: Collection[Caution] = ()) -> list[Step]:
    """One step, or one for each side."""
    step = Step(pose, hold_s, needs_easier_form(pose, cautions))
    return [replace(step, side="left"), replace(step, side="right", is_second_side=True)] if pose.two_sided else [step]


def is_worth_offering(flow: Flow, steps: Sequence[Step]) -> bool:
    """Whether at least half of a flow's poses are left in `steps`, so that it still deserves its name."""
    written = {slug for slug, _ in flow.steps}
    return bool(steps) and 2 * len(written & {step.pose.slug for step in steps}) >= len(written)
