"""A live Azure Kinect. It has been run through the SDK over a stand-in device, and never on hardware."""

import contextlib
import os
from collections.abc import Callable
from typing import Any

from kiosk.capture.frame import Frame
from kiosk.capture.kinect.sdk_conversion import Converter, load_sdk
from kiosk.errors import KioskError

_TIMEOUT_MS = 500
# The IMU gives about 53 samples a frame, and its queue holds half a second of them.
_IMU_SAMPLES_A_READ = 400
_POWERLINE_CODES = {50: 1, 60: 2}


class Kinect:
    def __init__(self, mains_hz: int | None = None) -> None:
        """Open and start the camera. With no `mains_hz`, it keeps its own flicker filter."""
        self._sdk = sdk = load_sdk()
        if sdk.connected_device_count() == 0:
            raise KioskError(
                "No Azure Kinect was found. Check its power and its USB 3 cable. "
                "To try the kiosk without one, use --source webcam or `yoga-kiosk demo`."
            )
        config = sdk.Config(
            color_resolution=sdk.ColorResolution.RES_720P,
            color_format=sdk.ImageFormat.COLOR_MJPG,
            depth_mode=sdk.DepthMode.NFOV_UNBINNED,
            camera_fps=sdk.FPS.FPS_30,
            synchronized_images_only=True,
        )
        # "Thread safe" means that pyk4a holds the GIL while it waits, which would stop every other thread.
        self._device = sdk.PyK4A(config, thread_safe=False)
        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            self._open()
            self._start()
            self._converter = Converter("Azure Kinect", self._device.calibration, config.color_format)
            self._set_colour_controls(mains_hz)
            undo.pop_all()

    def read(self) -> Callable[[], Frame] | None:
        try:
            capture = self._device.get_capture(_TIMEOUT_MS)
            self._converter.add_imu_samples(self._queued_imu_samples())
        except self._sdk.K4ATimeoutException:
            return None
        except self._sdk.K4AException as error:
            raise KioskError("The Azure Kinect stopped answering. Check its cables.") from error
        return lambda: self._converter.frame(capture, 0.0)

    def close(self) -> None:
        # Stopping a device that never started crashes the process.
        with contextlib.suppress(self._sdk.K4AException):
            if self._device.is_running:
                self._device.stop()
            elif self._device.opened:
                self._device.close()

    def _open(self) -> None:
        try:
            self._device.open()
        except self._sdk.K4AException as error:
            raise KioskError(
                "The Azure Kinect is plugged in but cannot be opened. Only one program can hold it, so close the "
                "kiosk or use its Set-up page. Otherwise install the udev rules."
            ) from error

    def _start(self) -> None:
        try:
            self._device.start()
        except self._sdk.K4AException as error:
            remedy = (
                "Check its power supply, and that the PC's graphics driver has OpenGL 4.4."
                if os.environ.get("DISPLAY")
                else "Its depth engine needs a graphical session, and this program has no DISPLAY."
            )
            raise KioskError(f"The Azure Kinect is plugged in but would not start. {remedy}") from error

    def _set_colour_controls(self, mains_hz: int | None) -> None:
        """Set automatic exposure and white balance, and the flicker filter.

        The camera keeps whatever another program set, such as a manual exposure, until its power is cut.
        """
        try:
            self._device.exposure_mode_auto = self._device.whitebalance_mode_auto = True
            if mains_hz:
                self._device.powerline_frequency = _POWERLINE_CODES[mains_hz]
        except self._sdk.K4AException as error:
            raise KioskError("The Azure Kinect's colour camera refused its settings. Check its cables.") from error

    def _queued_imu_samples(self) -> list[dict[str, Any]]:
        """Drain the IMU's queue.

        The GIL is held throughout: these calls never wait, and winning it back after each could take 5 ms.
        """
        samples: list[dict[str, Any]] = []
        self._device.thread_safe = True
        try:
            with contextlib.suppress(self._sdk.K4ATimeoutException):
                while len(samples) < _IMU_SAMPLES_A_READ:
                    samples.append(self._device.get_imu_sample(0))
        finally:
            self._device.thread_safe = False
        return samples
