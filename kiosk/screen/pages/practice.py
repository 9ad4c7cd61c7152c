"""The page that is up while someone practises."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect

from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachView
from kiosk.coach.practice_session import Command, RunState
from kiosk.screen.canvas import Button, ButtonStyle, Canvas, cut, grid
from kiosk.screen.mirror import Mirror
from kiosk.screen.pages.page import Action, Page
from kiosk.screen.pose_card import PoseCard, side_label
from kiosk.screen.practice_layout import MatLayout
from kiosk.screen.theme import ACCENT, CONTROL, LABEL, MUTED_TEXT, Colour

# A presentation clicker sends Page Down and Page Up or the arrows, and B, a full stop, F5 or Escape.
_KEYS = {
    Command.PAUSE: (pygame.K_SPACE, pygame.K_p, pygame.K_b, pygame.K_PERIOD, pygame.K_F5, pygame.K_ESCAPE),
    Command.SKIP: (pygame.K_s, pygame.K_PAGEDOWN, pygame.K_RIGHT),
    Command.EASIER: (pygame.K_e, pygame.K_PAGEUP, pygame.K_LEFT),
    Command.HURTS: (pygame.K_h,),
    Command.STOP: (pygame.K_x,),
}
_KEYS_WHILE_PAUSED = (pygame.K_s, pygame.K_e, pygame.K_h, pygame.K_x)


class Caption(NamedTuple):
    text: str
    colour: Colour
    shown_s: float = 0.0  # how long it has been up; a long caption is shown a page at a time


@dataclass(frozen=True)
class PracticeStatus:
    view: CoachView
    caption: Caption
    state: RunState
    is_muted: bool
    now_s: float


class PracticePage(Page):
    needs_every_frame = is_animated = True
    idle_s = float("inf")  # the practice ends by itself when nobody is there

    def __init__(
        self, status: Callable[[], PracticeStatus], obey: Callable[[Command], object], mute: Action, hide_scores: bool
    ) -> None:
        self.status, self._send_command, self._mute = status, obey, mute
        self._mirror, self._card = Mirror(), PoseCard(hide_scores)

    def see(self, observation: Observation) -> bool:
        self._mirror.see(observation)
        self._card.see(self.status().view, observation.skeleton)
        return True

    def press(self, key: int, focused: bool) -> bool:
        """Turn a key into a command.

        While paused, a clicker's keys move between the buttons, so it reaches them all.
        """
        command = next((command for command, keys in _KEYS.items() if key in keys), None)
        is_paused = self.status().state is not RunState.RUNNING
        if key == pygame.K_m:
            self._mute()
        elif is_paused and key in (pygame.K_SPACE, pygame.K_p):
            self._send_command(Command.RESUME)
        elif command and (not is_paused or key in _KEYS_WHILE_PAUSED):
            self._send_command(command)
        else:
            return False
        return True

    def draw(self, canvas: Canvas) -> None:
        layout, status = MatLayout.on(canvas), self.status()
        is_resting = status.state is RunState.RESTING
        view = CoachView(step=status.view.step) if is_resting else status.view  # someone in pain is shown no pose
        self._mirror.draw(canvas, layout.mirror, view, self._card.members_arrow)
        name = (
            "Resting"
            if is_resting
            else view.template.pose.name
            if view.template
            else ""
            if view.step
            else "Free practice"
        )
        self._draw_title(canvas, layout, view, name, status.now_s)
        canvas.card(layout.card)
        if view.template:
            self._card.draw(canvas, layout.card, view)
        elif not (view.step or is_resting):
            canvas.write(
                "The pose that you hold will show here.", layout.card.inflate(-120, -40), LABEL, MUTED_TEXT, plain=True
            )
        canvas.write_large(status.caption.text, layout.caption, status.caption.colour, shown_s=status.caption.shown_s)
        layout.draw_controls(canvas, self._controls(status))

    def _controls(self, status: PracticeStatus) -> list[Button]:
        def button(label: str, command: Command, look: ButtonStyle = "plain") -> Button:
            return Button(label, partial(self._send_command, command), look)

        is_running = status.state is RunState.RUNNING
        return [
            button("Pause", Command.PAUSE) if is_running else button("Carry on", Command.RESUME, "main"),
            button("That hurts", Command.HURTS, "warning"),
            button("Easier", Command.EASIER),
            *([button("Skip", Command.SKIP)] if status.view.step else []),
            Button("Unmute" if status.is_muted else "Mute", self._mute),
            button("Stop", Command.STOP),
        ]

    def _draw_title(self, canvas: Canvas, layout: MatLayout, view: CoachView, name: str, now_s: float) -> None:
        if view.step and view.step[1] > 1:
            done, count = view.step
            for number, place in enumerate(
                grid(FRect(32, canvas.area.top + 10, canvas.area.width - 64, 12), count, 1, 6)
            ):
                canvas.card(place if number == done else place.inflate(0, -5), ACCENT if number <= done else CONTROL)
        title = layout.title.copy()
        if view.side and not canvas.portrait:
            canvas.write_large(side_label(view), cut(title, "right", 540, 0), MUTED_TEXT, "right")
        canvas.write_large(name, title, align="centre" if canvas.portrait else "left", shown_s=now_s)
