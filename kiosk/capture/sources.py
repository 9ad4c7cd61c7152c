"""Opens whatever the user named."""

import codecs
import re
from pathlib import Path

from kiosk.capture.body_tracking import BodyTracking
from kiosk.capture.frame import Source
from kiosk.capture.kinect import Kinect
from kiosk.capture.kinect_playback import KinectPlayback, recorded_s
from kiosk.capture.live import Live
from kiosk.capture.photo import Photo, is_photo
from kiosk.capture.video import Video
from kiosk.capture.webcam import Webcam
from kiosk.errors import KioskError


def open_source(name: str, wait: bool = False) -> Source:
    """`kinect`, `webcam`, `webcam:N`, or a file. With `wait`, a camera need not be there yet."""
    if name.lower() == "kinect":
        return Live("Azure Kinect", Kinect, wait=wait)
    if webcam := re.fullmatch(r"webcam(?::(\d{1,3}))?", name.lower()):
        return Live(name, lambda: Webcam(int(webcam[1] or 0)), wait=wait)
    return open_file(Path(name))


def open_file(path: Path) -> Source:
    """Chosen by content, not by extension."""
    try:
        if not path.is_file():
            cause = "this is a folder or a device" if path.exists() else "there is no such file"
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
