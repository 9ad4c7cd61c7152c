"""The layout that is read from the mat: a title, the mirror, a card, a caption and the controls."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from pygame import FRect

from kiosk.screen.canvas import Button, Canvas, cut, grid
from kiosk.screen.theme import LINE, SMALL


class MatLayout(NamedTuple):
    title: FRect
    mirror: FRect
    card: FRect
    caption: FRect
    controls: FRect

    @classmethod
    def on(cls, canvas: Canvas) -> Self:
        box = canvas.area.inflate(-64, -40).move(0, 6)
        if canvas.portrait:
            title, controls = cut(box, "top", 2 * LINE, 10), cut(box, "bottom", 110, 10)
            caption, card = cut(box, "bottom", 4 * LINE, 10), cut(box, "bottom", 390)
        else:
            title, caption = cut(box, "top", LINE, 10), cut(box, "bottom", 2 * LINE, 14)
            controls, card = cut(box, "right", 210), cut(box, "right", 600)
        return cls(title, box, card, caption, controls)

    def draw_controls(self, canvas: Canvas, buttons: Sequence[Button]) -> None:
        count = max(len(buttons), 4)
        places = grid(self.controls, *((count, 1) if canvas.portrait else (1, count)), 12)
        for button, place in zip(buttons, places[count - len(buttons) :], strict=True):
            canvas.button(button, place, SMALL + 4)
