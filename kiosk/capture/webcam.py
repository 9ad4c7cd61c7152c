"""A plain webcam, through OpenCV."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import cv2

from kiosk.capture.frame import Frame
from kiosk.errors import KioskError

_DEVICES = Path("/sys/class/video4linux")


class Webcam:
    def __init__(self, number: int) -> None:
        self._number = number
        self._camera = cv2.VideoCapture(number)
        if not self._camera.isOpened():
            raise KioskError(
                f"No webcam number {number} was found. Plug it in and close other programs that use it, "
                f"or try --source webcam:{number + 1}."
            )
        self._camera.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        self._camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)

    def read(self) -> Callable[[], Frame]:
        got, bgr = self._camera.read()
        if not got:
            raise KioskError(f"Webcam {self._number} stopped sending pictures. Check its cable.")
        return lambda: Frame(0.0, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))

    def close(self) -> None:
        self._camera.release()


def connected_webcams() -> dict[int, str]:
    """The connected webcams' names, by number.

    Linux lists a camera's metadata as a second device, whose index is not 0.
    """
    found = {}
    for device in _DEVICES.glob("video*"):
        with contextlib.suppress(OSError, ValueError):  # it was unplugged just now
            if int((device / "index").read_text()) == 0:
                found[int(device.name.removeprefix("video"))] = (device / "name").read_text(errors="replace").strip()
    return dict(sorted(found.items()))
