"""Writes frames as a recording that the Azure Kinect SDK opens. Its own recorder needs a device."""

import json
import struct
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from kiosk.capture.frame import Frame
from kiosk.capture.lens import Calibration, Lens
from kiosk.errors import KioskError
from poses.body.skeleton import Array

_GRAVITY = 9.81
# How the accelerometer sits in a Kinect: its x points back, its y left and its z down.
_IMU_FROM_DEPTH = np.array([[0, 0, -1], [-1, 0, 0], [0, 1, 0]]) @ Rotation.from_euler("x", -6, degrees=True).as_matrix()
_COLOUR_TRACK = 1
_DEPTH_TRACK = 2
_IMU_TRACK = 3


def write_recording(path: Path, frames: Iterable[Frame], fps: int = 30) -> int:
    """Write `frames` to a Kinect `.mkv`, and return how many were written.

    `fps` is 5, 15 or 30. The file is readable by its owner alone.
    """
    captures = ((frame, frame.depth) for frame in frames if frame.depth)
    first = next(captures, None)
    if first is None or (first[1].calibration.colour.height, first[1].calibration.depth.height) != (720, 576):
        raise KioskError(f"{path} was not written: only a Kinect in 720p and NFOV unbinned can be recorded.")
    count, end_us, calibration = 0, 0, first[1].calibration
    path.touch(mode=0o600)
    with path.open("wb") as file:
        file.write(_element(0x1A45DFA3, _text(0x4282, "matroska"), _number(0x4287, 2), _number(0x4285, 2)))
        file.write(_element(0x18538067))
        start = file.tell()
        file.write(_header(calibration, fps, 0))
        try:
            for frame, depth in chain([first], captures):
                count, end_us = count + 1, round(frame.time_s * 1e6)
                file.write(_cluster(frame.colour, depth.image_mm, depth.up, end_us))
        finally:
            size = file.tell() - start
            file.seek(start - 8)
            file.write(_size(size) + _header(calibration, fps, end_us))
    return count


def _size(size: int) -> bytes:
    """Encode a Matroska element's size. Always eight bytes, so that the header can be rewritten in place."""
    return (size | 1 << 56).to_bytes(8)


