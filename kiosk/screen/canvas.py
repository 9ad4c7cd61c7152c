"""Text, cards and buttons on a screen of any size. Boxes are in the units of a 1080p screen, either way up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pygame
from pygame import FRect

from kiosk.drawing.portrait import arrow_outline
from kiosk.screen import theme
from kiosk.screen.theme import (
    ACCENT,
    BACKGROUND,
    CONTROL,
    CORNER_RADIUS,
    GAP,
    LABEL,
    LEADING,
    MUTED_TEXT,
    PANEL,
    TEXT,
    WARNING,
    Colour,
)
from poses.body.skeleton import Array

Align = Literal["left", "centre", "right"]
ButtonStyle = Literal["plain", "main", "warning"]
_MIN_TEXT_SIZE = 24
# How long each page of a text that does not fit is shown.
_PAGE_S = 2.5
_BUTTON_COLOURS: dict[ButtonStyle, tuple[Colour, Colour]] = {
    "plain": (CONTROL, TEXT),
    "main": (ACCENT, BACKGROUND),
    "warning": (WARNING, BACKGROUND),
}


@dataclass(frozen=True)
class Button:
    label: str
    action: Callable[[], object]
    look: ButtonStyle = "plain"


def grid(box: FRect, columns: int, rows: int = 1, gap: float = GAP) -> list[FRect]:
    """Split `box` into equal cells, listed row by row."""
    width, height = (box.width - gap * (columns - 1)) / columns, (box.height - gap * (rows - 1)) / rows
    return [
        FRect(box.left + column * (width + gap), box.top + row * (height + gap), width, height)
        for row in range(rows)
        for column in range(columns)
    ]


def cut(box: FRect, side: Literal["top", "bottom", "left", "right"], size: float, gap: float = GAP) -> FRect:
    """Take a strip off `box`, which shrinks."""
    upright = side in ("top", "bottom")
    strip = FRect(0, 0, box.width, size) if upright else FRect(0, 0, size, box.height)
    if side in ("top", "left"):
        strip.topleft = box.topleft
        box.move_ip((0, size + gap) if upright else (size + gap, 0))
    else:
        strip.bottomright = box.bottomright
    box.size = (box.width, box.height - size - gap) if upright else (box.width - size - gap, box.height)
    return strip


class Canvas:
    """Draws one frame, and records where its buttons are."""

    def __init__(self, surface: pygame.Surface, focus: int | None = None) -> None:
        width, height = surface.get_size()
        self.surface, self.portrait = surface, height > width
        self.unit = min(max(width, height) / 1920, min(width, height) / 1080)
        self.area = FRect(0, 0, width / self.unit, height / self.unit)
        self.buttons: list[tuple[pygame.Rect, Button]] = []
        self._focus = focus

    def inner(self) -> FRect:
        return self.area.inflate(-2 * theme.MARGIN, -2 * theme.MARGIN)

    def px(self, box: FRect) -> pygame.Rect:
        return pygame.Rect(*(round(value * self.unit) for value in box))

    def card(self, box: FRect, colour: Colour = PANEL, edge: float = 0) -> None:
        pygame.draw.rect(self.surface, colour, self.px(box), round(edge * self.unit), round(CORNER_RADIUS * self.unit))

    def write(
        self, text: str, box: FRect, size: float, colour: Colour = TEXT, align: Align = "centre", plain: bool = False
    ) -> None:
        """Draw wrapped text, made smaller until it fits. What still does not fit is cut off with an ellipsis."""
        while True:
            size_px = math.ceil(size * self.unit)
            lines = theme.wrapped(text, size_px, self.px(box).width, plain)
            room = max(int(box.height / (size * LEADING)), 1)
            whole = " ".join(lines) == " ".join(text.split())
            if (len(lines) <= room and whole and size <= box.height) or size <= _MIN_TEXT_SIZE:
                break
            size = max(size * 0.92, _MIN_TEXT_SIZE)
        if len(lines) > room:
            lines = (*lines[: room - 1], f"{lines[room - 1][:-2]}…")
        elif align == "centre":
            lines = theme.balanced(text, size_px, self.px(box).width, plain)
        self.draw_lines(lines, box, size_px, colour, align, plain)

    def write_large(
        self, text: str, box: FRect, colour: Colour = TEXT, align: Align = "centre", shown_s: float = 0.0
    ) -> None:
        """Draw text large enough to read from the mat. It never shrinks: a long text is shown a page at a time."""
        size_px = math.ceil(theme.MAT_TEXT_SIZE * self.unit)
        lines, room = (
            theme.balanced(text, size_px, self.px(box).width),
            max(int(box.height / (theme.MAT_TEXT_SIZE * LEADING)), 1),
        )
        pages = max(math.ceil(len(lines) / room), 1)
        first = int(shown_s / _PAGE_S) % pages * room
        self.draw_lines(lines[first : first + room], box, size_px, colour, align, False)

    def draw_lines(
        self, lines: Sequence[str], box: FRect, size_px: int, colour: Colour, align: Align, plain: bool
    ) -> None:
        area, pitch = self.px(box), size_px * LEADING
        for number, line in enumerate(lines):
            letters = theme.render_line(line, size_px, colour, plain)
            place = letters.get_rect(center=(area.centerx, area.centery + (number - (len(lines) - 1) / 2) * pitch))
            place.x = {"left": area.left, "centre": place.x, "right": area.right - place.width}[align]
            self.surface.blit(letters, place)

    def touchable(self, button: Button, box: FRect, colour: Colour = PANEL) -> None:
        """A card that acts as a button. The caller draws on it."""
        self.card(box, colour)
        if len(self.buttons) == self._focus:
            self.card(box.inflate(18, 18), TEXT, edge=5)
        self.buttons.append((self.px(box), button))

    def button(self, button: Button, box: FRect, size: float = LABEL) -> None:
        face, ink = _BUTTON_COLOURS[button.look]
        self.touchable(button, box, face)
        self.write(button.label, box.inflate(-min(box.width / 7, 48), -10), size, ink)

    def row(self, buttons: Sequence[Button], box: FRect, widest: float = 480) -> None:
        """Draw buttons in a right-aligned row, as a page's last line."""
        width = min(box.width, len(buttons) * (widest + GAP) - GAP)
        for button, place in zip(
            buttons, grid(box.move_to(width=width, right=box.right), len(buttons) or 1), strict=False
        ):
            self.button(button, place)

    def tick_box(self, box: FRect, ticked: bool) -> None:
        square = FRect(0, 0, 52, 52).move_to(center=box.center)
        pygame.draw.rect(
            self.surface,
            ACCENT if ticked else MUTED_TEXT,
            self.px(square),
            0 if ticked else round(4 * self.unit),
            round(10 * self.unit),
        )
        if ticked:
            self.line(np.array([[-14, 1], [-4, 12], [15, -12]]) + square.center, 8, BACKGROUND)

    def line(self, points: Array, width: float, colour: Colour) -> None:
        """Draw a line with round ends through `points` (n, 2)."""
        points, radius = points * self.unit, width * self.unit / 2
        for start, end in pairwise(points):
            side = (end - start)[::-1] * [-1, 1] * radius / max(float(np.hypot(*(end - start))), 1e-6)
            self._polygon(np.array([start + side, end + side, end - side, start - side]), colour)
        for point in points:
            pygame.draw.aacircle(self.surface, colour, point.tolist(), radius)

    def arrow(self, start: Array, direction: Array, length: float) -> None:
        """Draw a white arrow with a dark edge, so that it shows on any picture."""
        outline = arrow_outline(start, direction, length)
        self.line(np.concatenate([outline, outline[:1]]), length * 0.12, BACKGROUND)
        self._polygon(outline * self.unit, TEXT)

    def ring(self, box: FRect, share: float) -> None:
        radius = min(box.size) / 2 * self.unit
        centre, thickness = self.px(box).center, radius * 0.15
        pygame.draw.aacircle(self.surface, CONTROL, centre, radius, round(thickness))
        if share > 0:
            angles = np.linspace(0, 2 * np.pi * min(share, 1), 90)
            rim = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
            self._polygon(np.concatenate([rim * radius, rim[::-1] * (radius - thickness)]) + centre, ACCENT)

    def _polygon(self, points_px: Array, colour: Colour) -> None:
        pygame.draw.polygon(self.surface, colour, points_px.tolist())
        pygame.draw.aalines(self.surface, colour, True, points_px.tolist())
