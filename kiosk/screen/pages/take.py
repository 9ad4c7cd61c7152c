"""The page that is up while an instructor shows a pose."""

from collections.abc import Callable

from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachView
from kiosk.screen.canvas import Button, Canvas
from kiosk.screen.mirror import Mirror
from kiosk.screen.pages.page import Action, Page
from kiosk.screen.practice_layout import MatLayout


class TakePage(Page):
    needs_every_frame = is_animated = True
    idle_s = float("inf")

    def __init__(self, name: str, status: Callable[[], tuple[str, float]], cancel: Action) -> None:
        """Show the take of the pose `name`. `status` gives the caption, and the fraction held so far."""
        self._name, self._status, self._cancel = name, status, cancel
        self._mirror, self._trouble, self._now_s = Mirror(), "", 0.0

    def see(self, observation: Observation) -> bool:
        self._mirror.see(observation)
        self._trouble, self._now_s = observation.frame.trouble or "", observation.time_s
        return True

    def back(self) -> None:
        self._cancel()

    def draw(self, canvas: Canvas) -> None:
        layout, (caption, share) = MatLayout.on(canvas), self._status()
        self._mirror.draw(canvas, layout.mirror, CoachView())
        canvas.write_large(self._name, layout.title, align="centre" if canvas.portrait else "left", shown_s=self._now_s)
        canvas.card(layout.card)
        canvas.ring(layout.card.inflate(-80, -80), share)
        canvas.write_large(self._trouble or caption, layout.caption)
        layout.draw_controls(canvas, [Button("Cancel", self._cancel)])
