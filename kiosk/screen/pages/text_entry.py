"""Pages for typing: a keypad for numbers and PINs, and a keyboard for words."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from kiosk.screen.canvas import Button, Canvas, cut, grid
from kiosk.screen.pages.page import FOOTER, Action, Form
from kiosk.screen.theme import GAP, HEADING

_KEY_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-")


class _Entry(Form):
    def __init__(
        self, title: str, about: str, done: Callable[[str], object], back: Action, longest: int, text: str = ""
    ) -> None:
        super().__init__(title, about, back)
        self.text, self._done, self._longest = text, done, longest

    def type(self, text: str) -> None:
        self.text = (self.text + "".join(filter(str.isprintable, text)))[: self._longest]
        self.message = ""

    def press(self, key: int, focused: bool) -> bool:
        """Handle Backspace and Enter. While a button has the focus, Enter and a clicker's keys are that button's."""
        if key == pygame.K_BACKSPACE:
            self._delete()
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER) and not focused:
            self._finish()
        else:
            return False
        return True

    def _delete(self) -> None:
        self.text = self.text[:-1]

    def _finish(self) -> None:
        self._done(self.text.strip())


class Keypad(_Entry):
    secret = False

    def draw(self, canvas: Canvas) -> None:
        box = self.heading(canvas)
        footer = cut(box, "bottom", FOOTER) if canvas.portrait else FRect(box.left, box.bottom - FOOTER, 300, FOOTER)
        pad = FRect(0, 0, 820 if canvas.portrait else 720, min(box.height, 1100)).move_to(midtop=box.midtop)
        field = cut(pad, "top", 130)
        canvas.card(field)
        canvas.write("•" * len(self.text) if self.secret else self.text, field.inflate(-40, 0), HEADING + 8)
        digits = [Button(digit, partial(self.type, digit)) for digit in "1234567890"]
        keys = [*digits[:9], Button("Delete", self._delete), digits[9], Button("OK", self._finish, "main")]
        for key, place in zip(keys, grid(pad, 3, 4), strict=True):
            canvas.button(key, place, 68 if key.label.isdigit() else 48)
        self.footer(canvas, footer, [])

    def _finish(self) -> None:
        typed, self.text = self.text.strip(), ""
        if typed:
            self._done(typed)


class PinPad(Keypad):
    secret = True


class Keyboard(_Entry):
    _shifted = False

    def draw(self, canvas: Canvas) -> None:
        box = self.heading(canvas)
        footer, field = cut(box, "bottom", FOOTER, 2 * GAP), cut(box, "top", 300 if canvas.portrait else 130)
        canvas.card(field)
        canvas.write(f"{self.text}_", field.inflate(-48, -12), 54, align="left", plain=True)
        *rows, last = grid(box.move_to(height=min(box.height, 640)), 1, 5, 12)
        capital = self._shifted or not self.text or self.text.endswith(". ")
        for letters, row in zip(_KEY_ROWS, rows, strict=True):
            for letter, place in zip(letters.upper() if capital else letters, grid(row, 10, 1, 12), strict=True):
                canvas.button(Button(letter, partial(self._tap, letter)), place, 50)
        canvas.button(Button("Shift", self._shift), cut(last, "left", last.width / 5, 12))
        canvas.button(Button("Delete", self._delete), cut(last, "right", last.width / 4, 12))
        canvas.button(Button("Space", partial(self._tap, " ")), last)
        self.footer(canvas, footer, [Button("Done", self._finish, "main")])

    def _tap(self, letter: str) -> None:
        self._shifted = False
        self.type(letter)

    def _shift(self) -> None:
        self._shifted = not self._shifted
