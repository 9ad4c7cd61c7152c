"""The base classes of the screen's pages."""

from collections.abc import Callable, Sequence

from pygame import FRect

from kiosk.coach.observation import Observation
from kiosk.screen.canvas import Button, Canvas, cut
from kiosk.screen.theme import HEADING, LABEL, MUTED_TEXT, WARNING

Action = Callable[[], object]


class Page:
    needs_every_frame = False  # it needs every frame of the camera
    is_animated = False  # it is drawn every frame, and not only after a touch
    idle_s = 60.0  # untouched for this long, it gives way to the welcome screen
    message = ""  # why the last thing that was tried did not work

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def see(self, observation: Observation) -> bool:
        """Take in the tracker's newest observation. Returns whether the page needs redrawing."""
        return False

    def press(self, key: int, focused: bool) -> bool:
        """Handle a key, and return whether it was used. An unused key moves between the buttons."""
        return False

    def type(self, text: str) -> None:
        """Take text from a keyboard or a card scanner."""

    def back(self) -> None:
        """Go back, when Escape is pressed."""


class Form(Page):
    """A heading, a line of explanation, a body, and buttons along the bottom."""

    def __init__(self, title: str, about: str = "", back: Action | None = None) -> None:
        self.title, self.about, self._back = title, about, back

    def back(self) -> None:
        if self._back:
            self._back()

    def heading(self, canvas: Canvas) -> FRect:
        """Draw the title and the line under it. Returns the box that is left for the rest of the page."""
        box = canvas.inner()
        canvas.write(self.title, cut(box, "top", 180 if canvas.portrait else 96, 0), HEADING, align="left")
        line, colour = self.message or self.about, WARNING if self.message else MUTED_TEXT
        canvas.write(line, cut(box, "top", 150 if canvas.portrait else 96), LABEL - 4, colour, "left", plain=True)
        return box

    def footer(self, canvas: Canvas, box: FRect, buttons: Sequence[Button]) -> None:
        if self._back:
            canvas.button(Button("Back", self._back), cut(box, "left", 200 if canvas.portrait else 260))
        canvas.row(buttons, box)


FOOTER = 110
