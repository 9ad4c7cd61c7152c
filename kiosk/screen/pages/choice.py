"""A page of things to choose from or to tick."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pygame import FRect

from kiosk.screen.canvas import Align, Button, Canvas, cut, grid
from kiosk.screen.figure import draw_figure
from kiosk.screen.pages.page import FOOTER, Action, Form
from kiosk.screen.theme import ACCENT, BACKGROUND, GAP, MUTED_TEXT, PANEL, SMALL, TEXT
from poses.body.skeleton import Array

_MAX_ROW_HEIGHT = 440


@dataclass(frozen=True)
class Option:
    label: str
    action: Action
    note: str = ""
    ticked: bool | None = None  # None for one that is not a tick box
    figure: Array | None = None
    main: bool = False


class Choice(Form):
    def __init__(
        self,
        title: str,
        about: str,
        options: Callable[[], Sequence[Option]],
        back: Action | None = None,
        buttons: Callable[[], Sequence[Button]] = tuple,
        shape: tuple[int, int] = (3, 2),
        size: float = 54,
    ) -> None:
        """Lay options out in `shape`, columns by rows on a wide screen. Those that do not fit go on further sheets."""
        super().__init__(title, about, back)
        self._options, self._buttons, self._shape, self._size = options, buttons, shape, size
        self._sheet = 0

    def draw(self, canvas: Canvas) -> None:
        box, options, (columns, rows) = self.heading(canvas), self._options(), self._shape
        footer, count = cut(box, "bottom", FOOTER, 2 * GAP), columns * rows
        if canvas.portrait:
            columns = 2 if count > 6 else 1
            rows = math.ceil(count / columns)
        if canvas.portrait or all(option.figure is None for option in options):
            box.height = min(box.height, rows * _MAX_ROW_HEIGHT)
        sheets = max(math.ceil(len(options) / count), 1)
        self._sheet %= sheets
        for option, place in zip(options[self._sheet * count :][:count], grid(box, columns, rows), strict=False):
            self._draw_option(canvas, option, place)
        more = [Button(f"More ({self._sheet + 1} of {sheets})", self._next_sheet)] if sheets > 1 else []
        self.footer(canvas, footer, [*more, *self._buttons()])

    def _next_sheet(self) -> None:
        self._sheet += 1

    def _draw_option(self, canvas: Canvas, option: Option, place: FRect) -> None:
        canvas.touchable(Button(option.label, option.action), place, ACCENT if option.main else PANEL)
        inside = place.inflate(-40, -24)
        if option.ticked is not None:
            canvas.tick_box(cut(inside, "left", 60), option.ticked)
        beside = inside.width > 1.5 * inside.height
        if option.figure is not None:
            side = min(inside.height, inside.width * 0.36)
            draw_figure(
                canvas,
                cut(inside, "left", side) if beside else cut(inside, "top", inside.height * 0.62, 0),
                option.figure,
            )
        align: Align = "left" if option.ticked is not None or (option.figure is not None and beside) else "centre"
        words = inside.move_to(height=min(inside.height, 190 if option.note else 400), centery=inside.centery)
        if option.note:
            note = cut(
                words,
                "bottom",
                words.height * (0.68 if len(option.note) > 110 else 0.52 if len(option.note) > 20 else 0.36),
                0,
            )
            canvas.write(option.note, note, SMALL, BACKGROUND if option.main else MUTED_TEXT, align, plain=True)
        canvas.write(option.label, words, self._size, BACKGROUND if option.main else TEXT, align)