def _element(identifier: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    return identifier.to_bytes((identifier.bit_length() + 7) // 8) + _size(len(content)) + content


def _number(identifier: int, value: int) -> bytes:
    return _element(identifier, value.to_bytes(8))


def _text(identifier: int, value: str) -> bytes:
    return _element(identifier, value.encode())


def _header(calibration: Calibration, fps: int, duration_us: int) -> bytes:
    def track(number: int, name: str, kind: int, codec: str, *more: bytes) -> bytes:
        return _element(
            0xAE,
            _number(0xD7, number),
            _number(0x73C5, number),
            _number(0x83, kind),
            _text(0x536E, name),
            _text(0x86, codec),
            *more,
        )

    def video(number: int, name: str, lens: Lens, fourcc: bytes, bits: int) -> bytes:
        bitmap_info = struct.pack(
            "<IiiHH4sI16x", 40, lens.width, lens.height, 1, bits, fourcc, lens.width * lens.height * bits // 8
        )
        picture = _element(0xE0, _number(0xB0, lens.width), _number(0xBA, lens.height))
        return track(
            number, name, 1, "V_MS/VFW/FOURCC", _element(0x63A2, bitmap_info), _number(0x23E383, 10**9 // fps), picture
        )

    def tag(name: str, value: str) -> bytes:
        return _element(0x7373, _element(0x63C0), _element(0x67C8, _text(0x45A3, name), _text(0x4487, value)))

    info = (
        _number(0x2AD7B1, 1000),
        _element(0x4489, struct.pack(">d", duration_us)),
        _text(0x4D80, "yoga-kiosk"),
        _text(0x5741, "yoga-kiosk"),
    )
    tracks = (
        video(_COLOUR_TRACK, "COLOR", calibration.colour, b"MJPG", 24),
        video(_DEPTH_TRACK, "DEPTH", calibration.depth, b"b16g", 16),
        track(_IMU_TRACK, "IMU", 0x11, "S_K4A/IMU"),
    )
    attachment = (
        _text(0x466E, "calibration.json"),
        _text(0x4660, "application/octet-stream"),
        _number(0x46AE, 1),
        _text(0x465C, _calibration_json(calibration)),
    )
    return b"".join(
        [
            _element(0xEC, bytes(16)),  # the SDK skips a segment's first element
            _element(0x1549A966, *info),
            _element(0x1654AE6B, *tracks),
            _element(0x1941A469, _element(0x61A7, *attachment)),
            _element(0x1254C367, tag("K4A_DEPTH_MODE", "NFOV_UNBINNED"), tag("K4A_COLOR_MODE", "MJPG_720P")),
        ]
    )


def _cluster(colour: Array | None, depth_mm: Array | None, up: Array | None, time_us: int) -> bytes:
    blocks = {}
    if colour is not None:
        blocks[_COLOUR_TRACK] = cv2.imencode(
            ".jpg", cv2.cvtColor(colour, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 88]
        )[1].tobytes()
    if depth_mm is not None:
        blocks[_DEPTH_TRACK] = depth_mm.astype(">u2").tobytes()
    if up is not None:
        blocks[_IMU_TRACK] = struct.pack(
            "<Q3fQ3f", time_us * 1000, *(_IMU_FROM_DEPTH @ up * _GRAVITY), time_us * 1000, 0, 0, 0
        )
    simple_blocks = (_element(0xA3, bytes([0x80 | track, 0, 0, 0x80]), content) for track, content in blocks.items())
    return _element(0x1F43B675, _number(0xE7, time_us), *simple_blocks)


def _calibration_json(calibration: Calibration) -> str:
    """The calibration as the SDK's JSON.

    The SDK stores lenses as fractions of the whole sensor, from which each mode takes a scaled window.
    """

    def pose(rotation: Array, translation_m: Array) -> dict[str, Any]:
        return {"Rotation": rotation.ravel().tolist(), "Translation": translation_m.tolist()}

    def camera(
        lens: Lens,
        names: tuple[str, str],
        scaled: tuple[int, int],
        sensor: tuple[int, int],
        corner: tuple[int, int],
        rt: dict[str, Any],
    ) -> dict[str, Any]:
        centre = (np.array([lens.cx, lens.cy]) + corner + 0.5) / scaled
        parameters = [*centre, *np.divide([lens.fx, lens.fy], scaled), *lens.radial, 0, 0, *lens.tangential[::-1]]
        return {
            "Intrinsics": {
                "ModelParameterCount": 14,
                "ModelParameters": parameters,
                "ModelType": "CALIBRATION_LensDistortionModelBrownConrady",
            },
            "Location": f"CALIBRATION_CameraLocation{names[0]}",
            "Purpose": f"CALIBRATION_CameraPurpose{names[1]}",
            "MetricRadius": 1.7,
            "Rt": rt,
            "SensorWidth": sensor[0],
            "SensorHeight": sensor[1],
        }

    def inertial(kind: str) -> dict[str, Any]:
        return {
            "SensorType": f"CALIBRATION_InertialSensorType_{kind}",
            "Rt": pose(_IMU_FROM_DEPTH, np.zeros(3)),
            "BiasTemperatureModel": [0] * 12,
            "BiasUncertainty": [0] * 3,
            "MixingMatrixTemperatureModel": np.kron(np.eye(3).ravel(), [1, 0, 0, 0]).tolist(),
            "ModelTypeMask": 0,
            "Noise": [0] * 6,
            "SecondOrderScaling": [0] * 9,
            "TemperatureBounds": [5, 60],
            "TemperatureC": 0,
        }

    cameras = [
        camera(
            calibration.depth, ("D0", "Depth"), (1024, 1024), (1024, 1024), (192, 180), pose(np.eye(3), np.zeros(3))
        ),
        camera(
            calibration.colour,
            ("PV0", "PhotoVideo"),
            (1280, 960),
            (4096, 3072),
            (0, 120),
            pose(calibration.colour_from_depth, calibration.offset_m),
        ),
    ]
    return json.dumps(
        {
            "CalibrationInformation": {
                "Cameras": cameras,
                "InertialSensors": [inertial("Gyro"), inertial("Accelerometer")],
            }
        }
    )
