"""Opens a camera or a file by name, as a source of frames."""

import codecs
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kiosk.capture.body_tracking_json import BodyTracking
from kiosk.capture.folder.frames import FrameFolder
from kiosk.capture.frame import Source
from kiosk.capture.kinect.device import Kinect
from kiosk.capture.kinect.playback import KinectPlayback, recorded_s
from kiosk.capture.live_camera import Device, LiveCamera
from kiosk.capture.photo import Photo, is_photo
from kiosk.capture.video import Video
from kiosk.capture.webcam import Webcam
from kiosk.errors import KioskError
from kiosk.system.hardware_settings import HardwareSettings

KINECT = "Azure Kinect"


def open_source(name: str | None, wait: bool = False) -> Source:
    """Open `kinect`, `webcam`, `webcam:N`, a file or, with no name, the camera that the Set-up page chose.

    With `wait`, a camera need not be there yet.
    """
    hardware = HardwareSettings.load()
    camera = find_camera(name or hardware.source, hardware.mains_hz)
    return LiveCamera(*camera, wait=wait) if camera else open_file(Path(name or ""))


def find_camera(name: str, mains_hz: int | None) -> tuple[str, Callable[[], Device]] | None:
    """A camera's name in messages and a way to open it, or None if `name` is no camera's."""
    if name.lower() == "kinect":
        return KINECT, partial(Kinect, mains_hz)
    if webcam := re.fullmatch(r"webcam(?::(\d{1,3}))?", name.lower()):
        return name, partial(Webcam, int(webcam[1] or 0))
    return None


def open_file(path: Path) -> Source:
    """Open a photo, video, recording, folder of frames or Body Tracking export. The kind goes by content."""
    try:
        if path.is_dir():
            return FrameFolder(path)
        if not path.is_file():
            cause = "this is a device or a pipe" if path.exists() else "there is no such file"
            raise KioskError(f"{path}: {cause}. Name a photo, a video or a recording.")
        with path.open("rb") as file:
            start = file.read(256)
        if not start:
            raise KioskError(f"{path}: the file is empty. Copy or record it again.")
        if start.removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"{", b"[")):
            return BodyTracking(path)
        if is_photo(path):
            return Photo(path)
        stated_s = recorded_s(path, start)
        return Video(path) if stated_s is None else KinectPlayback(path, stated_s)
    except OSError as error:
        raise KioskError(
            f"{path}: it could not be read ({error.strerror or error}). Check the file and its permissions."
        ) from error
