"""An instructor's pages for one pose: its turning replay, and its checks."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pygame import FRect

from kiosk.screen.canvas import Button, Canvas, cut, grid
from kiosk.screen.figure import draw_turning
from kiosk.screen.pages.page import FOOTER, Action, Form
from kiosk.screen.theme import GAP, LABEL, MUTED_TEXT, SMALL, TEXT
from poses.body.skeleton import Array

_REVOLUTION_S = 8.0
_ROWS_A_SHEET = 5
IDLE_S = 180.0


class Replay(Form):
    is_animated = True
    idle_s = IDLE_S

    def __init__(
        self, title: str, about: str, joints: Array, tools: Sequence[Button], publish: Button, back: Action
    ) -> None:
        super().__init__(title, about, back)
        self._joints, self._tools, self._publish, self._since = joints, tools, publish, time.monotonic()

    def draw(self, canvas: Canvas) -> None:
        box = self.heading(canvas)
        footer = cut(box, "bottom", FOOTER, 2 * GAP)
        tools = cut(box, "bottom", 460) if canvas.portrait else cut(box, "right", 900)
        canvas.card(box)
        draw_turning(canvas, box.inflate(-40, -40), self._joints, (time.monotonic() - self._since) / _REVOLUTION_S)
        for tool, place in zip(self._tools, grid(tools, 2, math.ceil(len(self._tools) / 2)), strict=False):
            canvas.button(tool, place)
        self.footer(canvas, footer, [self._publish])


@dataclass(frozen=True)
class CheckRow:
    cue: str
    note: str
    ticked: bool
    toggle: Action
    tools: Sequence[Button]


class Checks(Form):
    idle_s = IDLE_S

    def __init__(self, about: str, rows: Callable[[], Sequence[CheckRow]], hear_all: Action, done: Action) -> None:
        super().__init__("Checks and cues", about)
        self._rows, self._hear_all, self._done, self._sheet = rows, hear_all, done, 0

    def back(self) -> None:
        self._done()

    def draw(self, canvas: Canvas) -> None:
        box, rows = self.heading(canvas), self._rows()
        footer, sheets = cut(box, "bottom", FOOTER, 2 * GAP), max(math.ceil(len(rows) / _ROWS_A_SHEET), 1)
        self._sheet %= sheets
        for row, place in zip(rows[self._sheet * _ROWS_A_SHEET :], grid(box, 1, _ROWS_A_SHEET, 14), strict=False):
            self._draw_row(canvas, row, place)
        more = [Button(f"More ({self._sheet + 1} of {sheets})", self._next_sheet)] if sheets > 1 else []
        self.footer(
            canvas, footer, [*more, Button("Hear every cue", self._hear_all), Button("Done", self._done, "main")]
        )

    def _draw_row(self, canvas: Canvas, row: CheckRow, place: FRect) -> None:
        tools = cut(place, "bottom", 84, 8) if canvas.portrait else cut(place, "right", 720, 12)
        canvas.touchable(Button(row.cue, row.toggle), place)
        inside = place.inflate(-36, -16)
        canvas.tick_box(cut(inside, "left", 60), row.ticked)
        canvas.write(row.note, cut(inside, "bottom", 42, 0), SMALL - 4, MUTED_TEXT, "left", plain=True)
        canvas.write(row.cue, inside, LABEL - 4, TEXT if row.ticked else MUTED_TEXT, "left")
        for tool, cell in zip(row.tools, grid(tools, 4, 1, 12), strict=False):
            canvas.button(tool, cell, SMALL)

    def _next_sheet(self) -> None:
        self._sheet += 1
