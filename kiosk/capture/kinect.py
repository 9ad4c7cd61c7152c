"""A live Azure Kinect. It has been run against the SDK with no device and against a scripted one, never hardware."""

import contextlib
from collections.abc import Callable

from kiosk.capture.frame import Frame
from kiosk.capture.kinect_sdk import Converter, load_sdk
from kiosk.errors import KioskError

_TIMEOUT_MS = 500
# The IMU gives about 53 samples a frame, and its queue holds some seconds of them.
_IMU_SAMPLES_A_READ = 400


class Kinect:
    def __init__(self) -> None:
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
        self._device = sdk.PyK4A(config)
        try:
            self._device.start()
            self._converter = Converter("Azure Kinect", self._device.calibration, config.color_format)
        except sdk.K4AException as error:
            self.close()
            raise KioskError(
                "The Azure Kinect is plugged in but would not start. Close other programs that use it, install the "
                "udev rules, and run from a graphical session with OpenGL 4.4."
            ) from error

    def read(self) -> Callable[[], Frame] | None:
        try:
            capture = self._device.get_capture(_TIMEOUT_MS)
            with contextlib.suppress(self._sdk.K4ATimeoutException):
                for _ in range(_IMU_SAMPLES_A_READ):
                    if sample := self._device.get_imu_sample(0):
                        self._converter.feel(sample)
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
