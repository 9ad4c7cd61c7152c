"""The page on which staff aim the camera, read its checks, and choose the sound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import pygame
from pygame import FRect

from kiosk.capture.mounting import MAT_DISTANCE_M
from kiosk.coach.observation import Observation
from kiosk.screen.canvas import Button, Canvas, cut, grid
from kiosk.screen.pages.page import FOOTER, Action, Page
from kiosk.screen.theme import ACCENT, BACKGROUND, HEADING, MUTED_TEXT, SMALL, TEXT, WARNING
from poses.body.skeleton import Array

_MOST_FAULTS = 3
_NO_PICTURE = "No picture."
_WITH_MAT = "Lay the mat inside the outline, and tape its place."
_WITHOUT_MAT = f"Lay the mat {MAT_DISTANCE_M} m away, with its long side toward the camera."
_FLIP_TEST = "Raise your right hand. If it is on the left of this picture, touch Flip."


@dataclass(frozen=True)
class SetUpStatus:
    faults: Sequence[tuple[str, str]]  # each check that fails, with what to do
    passed: Sequence[str]
    mat_pixels: Array | None  # (4, 2) in the picture
    buttons: Sequence[Button]
    can_flip: bool  # there is a live camera


class SetUpPage(Page):
    needs_every_frame = is_animated = True
    idle_s = 300.0  # time to move a camera

    def __init__(self, status: Callable[[], SetUpStatus], done: Action) -> None:
        self.status, self._done = status, done
        self._picture: Array | None = None

    def see(self, observation: Observation) -> bool:
        if observation.frame.size or observation.frame.trouble:
            self._picture = observation.frame.colour
        return True

    def back(self) -> None:
        self._done()

    def draw(self, canvas: Canvas) -> None:
        box, status = canvas.inner(), self.status()
        canvas.write("Set-up", cut(box, "top", 96, 6), HEADING, align="left")
        columns, rows = (2, 5) if canvas.portrait else (5, 2)
        controls = grid(cut(box, "bottom", rows * (FOOTER + 6)), columns, rows, 14)
        for button, place in zip(status.buttons, controls, strict=False):
            canvas.button(button, place, SMALL + 4)
        canvas.button(Button("Done", self._done, "main"), controls[-1])
        view = cut(box, "top", 630) if canvas.portrait else cut(box, "left", 980)
        advice = _WITHOUT_MAT if status.mat_pixels is None else _WITH_MAT
        for line in [_FLIP_TEST] * status.can_flip + [advice]:
            canvas.write(line, cut(view, "bottom", 44, 4), SMALL - 4, MUTED_TEXT, "left", plain=True)
        self._draw_picture(canvas, view, status.mat_pixels)
        self._draw_checks(canvas, box, status)

    def _draw_picture(self, canvas: Canvas, box: FRect, mat_pixels: Array | None) -> None:
        """Draw the whole picture, mirrored as members see it, with the mat's outline."""
        canvas.card(box)
        if self._picture is None:
            canvas.write(_NO_PICTURE, box, SMALL + 10, MUTED_TEXT)
            return
        height, width = self._picture.shape[:2]
        area = pygame.Rect(0, 0, width, height).fit(canvas.px(box))
        image = cv2.flip(cv2.resize(self._picture, area.size), 1)
        canvas.surface.blit(pygame.image.frombuffer(image.data, area.size, "RGB"), area)
        if mat_pixels is not None:
            corners = (mat_pixels * [-1, 1] * area.width / width + area.topright).clip(-4000, 4000) / canvas.unit
            canvas.surface.set_clip(area)
            for thickness, colour in ((11, BACKGROUND), (6, ACCENT)):
                canvas.line(np.concatenate([corners, corners[:1]]), thickness, colour)
            canvas.surface.set_clip(None)

    def _draw_checks(self, canvas: Canvas, box: FRect, status: SetUpStatus) -> None:
        canvas.card(box)
        inside, later = box.inflate(-48, -28), [name for name, _ in status.faults[_MOST_FAULTS:]]
        notes = [f"Also to fix: {', '.join(later)}."] * bool(later) + [f"Fine: {', '.join(status.passed)}."]
        canvas.write(" ".join(notes), cut(inside, "bottom", 104, 0), SMALL - 6, ACCENT, "left", plain=True)
        if not status.faults:
            canvas.write("Nothing needs fixing.", inside, SMALL + 16, TEXT)
        count = min(len(status.faults), _MOST_FAULTS)
        for (name, advice), place in zip(status.faults, grid(inside, 1, count or 1, 6), strict=False):
            place.height = min(place.height, 260)
            canvas.write(f"To fix: {name}", cut(place, "top", 42, 0), SMALL, WARNING, "left")
            canvas.write(advice, place, SMALL - 4, TEXT, "left", plain=True)
