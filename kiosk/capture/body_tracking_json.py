"""Skeletons that Microsoft's Body Tracking SDK exported as JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from kiosk.capture.frame import Frame
from kiosk.capture.mounting import MAT_DISTANCE_M
from kiosk.errors import KioskError, first_validation_error
from poses.body.geometry import UP, frame_from, length
from poses.body.skeleton import LANDMARKS, Array, Joint, Skeleton

MAX_BYTES = 100_000_000
# Each list, object and number costs far more memory than its few bytes. A real export of MAX_BYTES has fewer.
_MAX_ITEMS = 15_000_000
# The file has no gravity. A level Kinect's depth camera looks 6° down, so this is the best guess at up.
_CAMERA_TILT_RAD = np.radians(6)
_ROOM_FROM_DEPTH = frame_from(
    np.array([0, -np.cos(_CAMERA_TILT_RAD), -np.sin(_CAMERA_TILT_RAD)]), np.array([0, 0, -1.0])
).T
_MAT_XZ_M = np.array([0, -MAT_DISTANCE_M])
# The SDK does not say which joints it guessed.
_CONFIDENCE = 0.7
_HEEL_BELOW_ANKLE_M = 0.05

_Millimetres = Annotated[float, Field(gt=-1e5, lt=1e5)]


class _Body(BaseModel):
    body_id: int
    joint_positions: Annotated[
        list[tuple[_Millimetres, _Millimetres, _Millimetres]],
        Field(max_length=100, fail_fast=True),
        AfterValidator(np.array),
    ]


class _Frame(BaseModel):
    timestamp_usec: Annotated[int, Field(ge=0, lt=10**18)]
    bodies: Annotated[list[_Body], Field(fail_fast=True)] = []


class _Export(BaseModel):
    joint_names: Annotated[list[str], Field(fail_fast=True)]
    frames: Annotated[list[_Frame], Field(fail_fast=True)]


def _read(path: Path) -> _Export:
    """Parse an export. Each body becomes an array as soon as it is parsed, so memory stays near the file's size."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if text.count(",") + 4 * (text.count("[") + text.count("{")) > _MAX_ITEMS:
        raise ValueError("it has too many items")
    return _Export.model_validate(
        json.loads(text, object_hook=lambda item: _Body.model_validate(item) if "joint_positions" in item else item)
    )


def _sdk_name(joint: Joint) -> str:
    """The SDK's name for a joint. It has no heel, so the ankle stands in and is lowered afterwards."""
    side, _, part = joint.name.partition("_")
    return "NOSE" if joint is Joint.HEAD else f"{ {'TOE': 'FOOT', 'HEEL': 'ANKLE'}.get(part, part) }_{side}"


class BodyTracking:
    live = False
    still = False

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        if path.stat().st_size > MAX_BYTES:
            raise KioskError(f"{path}: the file is over {MAX_BYTES // 10**6} MB. Export a shorter recording.")
        try:
            self._export = _read(path)
        except (ValueError, RecursionError) as error:
            cause = first_validation_error(error) if isinstance(error, ValidationError) else error
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else cause
            raise KioskError(
                f"{path}: this is not a whole Body Tracking SDK export ({cause}). Export it again."
            ) from error
        stamps_us = [frame.timestamp_usec for frame in self._export.frames] or [0]
        self.length_s = (max(stamps_us) - min(stamps_us)) / 1e6
        names = [name.upper() for name in self._export.joint_names]
        if missing := sorted({_sdk_name(joint) for joint in LANDMARKS} - set(names)):
            raise KioskError(f"{path}: joint_names lacks {', '.join(missing)}. Export it again with every joint.")
        if any(len(body.joint_positions) != len(names) for frame in self._export.frames for body in frame.bodies):
            raise KioskError(f"{path}: a body does not have one position for each of joint_names. Export it again.")
        self._rows = [names.index(_sdk_name(joint)) for joint in LANDMARKS]

    def __iter__(self) -> Iterator[Frame]:
        """Yield one body's skeletons while the SDK tracks it, and then those of whoever is nearest the mat."""
        frames = sorted(self._export.frames, key=lambda frame: frame.timestamp_usec)
        followed = -1
        for frame in frames:
            time_s = (frame.timestamp_usec - frames[0].timestamp_usec) / 1e6
            bodies = {body.body_id: self._landmarks_m(body) for body in frame.bodies}
            if not bodies:
                yield Frame(time_s)
                continue
            if followed not in bodies:
                followed = min(bodies, key=lambda number: float(length(bodies[number].mean(axis=0)[::2] - _MAT_XZ_M)))
            # `measured` stays false: with no gravity or hidden-joint flags, these are trusted as little as a webcam's.
            count = len(LANDMARKS)
            yield Frame(
                time_s,
                skeleton=Skeleton.from_landmarks(
                    time_s, bodies[followed], np.full(count, _CONFIDENCE), np.zeros(count)
                ),
            )

    def _landmarks_m(self, body: _Body) -> Array:
        points = np.array(body.joint_positions)[self._rows] / 1000 @ _ROOM_FROM_DEPTH.T
        points[[LANDMARKS.index(Joint.LEFT_HEEL), LANDMARKS.index(Joint.RIGHT_HEEL)]] -= UP * _HEEL_BELOW_ANKLE_M
        return points

    def close(self) -> None:
        """The file was closed as soon as it was read."""
