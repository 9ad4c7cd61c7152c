"""The screen that waits for someone, and wakes when they step up."""

from collections.abc import Callable

import pygame

from kiosk.coach.observation import Observation
from kiosk.coach.presence import is_on_mat
from kiosk.screen.canvas import Align, Button, Canvas, cut, grid
from kiosk.screen.figure import draw_figure
from kiosk.screen.pages.page import Action, Page
from kiosk.screen.theme import ACCENT, MUTED_TEXT, SMALL, TEXT, WARNING
from kiosk.system.typed_text import LONGEST_NUMBER
from poses.body.skeleton import Array

_SLEEP_AFTER_S = 15.0
# A key that is not followed by Enter within this long was not a card.
_SCAN_S = 5.0
_PRIVACY = "The camera's picture is never stored, and never leaves this kiosk."


class Welcome(Page):
    idle_s = float("inf")

    def __init__(
        self,
        figure: Array,
        woken: Action,
        guest: Action,
        member: Callable[[str], object],
        instructor: Action,
        set_up: Action,
    ) -> None:
        """Store the callbacks. `member` is called with the scanned number, or "" if there is none."""
        self.awake = False
        self._figure, self._woken, self._guest, self._member, self._instructor = (
            figure,
            woken,
            guest,
            member,
            instructor,
        )
        self._set_up = set_up
        self._now_s = self._seen_s = self._typed_s = 0.0
        self._scanned, self._trouble = "", ""

    def see(self, observation: Observation) -> bool:
        before, self._now_s = (self.awake, self._trouble), observation.time_s
        self._trouble = observation.frame.trouble or ""
        if is_on_mat(observation):
            if not self.awake:
                self._woken()
            self._seen_s, self.awake = observation.time_s, True
        elif observation.time_s - self._seen_s > _SLEEP_AFTER_S:
            self.awake = False
        return before != (self.awake, self._trouble)

    def type(self, text: str) -> None:
        before = self._scanned if self._now_s - self._typed_s < _SCAN_S else ""
        self._scanned = (before + text.strip())[-2 * LONGEST_NUMBER :]
        self._typed_s = self._now_s

    def press(self, key: int, focused: bool) -> bool:
        if key in (pygame.K_RETURN, pygame.K_KP_ENTER) and any(map(str.isdigit, self._scanned)):
            number, self._scanned = self._scanned, ""
            self._member(number)
            return True
        return False

    def draw(self, canvas: Canvas) -> None:
        box = canvas.inner().inflate(-40, 0)
        footer = cut(box, "bottom", 84, 40)
        note = cut(box, "bottom", 90, 0) if canvas.portrait else footer
        picture = cut(box, "top", box.height * 0.42) if canvas.portrait else cut(box, "right", box.width * 0.4)
        draw_figure(canvas, picture.inflate(-40, -80), self._figure)
        align: Align = "centre" if canvas.portrait else "left"
        words = box.move_to(height=min(box.height, 940 if canvas.portrait else 780), centery=box.centery)
        choices = cut(words, "bottom", 340 if canvas.portrait else 170, 50)
        title = cut(words, "top", 210 if canvas.portrait else 250, 0)
        canvas.write("Welcome" if self.awake else "Yoga", title, 200, ACCENT if self.awake else TEXT, align)
        line = "Touch the screen to begin." if self.awake else "Step onto the mat to begin."
        canvas.write_large(
            "The camera has stopped." if self._trouble else line, words, WARNING if self._trouble else TEXT, align
        )
        buttons = (
            Button("Start as a guest", self._guest, "main" if self.awake else "plain"),
            Button("I'm a member", lambda: self._member("")),
        )
        for button, place in zip(buttons, grid(choices, *((1, 2) if canvas.portrait else (2, 1))), strict=True):
            canvas.button(button, place, 58)
        canvas.button(Button("Instructor", self._instructor), cut(footer, "right", 230), SMALL)
        canvas.button(Button("Set-up", self._set_up), cut(footer, "right", 180), SMALL)
        canvas.write(self.message or _PRIVACY, note, SMALL, WARNING if self.message else MUTED_TEXT, "left", plain=True)
