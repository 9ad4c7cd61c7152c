"""A live RealSense. It has been run through the SDK over its software device, and never on hardware."""

import contextlib
import logging
from collections import deque
from collections.abc import Callable
from typing import Any

from kiosk.capture.frame import Frame
from kiosk.capture.realsense.sdk_conversion import (
    COLOUR_FORMATS,
    Acceleration,
    Converter,
    acceleration,
    load_sdk,
    new_context,
    usable_modes,
)
from kiosk.errors import KioskError

_TIMEOUT_MS = 500
_FPS = 30
_COLOUR_SIZE = (1280, 720)
# The size at which the D435 and D455 measure best.
_DEPTH_SIZE = (848, 480)
# Over a second's worth, at the IMU's slowest rates.
_IMU_QUEUE_SAMPLES = 128
_POWERLINE_CODES = {50: 1, 60: 2}
_log = logging.getLogger(__name__)


class RealSense:
    def __init__(self, mains_hz: int | None = None) -> None:
        """Open and start the first camera. With no `mains_hz`, it keeps its own flicker filter."""
        self._context, self._pairs = new_context(), load_sdk().syncer()
        self._imu_samples: deque[Acceleration] = deque(maxlen=_IMU_QUEUE_SAMPLES)
        self._opened: list[Any] = []
        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            try:
                self._device = self._find_device()
                self._start_pictures(mains_hz)
            except RuntimeError as error:
                raise KioskError(
                    f"The RealSense is plugged in but would not start ({str(error).strip()}). Only one program can "
                    "hold it, so close the kiosk or use its Set-up page. Otherwise install the udev rules."
                ) from error
            self._start_imu()
            undo.pop_all()

    def read(self) -> Callable[[], Frame] | None:
        """Wait for a pair of images. An unplugged camera only falls silent, which `LiveCamera` notices."""
        try:
            arrived, images = self._pairs.try_wait_for_frames(_TIMEOUT_MS)
        except RuntimeError as error:
            raise KioskError("The RealSense stopped answering. Check its cable.") from error
        self._converter.add_imu_samples([self._imu_samples.popleft() for _ in range(len(self._imu_samples))])
        if not (arrived and (colour := images.get_color_frame()) and (depth := images.get_depth_frame())):
            return None
        frame = self._converter.frame(colour, depth, 0.0)
        return lambda: frame

    def close(self) -> None:
        # Either call fails on a sensor that never started or has been unplugged.
        while self._opened:
            sensor = self._opened.pop()
            with contextlib.suppress(RuntimeError):
                sensor.stop()
            with contextlib.suppress(RuntimeError):
                sensor.close()

    def _find_device(self) -> Any:
        """The first RealSense. The SDK also lists plain webcams, which have no depth."""
        device = next((each for each in self._context.query_devices() if usable_modes(each, "depth")), None)
        if device is None:
            raise KioskError(
                "No RealSense was found. Check its USB 3 cable, and install the udev rules. "
                "To try the kiosk without one, use --source webcam or `yoga-kiosk demo`."
            )
        return device

    def _start_pictures(self, mains_hz: int | None) -> None:
        colour_modes = usable_modes(self._device, "color")
        if not colour_modes:
            raise KioskError("This RealSense has no colour camera. Use one that has, such as a D455.")
        colour_sensor, colour = _nearest_mode(colour_modes, _COLOUR_SIZE)
        depth_sensor, depth = _nearest_mode(usable_modes(self._device, "depth"), _DEPTH_SIZE)
        self._converter = Converter("RealSense", colour, depth)
        # On some models one sensor gives both, and a sensor can be opened only once.
        if depth in colour_sensor.get_stream_profiles():
            self._start(colour_sensor, [colour, depth], self._pairs)
        else:
            self._start(depth_sensor, [depth], self._pairs)
            self._start(colour_sensor, [colour], self._pairs)
        _set_colour_controls(colour_sensor, mains_hz)

    def _start_imu(self) -> None:
        """Start the accelerometer if there is one. Without it, up comes from the floor."""
        try:
            if modes := usable_modes(self._device, "accel"):
                sensor, profile = min(modes, key=lambda mode: mode[1].fps())
                self._start(sensor, [profile], lambda sample: self._imu_samples.append(acceleration(sample)))
        except RuntimeError as error:
            _log.warning(
                f"The RealSense's IMU would not start ({str(error).strip()}), so up is taken from the floor. "
                "Install the udev rules, and plug it in again."
            )

    def _start(self, sensor: Any, profiles: list[Any], destination: Any) -> None:
        sensor.open(profiles)
        self._opened.append(sensor)
        sensor.start(destination)


def _nearest_mode(modes: list[tuple[Any, Any]], size: tuple[int, int]) -> tuple[Any, Any]:
    """The mode that is nearest to 30 frames a second, and then to `size`. A USB 2 port offers fewer."""

    def distance(mode: tuple[Any, Any]) -> tuple[int, int, int]:
        profile = mode[1].as_video_stream_profile()
        name = profile.format().name
        return (
            abs(profile.fps() - _FPS),
            abs(profile.width() - size[0]) + abs(profile.height() - size[1]),
            list(COLOUR_FORMATS).index(name) if name in COLOUR_FORMATS else 0,
        )

    return min(modes, key=distance)


def _set_colour_controls(sensor: Any, mains_hz: int | None) -> None:
    """Set automatic exposure and white balance, a steady frame rate in dim light, and the flicker filter."""
    controls = {"enable_auto_exposure": 1, "enable_auto_white_balance": 1, "auto_exposure_priority": 0}
    if mains_hz:
        controls["power_line_frequency"] = _POWERLINE_CODES[mains_hz]
    for name, value in controls.items():
        if sensor.supports(option := getattr(load_sdk().option, name)):
            try:
                sensor.set_option(option, value)
            except RuntimeError:
                _log.warning(f"The RealSense refused to set {name}, and keeps its own. Update its firmware.")
