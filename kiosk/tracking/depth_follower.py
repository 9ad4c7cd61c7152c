"""Follows the member on the mat in colour and depth, and gives metric skeletons in the room's frame."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gcn.recogniser import Network
from kiosk.capture.frame import Depth, Frame
from kiosk.tracking.colour_follower import detection_in_colour
from kiosk.tracking.crop import Crop
from kiosk.tracking.depth_patch import Patch, cut_patch, sample_mm
from kiosk.tracking.follower import Detection
from kiosk.tracking.ground import Ground
from kiosk.tracking.landmarker import Landmarker, Landmarks
from kiosk.tracking.mat import in_zone, occupied_regions, off_mat_m
from kiosk.tracking.search import PERSON_QUALITY, UNCERTAIN_QUALITY, search, whole
from kiosk.tracking.trunk_patch import TrunkPatch, trunk_from_depth
from poses.body.geometry import length
from poses.body.skeleton import ON_LIMB, SEEN_CONFIDENCE, Array, Joint, Skeleton, confidence_from_error

_GROUND_EVERY_S = 2.0
# A limb that depth cannot see is marked as a guess, however well it was guessed. The trunk hides its own far side.
_HIDDEN_CONFIDENCE = 0.9 * SEEN_CONFIDENCE
# A fit that expects to be this far off, on average, has not found a body.
_LOST_CONFIDENCE = 0.2
_UNCERTAIN_CONFIDENCE = 0.6
# One person's middle may move this far between two detections, however close in time.
_STEP_M = 0.25
# A person's top speed, which allows more as the time between detections grows.
_SPEED_M_S = 1.5
# Depth this much nearer than the member's nearest joint is something in front of them.
_IN_FRONT_M = 0.3
# Something in front of more than this share of their joints is a passer-by.
_BLOCKED_SHARE = 0.2
# Unless it was there before, within this: then it is furniture.
_SAME_THING_M = 0.2
_OFF_MAT_M = 0.8
# The colour network chooses its own next crop while it is within this share of the crop from the fitted body.
_AGREEMENT_SHARE = 0.05
_REGIONS_TRIED = 2


class DepthFollower:
    def __init__(self, landmarker: Landmarker, body_fit: Network) -> None:
        self._landmarker, self._body_fit = landmarker, body_fit
        self._ground: Ground | None = None
        self._grounded_s = 0.0
        self._unblocked_mm: Array | None = None  # the depth picture a moment ago, with nobody in front of the member

    def follow(self, frame: Frame, picture: Array, last: Detection) -> Detection | None:
        landmarks = self._landmarker.locate(picture, last.next_crop)
        found = self._fit(frame, landmarks, last)
        return found if found and found.same_person else None

    def find(self, frame: Frame, picture: Array, last: Detection | None, turns: Sequence[int]) -> Detection | None:
        ground, image_mm = self._scene(frame)
        for region in [*occupied_regions(ground, image_mm)[:_REGIONS_TRIED], None]:
            # Black clothes leave no region. Only a full search spends the other turns on the whole picture.
            tried = sorted(turn for turn in turns if region or turn == 0 or len(turns) > 1)
            candidates = search(self._landmarker, picture, region or whole(picture), tried)
            fits = [found for landmarks in candidates if (found := self._fit(frame, landmarks, None))]
            if fits:
                nearest_m = min(off_mat_m(found.skeleton.joints) for found in fits)
                fits = [found for found in fits if off_mat_m(found.skeleton.joints) < nearest_m + _STEP_M]
                best = max(fits, key=lambda found: found.skeleton.confidence.mean() + found.quality)
                return replace(
                    best, same_person=last is not None and _could_be_same_person(last.skeleton, best.skeleton)
                )
        return None

    def is_blocked(self, frame: Frame, last: Detection) -> bool:
        ground, image_mm = self._scene(frame)
        points = ground.to_depth_frame(last.skeleton.joints)
        pictures = image_mm, image_mm if self._unblocked_mm is None else self._unblocked_mm
        z_m, before_m = (sample_mm(each, ground.calibration.depth, points) / 1000 for each in pictures)
        is_new = (z_m > 0) & (z_m < points[:, 2].min() - _IN_FRONT_M) & (abs(z_m - before_m) > _SAME_THING_M)
        return bool(is_new.mean() > _BLOCKED_SHARE)

    def is_better(self, candidate: Detection, current: Detection) -> bool:
        if candidate.same_person:
            return bool(candidate.skeleton.confidence.mean() > current.skeleton.confidence.mean() + 0.05)
        return off_mat_m(current.skeleton.joints) > _OFF_MAT_M > off_mat_m(candidate.skeleton.joints) + _STEP_M

    def is_uncertain(self, current: Detection) -> bool:
        unsure = current.quality < UNCERTAIN_QUALITY and current.skeleton.confidence.mean() < _UNCERTAIN_CONFIDENCE
        return unsure or off_mat_m(current.skeleton.joints) > _OFF_MAT_M

    def _scene(self, frame: Frame) -> tuple[Ground, Array]:
        depth = frame.depth
        assert isinstance(depth, Depth) and depth.image_mm is not None
        if self._ground and self._ground.calibration is not depth.calibration:  # staff have switched cameras
            self._ground = self._unblocked_mm = None
        if self._ground is None or frame.time_s - self._grounded_s >= _GROUND_EVERY_S:
            ground = Ground.from_depth(depth, depth.image_mm)
            # Someone close to the camera can hide the floor for a while.
            if self._ground is None or self._ground.floor_m is None or ground.floor_m is not None:
                self._ground = ground
            self._grounded_s = frame.time_s
        return self._ground, depth.image_mm

    def _fit(self, frame: Frame, landmarks: Landmarks, last: Detection | None) -> Detection | None:
        ground, image_mm = self._scene(frame)
        expected_m = None if last is None else float(length(last.skeleton.joints.mean(axis=0) - ground.camera))
        patch = cut_patch(landmarks, image_mm, ground, expected_m)
        if patch is None:
            return None
        skeleton = self._skeleton(frame.time_s, patch, image_mm, ground)
        if skeleton and skeleton.has_depth:
            found = _detection_with_depth(skeleton, landmarks, image_mm, ground)
            if last is None or frame.time_s == self._grounded_s:
                self._unblocked_mm = image_mm.copy()
        elif landmarks.quality >= (PERSON_QUALITY if skeleton else UNCERTAIN_QUALITY) and (skeleton or last):
            # Colour has the member, so the depth is at fault. Under a newcomer, depth that shows nobody is a poster.
            found = _detection_without_depth(landmarks, frame.time_s, patch, ground)
        else:
            return None
        if not in_zone(found.skeleton.joints[Joint.HEAD :].mean(axis=0)):
            return None
        skeleton = replace(found.skeleton, knows_up=ground.knows_up)
        is_same = last is not None and _could_be_same_person(last.skeleton, skeleton)
        return replace(found, skeleton=skeleton, same_person=is_same)

    def _skeleton(self, time_s: float, patch: Patch, image_mm: Array, ground: Ground) -> Skeleton | None:
        """The body fit's answer, unless that is nobody."""
        inputs = (array[None] for array in (patch.z_mm / 1000, patch.clues, patch.scene))
        stages, error_m, seen_logit, person_logit = self._body_fit(*inputs)
        if person_logit < 0:
            return None
        skeleton = skeleton_from_fit(time_s, patch.to_room(stages[-1, 0]), error_m[0], seen_logit[0])
        under_mm = sample_mm(image_mm, ground.calibration.depth, ground.to_depth_frame(skeleton.joints))
        skeleton = replace(skeleton, measured=skeleton.measured & (under_mm > 0))
        return None if skeleton.has_depth and skeleton.confidence.mean() < _LOST_CONFIDENCE else skeleton


