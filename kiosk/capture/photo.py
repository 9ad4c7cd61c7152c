"""A photo, as a source of one frame."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from kiosk.capture.frame import Frame
from kiosk.errors import KioskError
from poses.body.skeleton import Array

MAX_PIXELS = 80_000_000
# The networks see 256 pixels across the body, so more than this is wasted work.
LONGEST_SIDE_PX = 1920
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF", "HEIF", "GIF")

register_heif_opener()


def is_photo(path: Path) -> bool:
    """Whether the file is a still image. It goes by content, so a wrong or missing extension does no harm."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            return image.format != "GIF" or not getattr(image, "is_animated", False)
    except Image.DecompressionBombError:
        return True
    except UnidentifiedImageError:
        return False
    except (ValueError, SyntaxError, EOFError):
        return True  # a damaged one, which reading will explain


def read_photo(path: Path) -> Array:
    """Read a photo as upright RGB, with any transparency over white."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX))
            return to_rgb(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise KioskError(
            f"{path}: the photo has over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise KioskError(f"{path}: the photo is damaged ({str(error).strip()}). Copy or save it again.") from error


def to_rgb(image: Image.Image) -> Array:
    """Decode an image of any mode as 8-bit RGB, with any transparency over white."""
    image.load()
    if image.mode.startswith("I;16"):  # converting would clip it to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("RGB"))


class Photo:
    live = False
    still = True
    length_s = 0.0

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._picture = read_photo(path)

    def __iter__(self) -> Iterator[Frame]:
        yield Frame(0.0, self._picture)

    def close(self) -> None:
        """The file was closed as soon as it was read."""
