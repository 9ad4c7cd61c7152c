"""The live cameras that the kiosk can use, by the names that `--source` and the Set-up page give them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Self

from kiosk.capture.frame import Device
from kiosk.capture.kinect.device import Kinect
from kiosk.capture.mirroring import FlippedDevice
from kiosk.capture.realsense.device import RealSense
from kiosk.capture.webcam import Webcam, connected_webcams
from kiosk.system.hardware_settings import HardwareSettings

KINECT = "Azure Kinect"
REALSENSE = "RealSense"
_DEPTH_CAMERAS: dict[str, tuple[str, Callable[[int | None], Device]]] = {
    "kinect": (KINECT, Kinect),
    "realsense": (REALSENSE, RealSense),
}


@dataclass(frozen=True)
class CameraChoice:
    """A camera, and how to run it."""

    source: str  # as `--source` names it
    mains_hz: int | None = None
    mirrored: bool = False  # its picture comes mirrored

    @classmethod
    def as_saved(cls, source: str, settings: HardwareSettings) -> Self:
        """A camera with what staff have chosen for it under Set-up."""
        return cls(source, settings.mains_hz, source in settings.mirrored_cameras)

    @property
    def name(self) -> str:
        """Its name in messages."""
        return _DEPTH_CAMERAS[self.source][0] if self.source in _DEPTH_CAMERAS else self.source

    @property
    def needs_mains(self) -> bool:
        """Whether the kiosk sets its flicker filter."""
        return self.source in _DEPTH_CAMERAS

    def open(self) -> Device:
        return FlippedDevice(self._open_as_it_is) if self.mirrored else self._open_as_it_is()

    def _open_as_it_is(self) -> Device:
        if self.source in _DEPTH_CAMERAS:
            return _DEPTH_CAMERAS[self.source][1](self.mains_hz)
        return Webcam(int(self.source.removeprefix("webcam:")))


def camera_source(name: str) -> str | None:
    """The one spelling of a camera's name that is saved, or None if `name` is no camera's."""
    if webcam := re.fullmatch(r"webcam(?::(\d{1,3}))?", name.lower()):
        return f"webcam:{int(webcam[1] or 0)}"
    return name.lower() if name.lower() in _DEPTH_CAMERAS else None


def offered_cameras() -> dict[str, str]:
    """The cameras that staff can choose, with their labels. A RealSense is offered once its extra is installed."""
    webcams = {f"webcam:{number}": f"Webcam {number}: {name}" for number, name in connected_webcams().items()}
    return {"kinect": KINECT, **({"realsense": REALSENSE} if find_spec("pyrealsense2") else {}), **webcams}
