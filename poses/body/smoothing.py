"""Makes one member's skeletons agree over time: sides stay put, holds are smooth, and bones keep their length."""

from dataclasses import replace

import numpy as np

from poses.body.geometry import length
from poses.body.skeleton import JOINT_COUNT, PARENTS, TWINS, Array, Joint, Skeleton, add_midline

# A low-pass filter whose cut-off rises as a joint pulls away from it, so holds are smooth and moves do not lag.
_STILL_HZ = 0.4
_HZ_PER_M = 250.0
_PULL_HZ = 2.5
# A pull of less than this is mostly the tracker's noise.
_NOISE_M = 0.012
# A swap is a jump of at least this much, that exchanging left and right would all but remove.
_SWAP_JUMP_M = 0.12
_SWAP_LEFT_OVER = 0.45
# Undoing a swap goes on only until the tracker has said the new thing for as long as the old, or this long.
_SWAP_MEMORY_S = 3.0
_UPPER, _LOWER = np.arange(Joint.LEFT_EAR, Joint.LEFT_HIP), np.arange(Joint.LEFT_HIP, JOINT_COUNT)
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
        """The steadied skeleton, and for each of its joints which of the given ones it came from."""
        order = np.arange(JOINT_COUNT)
        if self._last is not None:
            step_s = max(skeleton.time_s - self._last.time_s, 1e-3)
            order = self._unswapped(skeleton.joints, self._last.joints, step_s)
            joints = self._smoothed(skeleton.joints[order], self._last.joints, step_s)
            skeleton = Skeleton(skeleton.time_s, joints, skeleton.confidence[order], skeleton.measured[order])
        self._last = skeleton
        # Without depth, a bone's length holds the error in z, and spreading that would spoil x and y.
        return (replace(skeleton, joints=self._with_known_bones(skeleton)) if skeleton.has_depth else skeleton), order

    def _unswapped(self, joints: Array, before: Array, step_s: float) -> Array:
        order = np.arange(JOINT_COUNT)
        for number, half in enumerate((_UPPER, _LOWER)):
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
