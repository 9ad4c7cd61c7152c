"""Follows the member on the mat in colour and depth, and gives metric skeletons in the room's frame."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gcn.recogniser import Network
from kiosk.capture.frame import Depth, Frame
from kiosk.tracking.crop import Crop
from kiosk.tracking.depth_patch import cut_patch, sample_mm
from kiosk.tracking.follower import Detection
from kiosk.tracking.ground import Ground
from kiosk.tracking.landmarker import Landmarker, Landmarks
from kiosk.tracking.mat import in_zone, occupied_regions, off_mat_m
from kiosk.tracking.search import UNCERTAIN_QUALITY, search, whole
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
            tried = sorted(turn for turn in turns if region or turn == 0)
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
        inputs = (array[None] for array in (patch.z_mm / 1000, patch.clues, patch.scene))
        stages, error_m, seen_logit, person_logit = self._body_fit(*inputs)
        points = patch.to_room(stages[-1, 0])
        skeleton = skeleton_from_fit(frame.time_s, points, error_m[0], seen_logit[0])
        if person_logit < 0 or skeleton.confidence.mean() < _LOST_CONFIDENCE or not in_zone(points.mean(axis=0)):
            return None
        if last is None or frame.time_s == self._grounded_s:
            self._unblocked_mm = image_mm.copy()
        under_m = sample_mm(image_mm, ground.calibration.depth, ground.to_depth_frame(skeleton.joints))
        skeleton = replace(skeleton, measured=skeleton.measured & (under_m > 0), knows_up=ground.knows_up)
        pixels = ground.to_colour_pixels(skeleton.joints)
        agrees = length(pixels[Joint.HEAD :] - landmarks.pixels).mean() < _AGREEMENT_SHARE * landmarks.next_crop.side
        crop = landmarks.next_crop if agrees else Crop.around_joints(pixels)
        return Detection(
            skeleton,
            pixels,
            crop,
            landmarks.quality,
            last is not None and _could_be_same_person(last.skeleton, skeleton),
        )


def confidence_of_fit(error_m: Array, seen_logit: Array) -> Array:
    confidence = confidence_from_error(error_m)
    return np.where(ON_LIMB & (seen_logit <= 0), np.minimum(confidence, _HIDDEN_CONFIDENCE), confidence)


def skeleton_from_fit(time_s: float, points: Array, error_m: Array, seen_logit: Array) -> Skeleton:
    return Skeleton.from_landmarks(time_s, points, confidence_of_fit(error_m, seen_logit), seen_logit > 0)


def _could_be_same_person(before: Skeleton, after: Skeleton) -> bool:
    reach_m = _STEP_M + _SPEED_M_S * min(after.time_s - before.time_s, 0.2)
    return bool(length(after.joints.mean(axis=0) - before.joints.mean(axis=0)) < reach_m)
