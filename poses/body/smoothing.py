"""Smooths one member's skeletons over time: undoes left-right swaps, filters jitter, and keeps bones' lengths."""

from dataclasses import replace

import numpy as np

from poses.body.geometry import length
from poses.body.skeleton import JOINT_COUNT, PARENTS, TWINS, Array, Joint, Skeleton, add_midline

# The low-pass filter's cut-off for a joint at rest, which keeps holds smooth.
_STILL_HZ = 0.4
# The cut-off rises this fast with the pull, a joint's offset from its filtered place, so that moves do not lag.
_HZ_PER_M = 250.0
# The cut-off with which the pull itself is filtered.
_PULL_HZ = 2.5
# A pull of less than this is mostly the tracker's noise.
_NOISE_M = 0.012
# A left-right swap makes the joints jump by at least this much.
_SWAP_JUMP_M = 0.12
# A jump is a swap when exchanging left and right leaves less than this share of it.
_SWAP_LEFT_OVER = 0.45
# A swap is undone only until it has lasted as long as the sides before it did, and for at most this long.
_SWAP_MEMORY_S = 3.0
_UPPER_BODY = np.arange(Joint.LEFT_EAR, Joint.LEFT_HIP)
_LOWER_BODY = np.arange(Joint.LEFT_HIP, JOINT_COUNT)
# (2, 2, 2): upper and lower bones, of arms and legs, left and right. Each is named by its far joint.
_LIMB_BONES = np.array([[Joint.LEFT_ELBOW, Joint.LEFT_KNEE], [Joint.LEFT_WRIST, Joint.LEFT_ANKLE]])[..., None] + [0, 1]
_LENGTH_MEMORY = 300.0


class Smoother:
    def __init__(self) -> None:
        self._last: Skeleton | None = None
        self._pull = np.zeros((JOINT_COUNT, 3))
        self._agreed_s = [0.0, 0.0]
        self._bone_sums, self._bone_weights = np.zeros((2, 2)), np.zeros((2, 2))

    def __call__(self, skeleton: Skeleton) -> tuple[Skeleton, Array]:
        """Return the smoothed skeleton, and for each of its joints the index of the input joint that it came from."""
        order = np.arange(JOINT_COUNT)
        if self._last is not None:
            step_s = max(skeleton.time_s - self._last.time_s, 1e-3)
            order = self._unswapped(skeleton.joints, self._last.joints, step_s)
            joints = self._smoothed(skeleton.joints[order], self._last.joints, step_s)
            skeleton = replace(
                skeleton,
                joints=joints,
                confidence=skeleton.confidence[order],
                measured=skeleton.measured[order],
                details=skeleton.details if (np.diff(order) > 0).all() else None,  # they were read from swapped sides
            )
        self._last = skeleton
        # Without depth, a bone's length holds the error in z, and spreading that would spoil x and y.
        return (replace(skeleton, joints=self._with_known_bones(skeleton)) if skeleton.has_depth else skeleton), order

    def _unswapped(self, joints: Array, before: Array, step_s: float) -> Array:
        order = np.arange(JOINT_COUNT)
        for number, half in enumerate((_UPPER_BODY, _LOWER_BODY)):
            as_is, swapped = (length(joints[rows] - before[half]).mean() for rows in (half, TWINS[half]))
            is_swap = as_is > _SWAP_JUMP_M and swapped < _SWAP_LEFT_OVER * as_is
            self._agreed_s[number] = min(self._agreed_s[number] + (-step_s if is_swap else step_s), _SWAP_MEMORY_S)
            if is_swap and self._agreed_s[number] > 0:
                order[half] = TWINS[half]
            elif is_swap:
                self._agreed_s[number] = 0.0
        return order

    def _smoothed(self, joints: Array, before: Array, step_s: float) -> Array:
        def share(cutoff_hz: Array | float) -> Array:
            return np.asarray(1 - np.exp(-2 * np.pi * cutoff_hz * step_s))[..., None]

        self._pull += share(_PULL_HZ) * (joints - before - self._pull)
        cutoff_hz = _STILL_HZ + _HZ_PER_M * np.maximum(length(self._pull) - _NOISE_M, 0)
        return add_midline((before + share(cutoff_hz) * (joints - before))[Joint.HEAD :])

    def _with_known_bones(self, skeleton: Skeleton) -> Array:
        """Learn each limb bone's length, and share any difference between its ends, most to the less certain."""
        joints, uncertainty = skeleton.joints.copy(), 1.02 - skeleton.confidence
        near = PARENTS[_LIMB_BONES]
        weights = (skeleton.confidence[_LIMB_BONES] * skeleton.confidence[near]) ** 2 + 1e-6
        keep = 1 - 1 / _LENGTH_MEMORY
        self._bone_sums = keep * self._bone_sums + (weights * length(joints[_LIMB_BONES] - joints[near])).sum(axis=-1)
        self._bone_weights = keep * self._bone_weights + weights.sum(axis=-1)
        for _ in range(3):
            for far, wanted_m in zip(_LIMB_BONES, self._bone_sums / self._bone_weights, strict=True):
                start = PARENTS[far]
                bones = joints[far] - joints[start]
                excess = bones * (1 - wanted_m[:, None] / np.maximum(length(bones), 1e-6))[..., None]
                far_share = (uncertainty[far] / (uncertainty[far] + uncertainty[start]))[..., None]
                joints[far] -= excess * far_share
                joints[start] += excess * (1 - far_share)
        return add_midline(joints[Joint.HEAD :])
