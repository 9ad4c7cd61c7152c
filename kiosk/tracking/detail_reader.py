"""Reads the back's curve, the shoulders, the head and the feet from a skeleton and the patch around its trunk."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gcn.recogniser import Network
from kiosk.tracking.trunk_patch import TrunkPatch
from poses.body.details import Details
from poses.body.geometry import feet_out_deg, frame_from, head_angles_deg, length, unit
from poses.body.skeleton import Array, Joint, Skeleton

CLUES = 101
# Where the chest's own directions are among them.
CHEST_LEFT = slice(10, 13)
CHEST_FORWARD = slice(13, 16)
# A body is read at most this often, since a reading costs about half as much as finding the joints.
_SOONEST_S = 0.28
# One that has stayed where it was is still read this often, since a back can round while the joints stay.
_LATEST_S = 0.85
# It has not stayed when its trunk and head have moved this far on average, against its hips.
_MOVED_M = 0.03
_TRUNK_AND_HEAD = slice(Joint.NECK, Joint.LEFT_ELBOW)


def detail_clues(joints: Array, confidence: Array, up: Array, has_depth: Array) -> Array:
    """What the network reads beside the picture. (n, joints, 3) in the patch's frame, to (n, `CLUES`)."""

    def line(start: Joint, end: Joint) -> Array:
        return unit(joints[:, end] - joints[:, start])

    hips, shoulders = line(Joint.RIGHT_HIP, Joint.LEFT_HIP), line(Joint.RIGHT_SHOULDER, Joint.LEFT_SHOULDER)
    trunk, ears = line(Joint.PELVIS, Joint.NECK), line(Joint.RIGHT_EAR, Joint.LEFT_EAR)
    face = unit(line(Joint.LEFT_EAR, Joint.HEAD) + line(Joint.RIGHT_EAR, Joint.HEAD))
    chest, head = frame_from(trunk, np.cross(shoulders, trunk)), frame_from(np.cross(face, ears), face)
    angles_deg = [head_angles_deg(chest.swapaxes(1, 2) @ head), feet_out_deg(joints)]
    ear_heights_m = (
        joints[:, Joint.LEFT_EAR : Joint.LEFT_SHOULDER] - joints[:, Joint.LEFT_SHOULDER : Joint.LEFT_ELBOW]
    ) @ trunk[..., None]
    return np.column_stack(
        [
            *(each / 30 for each in angles_deg),
            ear_heights_m[..., 0] * 20 - 4,
            hips,
            shoulders,
            chest[..., 2],
            face,
            2.5 * joints[:, Joint.HEAD :].reshape(len(joints), -1),
            confidence[:, Joint.HEAD :],
            up,
            has_depth,
            4 * length(joints[:, Joint.NECK] - joints[:, Joint.PELVIS]) - 2,
            10 * length(joints[:, Joint.LEFT_SHOULDER] - joints[:, Joint.RIGHT_SHOULDER]) - 3,
        ]
    )


def read_details(network: Network, skeleton: Skeleton, patch: TrunkPatch) -> Details:
    joints = (skeleton.joints - patch.origin) @ patch.axes
    clues = detail_clues(joints[None], skeleton.confidence[None], patch.axes[1:2], np.array([patch.has_depth]))
    values, errors = network(patch.picture[None], clues)
    return Details(values[0].astype(float), errors[0].astype(float))


class DetailReader:
    """Gives each skeleton of one member its details, reading them afresh only when that is due."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._read: Skeleton | None = None

    def forget(self) -> None:
        self._read = None

    def __call__(self, skeleton: Skeleton, cut_trunk: Callable[[], TrunkPatch]) -> Skeleton:
        if self._read is None or _is_stale(self._read, skeleton):
            self._read = replace(skeleton, details=read_details(self._network, skeleton, cut_trunk()))
        return replace(skeleton, details=self._read.details)


def _is_stale(read: Skeleton, now: Skeleton) -> bool:
    before, after = (each.joints[_TRUNK_AND_HEAD] - each.joints[Joint.PELVIS] for each in (read, now))
    return now.time_s - read.time_s >= (_SOONEST_S if length(after - before).mean() > _MOVED_M else _LATEST_S)
