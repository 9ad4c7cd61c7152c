"""Colours as people type them, and how light they look."""

import colorsys
import re

from kiosk.errors import KioskError

Rgb = tuple[int, int, int]
# This relative luminance gives WCAG's strictest contrast, 7 to 1, against a near-black.
LEGIBLE_ON_DARK = 0.38


def parse_colour(text: str) -> Rgb:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise KioskError("A colour is a # and six hexadecimal digits, such as #6edec4.")
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


def hex_colour(colour: Rgb) -> str:
    return f"#{bytes(colour).hex()}"


def luminance(colour: Rgb) -> float:
    """WCAG's relative luminance, from 0 for black to 1 for white."""
    red, green, blue = (
        share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in _shares(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def legible_on_dark(colour: Rgb) -> Rgb:
    """Lighten a colour, keeping its hue, until it reads on a dark screen."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_shares(colour))
    while luminance(colour) < LEGIBLE_ON_DARK:
        lightness += 0.01
        red, green, blue = (round(255 * share) for share in colorsys.hls_to_rgb(hue, lightness, saturation))
        colour = red, green, blue
    return colour


def _shares(colour: Rgb) -> list[float]:
    return [value / 255 for value in colour]
