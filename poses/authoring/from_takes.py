"""Makes a template from a take: the steady part of someone showing a pose."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from poses.body.details import DETAIL_NAMES, Details
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import CORE_JOINTS, Array, Joint, Skeleton, mirror_joints
from poses.grading.scoring import Finding
from poses.grading.uncertainty import ErrorScales, is_exact_enough, measure
from poses.recognition.similarity import difference_deg, heading_rad, with_likely_z
from poses.template import Body, DetailValues, Pose, Template

# A take in which a check's measure wanders more than this is too wobbly to be anyone's target.
_MAX_SPREAD_DEG = 5.0
_STEADY_READINGS = 20  # two seconds
# Further than this from the pose's last reference, a take shows some other pose.
_SAME_POSE_DEG = 35.0
# A pose that is the same on both sides is left as it was shown.
_SIDE_MARGIN_DEG = 2.0
# What a new take leaves as it was.
_OF_OTHER_FORMS = "other_forms", "other_details", "easier_figure", "easier_is_apart", "easier_props"


class RefusedTake(ValueError):
    """A take that cannot become a template. The message says why, in words for an instructor."""

    @classmethod
    def as_another_pose(cls, pose: Pose) -> Self:
        return cls(f"it does not look like {pose.name}. Show that pose, or record this one under a new name")


def steadiest_part(take: Sequence[Skeleton]) -> Sequence[Skeleton]:
    """The part of a take in which the visible joints move least."""
    if len(take) <= _STEADY_READINGS:
        return take
    joints = np.array([skeleton.joints for skeleton in take]) * Skeleton.mean(take).confidence[:, None]
    start = int(sliding_window_view(joints, _STEADY_READINGS, axis=0).var(axis=-1).sum(axis=(1, 2)).argmin())
    return take[start : start + _STEADY_READINGS]


def make_template(
    pose: Pose, takes: Sequence[Sequence[Skeleton]], previous: Template | None = None, scales: ErrorScales | None = None
) -> Template:
    """Make a template from the average of `takes`.

    A check that none of them can judge keeps its target from `previous`.
    """
    takes = [
        _on_left_side(pose, take, previous.forms if previous else Skeleton.mean(takes[0]).joints[None])
        for take in takes
    ]
    measured = [_measure_take(pose, take, scales) for take in takes]
    targets, spreads = (dict(previous.targets_deg), dict(previous.spread_deg)) if previous else ({}, {})
    for key in dict.fromkeys(key for take in measured for key in take):
        values, wobbles = np.array([take[key] for take in measured if key in take]).T
        targets[key], spreads[key] = float(values.mean()), float(np.hypot(values.std(), wobbles.mean()))
    bodies = [np.array(as_body(Skeleton.mean(take).joints)) for take in takes]
    reference = np.mean([body @ yaw_matrix(heading_rad(body, bodies[0])).T for body in bodies], axis=0)
    readings = [details for take in takes if (details := Skeleton.mean(take).details)]
    others = previous.model_dump(include=set(_OF_OTHER_FORMS)) if previous else {}
    return Template(
        pose=pose,
        reference=as_body(reference),
        details=as_detail_values(Details.mean(readings).values) if readings else {},
        targets_deg=targets,
        spread_deg=spreads,
        starter=False,
        **others,
    )


def _on_left_side(pose: Pose, take: Sequence[Skeleton], known_forms: Array) -> Sequence[Skeleton]:
    body = Skeleton.mean(take)
    _require_seen(body)
    left_deg, right_deg = (
        difference_deg(joints, known_forms).min() for joints in (body.joints, mirror_joints(body.joints))
    )
    if min(left_deg, right_deg) > _SAME_POSE_DEG:
        raise RefusedTake.as_another_pose(pose)
    is_right = right_deg < left_deg - _SIDE_MARGIN_DEG
    return [with_likely_z(skeleton.mirrored() if is_right else skeleton, known_forms) for skeleton in take]


def _measure_take(pose: Pose, take: Sequence[Skeleton], scales: ErrorScales | None) -> dict[str, tuple[float, float]]:
    """Measure a take: each probe's value and wobble, by key.

    A value past a limit by no more than its error is set on the limit.
    """
    shown = measure(pose.probes, Skeleton.mean(take), scales or {})
    measured = {
        each.key: shown[each.key]
        for each in pose.probes
        if each.key in shown and is_exact_enough(each, shown[each.key][1])
    }
    moments = np.array([each.joints for each in take])
    results = {
        probe.key: (measured[probe.key][0], float(np.nanstd([*probe.value_deg(moments), measured[probe.key][0]])))
        for probe in pose.probes
        if probe.key in measured
    }
    for check in (check for check in pose.checks if check.key in measured):
        finding, wobble_deg = Finding(check, *measured[check.key], check.limit_deg), results[check.key][1]
        if wobble_deg > _MAX_SPREAD_DEG:
            raise RefusedTake(f"it wobbles by {wobble_deg:.0f}° in the check {check.name}. Hold the pose still")
        if finding.is_fault:
            reason = f"it is {finding.excess_deg:.0f}° past the limit of the check {check.name}"
            raise RefusedTake(f"{reason}. {check.as_typed.rstrip('.')}" if check.say else reason)
        if finding.excess_deg > 0:
            results[check.key] = check.limit_deg, wobble_deg
    return results


def as_body(joints: Array) -> Body:
    """Joints as a template stores them: centred on the pelvis, and rounded."""
    return tuple(map(tuple, (joints - joints[Joint.PELVIS]).round(4).tolist()))


def as_detail_values(details: Array) -> DetailValues:
    """Details as a template stores them: by name, and rounded."""
    return dict(zip(DETAIL_NAMES, details.round(1).tolist(), strict=True))


def _require_seen(body: Skeleton) -> None:
    """Refuse a take that shows neither of a pair of joints. One is enough, as a side view hides the far limbs."""
    for left, right in zip(CORE_JOINTS[::2], CORE_JOINTS[1::2], strict=True):
        if not (body.seen[left] or body.seen[right]):
            part = left.name.partition("_")[2].lower()
            raise RefusedTake(f"neither {part} can be seen. Step back, so that the whole body is in the picture")
