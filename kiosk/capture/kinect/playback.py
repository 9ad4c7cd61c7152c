"""An Azure Kinect `.mkv` recording, through the SDK."""

from collections.abc import Iterator
from pathlib import Path

import av
from pydantic import ValidationError

from kiosk.capture.frame import Frame
from kiosk.capture.kinect.calibration import RawCalibration
from kiosk.capture.kinect.sdk_conversion import Converter, load_sdk
from kiosk.errors import KioskError, first_validation_error

_MATROSKA = b"\x1a\x45\xdf\xa3"
# The IMU is read this far ahead, so that the first frame has a stable gravity direction too.
_IMU_LEAD_S = 0.25
# A recording whose frames stop this long before its stated end has been cut short.
_CUT_SHORT_S = 0.5


def recorded_s(path: Path, start: bytes) -> float | None:
    """The length that a Kinect recording states, or None for any other file.

    The SDK gives the length of what is left, so it cannot tell that a file was cut.
    """
    if not start.startswith(_MATROSKA):
        return None
    try:
        with av.open(f"file:{path}", format="matroska", container_options={"probesize": "32"}) as container:
            has_depth = any(stream.metadata.get("title") == "DEPTH" for stream in container.streams)
            return (container.duration or 0) / av.time_base if has_depth else None
    except av.FFmpegError:
        return None


class KinectPlayback:
    live = False
    still = False

    def __init__(self, path: Path, stated_s: float) -> None:
        self.name, self.length_s = str(path), stated_s
        if self.name.encode(errors="replace").decode() != self.name:
            raise KioskError(f"{path}: the Kinect software cannot open a path with such letters. Rename the file.")
        self._sdk = load_sdk(self.name)
        self._playback = self._sdk.PyK4APlayback(path)
        try:
            self._playback.open()
            self._configuration = self._playback.configuration
            RawCalibration.model_validate_json(self._playback.calibration_raw)
            self._converter = Converter(self.name, self._playback.calibration, self._configuration["color_format"])
        except (self._sdk.K4AException, ValueError) as error:
            cause = f" ({first_validation_error(error)})" if isinstance(error, ValidationError) else ""
            raise KioskError(
                f"{path}: the Kinect recording or its calibration is damaged{cause}. Copy or record it again."
            ) from error
        self._imu_us = -1 if self._configuration["imu_track_enabled"] else float("inf")

    def __iter__(self) -> Iterator[Frame]:
        start_us, stamp_us = None, 0
        try:
            while True:
                capture = self._playback.get_next_capture()
                if capture.color is None and capture.depth is None:
                    continue
                capture_us = capture.depth_timestamp_usec if capture.color is None else capture.color_timestamp_usec
                stamp_us = max(stamp_us, capture_us)
                start_us = stamp_us if start_us is None else start_us
                self._read_imu_until(stamp_us + _IMU_LEAD_S * 1e6)
                yield self._converter.frame(capture, (stamp_us - start_us) / 1e6)
        except EOFError:
            played_us = stamp_us - self._configuration["start_timestamp_offset_usec"]
            if start_us is not None and played_us / 1e6 > self.length_s - _CUT_SHORT_S:
                return
        except self._sdk.K4AException:
            pass
        played_s = (stamp_us - (start_us or 0)) / 1e6
        raise KioskError(
            f"{self.name}: the Kinect recording is damaged or cut short after {played_s:.1f} s. Copy it again."
        )

    def _read_imu_until(self, stamp_us: float) -> None:
        samples = []
        try:
            while self._imu_us < stamp_us:
                samples.append(self._playback.get_next_imu_sample())
                self._imu_us = samples[-1]["acc_timestamp"]
        except (EOFError, self._sdk.K4AException):
            self._imu_us = float("inf")
        self._converter.add_imu_samples(samples)

    def close(self) -> None:
        self._playback.close()
