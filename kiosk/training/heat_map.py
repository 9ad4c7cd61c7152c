"""Draws a table of numbers as shaded cells."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from poses.body.skeleton import Array

_CELL_PX = (124, 56)
_LIGHTEST_RGB = np.array([247, 249, 249])
_DARKEST_RGB = np.array([14, 92, 98])


def draw_heat_map(
    path: Path, title: str, rows: Sequence[str], columns: Sequence[str], values: Array, number_format: str
) -> None:
    """Save a table as a picture. Each row is shaded against its own largest value."""
    width, height = _CELL_PX
    image = Image.new("RGB", (width * (len(columns) + 1) + 20, height * (len(rows) + 2) + 20), "white")
    draw = ImageDraw.Draw(image)
    draw.text((16, height / 2), title, "black", anchor="lm", font_size=22)
    for column, name in enumerate(columns, start=1):
        draw.text(((column + 0.5) * width, 1.6 * height), name, "black", anchor="mm", font_size=16)
    for row, (name, numbers) in enumerate(zip(rows, np.nan_to_num(values), strict=True), start=2):
        draw.text((width - 10, (row + 0.5) * height), name, "black", anchor="rm", font_size=16)
        for column, number in enumerate(numbers, start=1):
            depth = number / max(numbers.max(), 1e-9)
            shade = tuple((_LIGHTEST_RGB + depth * (_DARKEST_RGB - _LIGHTEST_RGB)).astype(int).tolist())
            draw.rectangle((column * width, row * height, (column + 1) * width - 3, (row + 1) * height - 3), shade)
            centre = (column + 0.5) * width, (row + 0.5) * height
            draw.text(
                centre, format(number, number_format), "white" if depth > 0.55 else "black", anchor="mm", font_size=18
            )
    image.save(path)
