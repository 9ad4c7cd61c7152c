"""Turns the Azure Kinect SDK's calibrations, captures and IMU samples into ours."""

import ctypes
import functools
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import cv2
import numpy as np

from kiosk.capture.frame import Depth, Frame, LazyPicture
from kiosk.capture.gravity import GravityMean
from kiosk.capture.lens import Calibration, Lens
from kiosk.errors import KioskError
from poses.body.skeleton import Array

_COLOUR_SIZES = {
    "RES_720P": (1280, 720),
    "RES_1080P": (1920, 1080),
    "RES_1440P": (2560, 1440),
    "RES_1536P": (2048, 1536),
    "RES_2160P": (3840, 2160),
    "RES_3072P": (4096, 3072),
}
_DEPTH_SIZES = {
    "NFOV_2X2BINNED": (320, 288),
    "NFOV_UNBINNED": (640, 576),
    "WFOV_2X2BINNED": (512, 512),
    "WFOV_UNBINNED": (1024, 1024),
}
# The running mean covers about this many samples, a second's worth at the IMU's 1.6 kHz.
_IMU_WINDOW_SAMPLES = 1600


def load_sdk(needed_for: str = "Azure Kinect") -> ModuleType:
    os.environ.setdefault("K4A_ENABLE_LOG_TO_STDOUT", "0")
    try:
        import pyk4a
    except ImportError as error:
        raise KioskError(
            f"{needed_for}: the Kinect software could not be loaded ({error}). Run `make install`, "
            "or install yoga-kiosk with its `kinect` extra."
        ) from error
    _make_none_immortal()
    return pyk4a


@functools.cache
def _make_none_immortal() -> None:
    """Give None more references than pyk4a can ever use up.

    It drops one that it does not own for each timeout and each missing image. An empty IMU queue is a timeout on
    every frame, so Python 3.11 would abort within the hour. From 3.12, None is immortal already.
    """
    if sys.version_info < (3, 12):
        ctypes.c_ssize_t.from_address(id(None)).value += 2**40


class Converter:
    """Makes `Frame`s from the captures and IMU samples of one open device or recording."""

    def __init__(self, name: str, sdk_calibration: Any, colour_format: Any) -> None:
        cameras = load_sdk().CalibrationType
        colour_size = _COLOUR_SIZES.get(sdk_calibration.color_resolution.name)
        depth_size = _DEPTH_SIZES.get(sdk_calibration.depth_mode.name)
        if colour_size is None or depth_size is None:
            raise KioskError(f"{name}: the kiosk needs both colour and depth. Record again with both switched on.")

        def lens(camera: Any, size: tuple[int, int]) -> Lens:
            (fx, _, cx), (_, fy, cy), _ = sdk_calibration.get_camera_matrix(camera).tolist()
            k1, k2, p1, p2, *rest = sdk_calibration.get_distortion_coefficients(camera).tolist()
            return Lens(*size, fx, fy, cx, cy, (k1, k2, *rest), (p1, p2))

        rotation, offset_m = sdk_calibration.get_extrinsic_parameters(cameras.DEPTH, cameras.COLOR)
        self.calibration = Calibration(
            lens(cameras.COLOR, colour_size), lens(cameras.DEPTH, depth_size), rotation, offset_m[0]
        )
        self._depth_from_imu = sdk_calibration.get_extrinsic_parameters(cameras.ACCEL, cameras.DEPTH)[0]
        self._colour_format = colour_format.name
        self._gravity = GravityMean(_IMU_WINDOW_SAMPLES)

    def add_imu_samples(self, samples: Sequence[dict[str, Any]]) -> None:
        """Add accelerometer samples to the running mean that estimates gravity."""
        accelerations = np.reshape([sample["acc_sample"] for sample in samples], (-1, 3))
        self._gravity.add(accelerations @ self._depth_from_imu.T)

    def frame(self, capture: Any, time_s: float) -> Frame:
        size = self.calibration.colour.width, self.calibration.colour.height
        picture = None if capture.color is None else LazyPicture(size, lambda: self._rgb(capture.color))
        return Frame(time_s, picture, Depth(capture.depth, self.calibration, self._gravity.up))

    def _rgb(self, image: Array) -> Array | None:
        """Decode a colour image. None for a damaged JPEG, which USB errors cause."""
        if self._colour_format == "COLOR_MJPG":
            return cv2.imdecode(image, cv2.IMREAD_COLOR_RGB)
        codes = {
            "COLOR_BGRA32": cv2.COLOR_BGRA2RGB,
            "COLOR_NV12": cv2.COLOR_YUV2RGB_NV12,
            "COLOR_YUY2": cv2.COLOR_YUV2RGB_YUY2,
        }
        return cv2.cvtColor(image, codes[self._colour_format])
