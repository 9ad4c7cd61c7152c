"""Keeps one page on the screen, and passes it touches and keys."""

from collections.abc import Sequence

import pygame

from kiosk.screen.canvas import Button, Canvas, cut
from kiosk.screen.pages.page import Page
from kiosk.screen.theme import BACKGROUND, MUTED_TEXT, PANEL, WARNING

_NEXT_KEYS = (pygame.K_TAB, pygame.K_DOWN, pygame.K_RIGHT, pygame.K_PAGEDOWN)
_PREVIOUS_KEYS = (pygame.K_UP, pygame.K_LEFT, pygame.K_PAGEUP)
# The last three are a clicker's third button.
_CHOOSE_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE, pygame.K_b, pygame.K_PERIOD, pygame.K_F5)
_STRIP_HEIGHT = 46


class CurrentPage:
    def __init__(self, page: Page) -> None:
        self.page, self.stale = page, True
        self.buttons: list[tuple[pygame.Rect, Button]] = []
        self._focus: int | None = None  # shown only once keys are in use
        self._strips: Sequence[tuple[str, bool]] = ()
        self._key_was_used = False

    def show(self, page: Page) -> None:
        self.page, self.stale, self.buttons, self._focus = page, True, [], None

    def handle(self, event: pygame.event.Event) -> bool:
        """Pass an event to the page. Returns whether it was a touch or a key."""
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:  # SDL makes one of each touch
            self._focus = None
            if touched := next((button for place, button in self.buttons if place.collidepoint(event.pos)), None):
                self._act(touched)
        elif event.type == pygame.KEYDOWN:
            self._press(event.key)
        elif event.type == pygame.TEXTINPUT and not self._key_was_used:
            self._focus = None
            self.page.type(event.text)
        else:
            self.stale |= event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED)
            return False
        self.stale = True
        return True

    def draw(self, surface: pygame.Surface, strips: Sequence[tuple[str, bool]]) -> bool:
        """Draw the page if it may have changed, and return whether it was drawn.

        `strips` are lines for the top of the screen, each with whether it is a warning.
        """
        if not (self.stale or self.page.is_animated or strips != self._strips):
            return False
        self.stale, self._strips = False, strips
        surface.fill(BACKGROUND)
        canvas = Canvas(surface, self._focus)
        for text, warns in strips:
            strip = cut(canvas.area, "top", _STRIP_HEIGHT, 0)
            surface.fill(PANEL, canvas.px(strip))
            canvas.write(text, strip.inflate(-40, 0), 32, WARNING if warns else MUTED_TEXT, plain=True)
        self.page.draw(canvas)
        self.buttons = canvas.buttons
        return True

    def _press(self, key: int) -> None:
        self._key_was_used = False
        if self.page.press(key, self._focus is not None):
            return
        if key == pygame.K_ESCAPE:
            self.page.back()
        elif self.buttons and key in _NEXT_KEYS + _PREVIOUS_KEYS:
            step = 1 if key in _NEXT_KEYS else -1
            self._focus = (min(step, 0) if self._focus is None else self._focus + step) % len(self.buttons)
        elif self.buttons and key in _CHOOSE_KEYS and (self._focus is not None or self.page.needs_every_frame):
            self._key_was_used, chosen = True, self.buttons[(self._focus or 0) % len(self.buttons)][1]
            self._focus = None if self.page.needs_every_frame else self._focus
            self._act(chosen)

    def _act(self, button: Button) -> None:
        self.page.message = ""
        button.action()
