"""Turns the picture that a studio uploads into a small PNG that shows on the dark screen."""

import io
import warnings

from PIL import Image, ImageDraw, ImageOps, ImageStat

from kiosk.errors import KioskError
from kiosk.system.colours import luminance

MAX_BYTES = 5_000_000
# A small file can unpack to a huge picture.
_MAX_PIXELS = 25_000_000
# The longest side that is kept, which is more than the screen draws.
_SIDE_PX = 512
# Under this luminance, a logo with a clear background would vanish on the screen.
_TOO_DARK = 0.12
_PLATE_RGB = (245, 247, 244)
_TOO_LARGE = f"A logo may be {MAX_BYTES // 10**6} MB and {_MAX_PIXELS // 10**6} megapixels. Save a smaller copy."


def logo_png(content: bytes) -> bytes:
    """Redraw an upload, so that nothing of the file but its pixels is kept."""
    logo = _decode(content)
    if (drawn := logo.getbbox()) is None:
        raise KioskError("That picture is empty: all of it is transparent.")
    logo = logo.crop(drawn)
    logo.thumbnail((_SIDE_PX, _SIDE_PX))
    if _would_vanish(logo):
        logo = _on_a_plate(logo)
    Image.frombytes("RGBA", logo.size, logo.tobytes()).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _decode(content: bytes) -> Image.Image:
    if len(content) > MAX_BYTES:
        raise KioskError(_TOO_LARGE)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
        if picture.width * picture.height > _MAX_PIXELS:
            raise KioskError(_TOO_LARGE)
        return ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise KioskError(_TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise KioskError("That file is not a whole PNG, JPEG or WebP picture. Save the logo as one.") from error


def _would_vanish(logo: Image.Image) -> bool:
    opacity = logo.getchannel("A")
    if not 0 < ImageStat.Stat(opacity).mean[0] < 255:
        return False
    red, green, blue, _ = map(round, ImageStat.Stat(logo, opacity).mean)
    return luminance((red, green, blue)) < _TOO_DARK


def _on_a_plate(logo: Image.Image) -> Image.Image:
    margin = max(logo.size) // 12
    plate = Image.new("RGBA", (logo.width + 2 * margin, logo.height + 2 * margin))
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, plate.width - 1, plate.height - 1), margin, _PLATE_RGB)
    plate.alpha_composite(logo, (margin, margin))
    plate.thumbnail((_SIDE_PX, _SIDE_PX))
    return plate
