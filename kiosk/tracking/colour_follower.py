"""Skeletons from a webcam, video or photo, which have no depth and no gravity."""

from collections.abc import Sequence

import numpy as np

from kiosk.capture.frame import Frame
from kiosk.tracking.follower import Detection
from kiosk.tracking.landmarker import Landmarker, Landmarks
from kiosk.tracking.search import PERSON_QUALITY, UNCERTAIN_QUALITY, most_prominent, search, whole
from poses.body.geometry import length
from poses.body.skeleton import Array, Joint, Skeleton, add_midline

_HIPS = [Joint.LEFT_HIP - Joint.HEAD, Joint.RIGHT_HIP - Joint.HEAD]
# A heat map that peaks below this is spread over several places, whatever the visibility says.
_SHARP = 0.6
# Landmarks that have moved less than this share of the crop belong to the same person.
_SAME_PLACE = 0.1
_CLEARLY_BETTER = 0.06


def confidence_in_colour(visibility: Array, sharpness: Array) -> Array:
    return visibility * np.minimum(sharpness / _SHARP, 1)


def skeleton_from_colour(landmarks: Landmarks, time_s: float) -> Skeleton:
    """Build a skeleton from colour alone, centred on the hips and with the picture's up as up.

    Across the picture the pixels are more exact than the network's 3D, which gives only the scale and z.
    """
    flat = landmarks.pixels - landmarks.pixels[_HIPS].mean(axis=0)
    metres_per_px = np.linalg.norm(landmarks.shape_m[:, :2]) / (np.linalg.norm(flat) + 1e-6)
    points = np.column_stack([flat * metres_per_px, landmarks.shape_m[:, 2]]) * [1, -1, -1]
    confidence = confidence_in_colour(landmarks.visibility, landmarks.sharpness)
    return Skeleton.from_landmarks(time_s, points, confidence, np.zeros(len(points), dtype=bool))


def detection_in_colour(landmarks: Landmarks, time_s: float, same_person: bool = False) -> Detection:
    return Detection(
        skeleton_from_colour(landmarks, time_s),
        add_midline(landmarks.pixels),
        landmarks.next_crop,
        landmarks.quality,
        same_person,
    )


class ColourFollower:
    def __init__(self, landmarker: Landmarker) -> None:
        self._landmarker = landmarker

    def follow(self, frame: Frame, picture: Array, last: Detection) -> Detection | None:
        landmarks = self._landmarker.locate(picture, last.next_crop)
        return detection_in_colour(landmarks, frame.time_s, True) if landmarks.quality >= PERSON_QUALITY else None

    def find(self, frame: Frame, picture: Array, last: Detection | None, turns: Sequence[int]) -> Detection | None:
        candidates = search(self._landmarker, picture, whole(picture), turns)
        if not candidates:
            return None
        best = max(most_prominent(candidates, picture), key=lambda landmarks: landmarks.quality)
        moved_px = np.inf if last is None else length(best.pixels - last.pixels[Joint.HEAD :]).mean()
        return detection_in_colour(best, frame.time_s, moved_px < _SAME_PLACE * best.next_crop.side)

    def is_blocked(self, frame: Frame, last: Detection) -> bool:
        """Always false: without depth, someone passing in front cannot be detected."""
        return False

    def is_better(self, candidate: Detection, current: Detection) -> bool:
        return candidate.quality > current.quality + _CLEARLY_BETTER

    def is_uncertain(self, current: Detection) -> bool:
        return current.quality < UNCERTAIN_QUALITY
