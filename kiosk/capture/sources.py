"""Opens a camera or a file by name, as a source of frames."""

import codecs
from dataclasses import replace
from pathlib import Path

from kiosk.capture.body_tracking_json import BodyTracking
from kiosk.capture.cameras import CameraChoice, camera_source
from kiosk.capture.folder.frames import FrameFolder
from kiosk.capture.frame import Source
from kiosk.capture.kinect.playback import KinectPlayback, recorded_s
from kiosk.capture.live_camera import LiveCamera
from kiosk.capture.mirroring import FlippedFile
from kiosk.capture.photo import Photo, is_photo
from kiosk.capture.realsense.playback import RealSensePlayback, recording_suffix
from kiosk.capture.video import Video
from kiosk.errors import KioskError
from kiosk.system.hardware_settings import HardwareSettings


def open_source(name: str | None, wait: bool = False, mirrored: bool = False) -> Source:
    """Open `kinect`, `realsense`, `webcam`, `webcam:N`, a file or, with no name, the camera that Set-up chose.

    With `wait`, a camera need not be there yet. A source is flipped back if `mirrored`, or if Set-up says that it is.
    """
    settings = HardwareSettings.load()
    camera = camera_source(name or settings.source)
    if camera is None:
        return open_file(Path(name or ""), mirrored)
    choice = CameraChoice.as_saved(camera, settings)
    return LiveCamera(replace(choice, mirrored=mirrored or choice.mirrored), wait=wait)


def open_file(path: Path, mirrored: bool = False) -> Source:
    """Open a photo, video, recording, folder of frames or Body Tracking export. A `mirrored` one is flipped back."""
    source = _open_by_content(path)
    return FlippedFile(source) if mirrored else source


def _open_by_content(path: Path) -> Source:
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
        if suffix := recording_suffix(start):
            return RealSensePlayback(path, suffix)
        if is_photo(path):
            return Photo(path)
        stated_s = recorded_s(path, start)
        return Video(path) if stated_s is None else KinectPlayback(path, stated_s)
    except OSError as error:
        raise KioskError(
            f"{path}: it could not be read ({error.strerror or error}). Check the file and its permissions."
        ) from error
