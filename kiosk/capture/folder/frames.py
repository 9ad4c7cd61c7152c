"""Numbered colour and depth images in a folder, as a source."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from kiosk.capture.folder.camera_json import CAMERA_JSON, read_camera_json
from kiosk.capture.frame import Depth, Frame, LazyPicture
from kiosk.capture.lens import Lens
from kiosk.capture.photo import to_rgb
from kiosk.errors import KioskError
from poses.body.skeleton import Array

_IMAGE_NAME = re.compile(r"([0-9]+)\.(?:jpe?g|png)", re.IGNORECASE)
_DAMAGED = (OSError, ValueError, SyntaxError, EOFError)
# No recording lasts a day, so numbers that span more are clock times.
_LONGEST_S = 24 * 3600
# An 8K picture with no compression is smaller than this.
_MAX_IMAGE_BYTES = 300_000_000


class FrameFolder:
    """`colour/NNNN.jpg`, `depth/NNNN.png` and `camera.json`. An image that is missing or damaged counts as dropped."""

    live = False

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        if not (path / CAMERA_JSON).is_file():
            raise KioskError(
                f"{path}: this is a folder with no {CAMERA_JSON}. Name a photo, a video, a recording, "
                f"or a folder that holds colour/, depth/ and {CAMERA_JSON}."
            )
        self._calibration, fps = read_camera_json(path / CAMERA_JSON)
        self._colour_files, self._depth_files = _numbered_images(path / "colour"), _numbered_images(path / "depth")
        numbers = sorted(self._colour_files.keys() | self._depth_files.keys())
        self.still = len(numbers) == 1
        if not (fps or self.still):
            raise KioskError(f"{path}: it has {len(numbers)} frames, but {CAMERA_JSON} gives no fps. Add the rate.")
        if fps and numbers[-1] - numbers[0] > _LONGEST_S * fps:
            raise KioskError(
                f"{path}: frames {numbers[0]} to {numbers[-1]} at {fps:g} a second would last over a day. "
                "Name the images by frame number, and check fps."
            )
        self._times_s = {number: (number - numbers[0]) / (fps or 1) for number in numbers}
        self.length_s = self._times_s[numbers[-1]]
        if not any(map(_is_whole, self)):
            raise KioskError(
                f"{path}: no frame has both colour and depth that can be read. "
                "Give each pair of images the same number, or copy the folder again."
            )

    def __iter__(self) -> Iterator[Frame]:
        for number, time_s in self._times_s.items():
            colour = _open_image(self._colour_files.get(number), self._calibration.colour)
            picture = None if colour is None else LazyPicture(colour.size, partial(_rgb, colour))
            yield Frame(time_s, picture, Depth(self._depth_mm(number), self._calibration, up=None))

    def close(self) -> None:
        """Each file was closed as soon as it was read."""

    def _depth_mm(self, number: int) -> Array | None:
        image = _open_image(self._depth_files.get(number), self._calibration.depth)
        if image is None:
            return None
        if image.mode != "I;16":
            raise KioskError(
                f"{self._depth_files[number]}: this is not a 16-bit grey PNG, so it cannot hold millimetres. "
                "Export the depth itself, not a picture of it."
            )
        try:
            image.load()
        except _DAMAGED:
            return None
        return np.array(image, dtype=np.uint16)


def _is_whole(frame: Frame) -> bool:
    return frame.depth is not None and frame.depth.image_mm is not None and frame.colour is not None


def _numbered_images(folder: Path) -> dict[int, Path]:
    """A folder's images by their number. Files with other names are passed over."""
    images: dict[int, Path] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if (name := _IMAGE_NAME.fullmatch(path.name)) and path.is_file():
            first = images.setdefault(int(name[1]), path)
            if first != path:
                raise KioskError(f"{folder}: {first.name} and {path.name} have the same number. Remove one.")
    if not images:
        raise KioskError(f"{folder}: there are no numbered images here. Name them as 0001.jpg or 0001.png.")
    return images


def _open_image(path: Path | None, lens: Lens) -> Image.Image | None:
    """Read an image and check its size, without decoding it. None if it is missing or damaged."""
    try:
        if path is None or path.stat().st_size > _MAX_IMAGE_BYTES:
            return None
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(path.read_bytes()), formats=("JPEG", "PNG"))
    except Image.DecompressionBombError as error:
        raise KioskError(f"{path}: the image is far larger than {CAMERA_JSON} says. Export it again.") from error
    except _DAMAGED:
        return None
    if image.size != (lens.width, lens.height):
        raise KioskError(
            f"{path}: the image is {image.width}×{image.height}, but {CAMERA_JSON} says {lens.width}×{lens.height}. "
            "Give the lens for the size at which the images were saved."
        )
    return image


def _rgb(image: Image.Image) -> Array | None:
    """Decode a picture as it is stored. Turning it by its EXIF would part it from its lens and its depth."""
    try:
        return to_rgb(image)
    except _DAMAGED:
        return None
