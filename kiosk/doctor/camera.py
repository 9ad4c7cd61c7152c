"""Checks of the camera and where it hangs, from a few seconds of its frames."""

from collections.abc import Iterable, Iterator

import numpy as np

from kiosk.capture.frame import Depth, Frame
from kiosk.capture.lens import Lens
from kiosk.capture.mounting import CAMERA_HEIGHT_M, MAT_DISTANCE_M, MOST_TILT_DEG
from kiosk.doctor.check_result import CheckResult
from kiosk.tracking.ground import Ground
from poses.body.skeleton import Array

_MIN_FPS = 25.0
_MIN_VALID_SHARE = 0.3
_HEIGHT_M = (0.7, 1.6)
_MAT_CORNERS_M = np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]]) * [0.915, 0, 0.305] - [0, 0, MAT_DISTANCE_M]
# By check: the points that a member of 2 m reaches, as (x, y, nearer than the mat's centre) in metres, and the remedy.
_REACHES = {
    "raised hands": ([[0, 2.4, 0], [0, 0, 0]], "Level the camera, or move the mat back to 3 m."),
    "lying body": (
        [[-1.1, 0, 0.3], [1.1, 0, 0.3]],
        "Tip the camera down a little, lower it, or move the mat back to 3 m.",
    ),
}


class CameraCheck:
    """Checks the frame rate, depth and placement from the frames that it is given.

    It keeps only the last depth image.
    """

    def __init__(self) -> None:
        self._times_s: list[float] = []
        self._depth: Depth | None = None

    def add(self, frame: Frame) -> None:
        if frame.size:
            self._times_s.append(frame.time_s)
        if frame.depth and frame.depth.image_mm is not None:
            self._depth = frame.depth

    def watch(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            self.add(frame)
            yield frame

    def mat_pixels(self) -> Array | None:
        """Where the mat's corners belong in the colour picture, if depth shows a floor. (4, 2)."""
        ground = self._ground()
        return ground.to_colour_pixels(_MAT_CORNERS_M) if ground and ground.floor_m else None

    def _ground(self) -> Ground | None:
        depth = self._depth
        return Ground.from_depth(depth, depth.image_mm) if depth and depth.image_mm is not None else None

    def results(self, name: str) -> list[CheckResult]:
        if not self._times_s:
            return [
                CheckResult(
                    "camera",
                    False,
                    f"{name} opened but sent no picture.",
                    "Use a USB 3 port of its own, and its power supply.",
                )
            ]
        fps = (len(self._times_s) - 1) / max(self._times_s[-1] - self._times_s[0], 1e-3)
        return [
            CheckResult("camera", True, f"{name} sends pictures."),
            CheckResult(
                "frame rate",
                fps >= _MIN_FPS,
                f"{fps:.0f} frames a second.",
                "It should be 30. Use a USB 3 port with no hub, and more light.",
            ),
            *self._depth_results(),
        ]

    def _depth_results(self) -> Iterator[CheckResult]:
        depth, ground = self._depth, self._ground()
        if ground is None or depth is None or depth.image_mm is None:
            yield CheckResult(
                "depth", False, "There is none, so checks that need it stay silent.", "Use a depth camera."
            )
            return
        valid = float((depth.image_mm > 0).mean())
        yield CheckResult(
            "depth",
            valid >= _MIN_VALID_SHARE,
            f"{valid:.0%} of the picture has depth.",
            "Keep sunlight and mirrors out of view, and clean the camera's window.",
        )
        right_up, _, forward_up = ground.room_from_colour[1]
        pitch_deg, roll_deg = np.degrees(np.arcsin([forward_up, right_up]))
        way = "up" if pitch_deg > 0 else "down"
        tilt = f"The camera looks {abs(pitch_deg):.0f}° {way} and is rolled {abs(roll_deg):.0f}°."
        yield CheckResult("tilt", bool(max(abs(pitch_deg), abs(roll_deg)) <= MOST_TILT_DEG), tilt, "Level it.")
        if ground.floor_m is None:
            yield CheckResult(
                "floor", False, "No floor is in view.", "Clear the floor, lay the mat, and level the camera."
            )
            return
        fits = _HEIGHT_M[0] <= ground.floor_m <= _HEIGHT_M[1]
        yield CheckResult(
            "floor", fits, f"The camera is {ground.floor_m:.2f} m above it.", f"Mount it at about {CAMERA_HEIGHT_M} m."
        )
        for check, (reach, remedy) in _REACHES.items():
            points = np.array(reach) - [0, 0, MAT_DISTANCE_M]
            calibration = ground.calibration
            fits = _inside(ground.to_colour_pixels(points), calibration.colour) and _inside(
                calibration.depth.project(ground.to_depth_frame(points)), calibration.depth
            )
            yield CheckResult(
                check, fits, f"{'In' if fits else 'Out of'} view for a tall member {MAT_DISTANCE_M} m away.", remedy
            )


def check_mains(mains_hz: int | None) -> CheckResult:
    """Check that a mains frequency has been chosen. Without it, lights flicker in a depth camera's pictures."""
    finding = f"{mains_hz} Hz." if mains_hz else "No frequency has been chosen."
    return CheckResult("mains", bool(mains_hz), finding, "Choose it under Set-up: 60 Hz in most of America, else 50.")


def _inside(pixels: Array, lens: Lens) -> bool:
    return bool(((pixels >= 0) & (pixels < (lens.width, lens.height))).all())