def _detection_with_depth(skeleton: Skeleton, landmarks: Landmarks, image_mm: Array, ground: Ground) -> Detection:
    pixels = ground.to_colour_pixels(skeleton.joints)
    agrees = length(pixels[Joint.HEAD :] - landmarks.pixels).mean() < _AGREEMENT_SHARE * landmarks.next_crop.side
    crop = landmarks.next_crop if agrees else Crop.around_joints(pixels)
    cut_trunk = partial(trunk_from_depth, skeleton.joints, image_mm, ground)
    return Detection(skeleton, pixels, crop, landmarks.quality, False, cut_trunk)


def _detection_without_depth(landmarks: Landmarks, time_s: float, patch: Patch, ground: Ground) -> Detection:
    """The skeleton that colour alone gives, levelled, and put in the room where `patch` is."""
    found, turn = detection_in_colour(landmarks, time_s), ground.room_from_colour * [1, -1, -1]
    shift = patch.to_room(np.append(patch.clues[:, :2].mean(axis=0), 0))
    shift -= turn @ found.skeleton.joints[Joint.HEAD :].mean(axis=0)

    def cut_trunk() -> TrunkPatch:
        trunk = found.cut_trunk()
        return replace(trunk, axes=turn @ trunk.axes, origin=turn @ trunk.origin + shift)

    skeleton = replace(found.skeleton, joints=found.skeleton.joints @ turn.T + shift)
    return replace(found, skeleton=skeleton, cut_trunk=cut_trunk)


def confidence_of_fit(error_m: Array, seen_logit: Array) -> Array:
    confidence = confidence_from_error(error_m)
    return np.where(ON_LIMB & (seen_logit <= 0), np.minimum(confidence, _HIDDEN_CONFIDENCE), confidence)


def skeleton_from_fit(time_s: float, points: Array, error_m: Array, seen_logit: Array) -> Skeleton:
    return Skeleton.from_landmarks(time_s, points, confidence_of_fit(error_m, seen_logit), seen_logit > 0)


def _could_be_same_person(before: Skeleton, after: Skeleton) -> bool:
    reach_m = _STEP_M + _SPEED_M_S * min(after.time_s - before.time_s, 0.2)
    return bool(length(after.joints.mean(axis=0) - before.joints.mean(axis=0)) < reach_m)
