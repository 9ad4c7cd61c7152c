"""Makes a template from a take: the steady part of someone showing a pose."""

from collections.abc import Sequence

import numpy as np

from poses.grading import Finding, measure
from poses.likeness import unlikeness_deg
from poses.skeleton import Array, Joint, Skeleton, mirror_joints
from poses.template import Body, Pose, Template

_CORE = [Joint(joint) for joint in range(Joint.LEFT_SHOULDER, Joint.LEFT_HEEL)]
# A take in which a check's measure wanders more than this is too wobbly to be anyone's target.
_MAX_SPREAD_DEG = 5.0
# Further than this from the pose's last reference, a take shows some other pose.
_SAME_POSE_DEG = 35.0


class RefusedTake(ValueError):
    """The message says why, in words for an instructor."""


def make_template(pose: Pose, take: Sequence[Skeleton], previous: Template | None = None) -> Template:
    """A check that this source cannot judge keeps its target from `previous`."""
    body = Skeleton.mean(take)
    _require_seen(body)
    if previous:
        left_deg, right_deg = (
            unlikeness_deg(joints, previous.forms).min() for joints in (body.joints, mirror_joints(body.joints))
        )
        if min(left_deg, right_deg) > _SAME_POSE_DEG:
            raise RefusedTake(f"it does not look like {pose.name}. Show that pose, or record this one under a new name")
        if pose.two_sided and right_deg < left_deg:
            body, take = body.mirrored(), [skeleton.mirrored() for skeleton in take]

    targets, spreads = (dict(previous.targets_deg), dict(previous.spread_deg)) if previous else ({}, {})
    measured, moments = measure(pose.checks, body), np.array([skeleton.joints for skeleton in take])
    for key, (value_deg, error_deg) in measured.items():
        checks = [check for check in pose.checks if check.key == key]
        spreads[key] = float(np.nanstd([*checks[0].value_deg(moments), value_deg]))
        if spreads[key] > _MAX_SPREAD_DEG:
            raise RefusedTake(f"it wobbles by {spreads[key]:.0f}° in the check {checks[0].name}. Hold the pose still")
        targets[key] = value_deg
        for check in checks:
            finding = Finding(check, value_deg, value_deg, error_deg)
            if finding.is_fault:
                reason = f"it is {finding.excess_deg:.0f}° past the limit of the check {check.name}"
                raise RefusedTake(f"{reason}. {check.say.rstrip('.')}" if check.say else reason)
            if finding.excess_deg > 0:
                targets[key] = check.limit_deg
    other_forms = previous.other_forms if previous else ()
    return Template(
        pose=pose,
        reference=as_body(body.joints),
        other_forms=other_forms,
        targets_deg=targets,
        spread_deg=spreads,
        starter=False,
    )


def as_body(joints: Array) -> Body:
    return tuple(map(tuple, (joints - joints[Joint.PELVIS]).round(4).tolist()))


def _require_seen(body: Skeleton) -> None:
    """A side view always hides the far limbs, so one of each pair is enough."""
    for left, right in zip(_CORE[::2], _CORE[1::2], strict=True):
        if not (body.seen[left] or body.seen[right]):
            part = left.name.partition("_")[2].lower()
            raise RefusedTake(f"neither {part} can be seen. Step back, so that the whole body is in the picture")
