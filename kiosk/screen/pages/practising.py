"""The page that is up while someone practises."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import FRect

from kiosk.coach.activity import Showing
from kiosk.coach.events import Cue, Event, Fixed, Named, Notice
from kiosk.coach.guide import Guide
from kiosk.coach.lines import Line
from kiosk.coach.practice import Command, Practice
from kiosk.coach.sight import Sight
from kiosk.screen.canvas import Button, Canvas, Look, cut, grid
from kiosk.screen.mirror import Mirror
from kiosk.screen.pages.page import Action, Page
from kiosk.screen.pages.stage import Stage
from kiosk.screen.pose_card import PoseCard, side_label
from kiosk.screen.theme import CALM, LABEL, NOTICE, PAPER, QUIET, TRACK, Colour
from kiosk.voice.voice import Voice

_FIXED_S = 3.0
_COUNTDOWN_S = 45.0
# A presentation clicker sends Page Down and Page Up or the arrows, and B, a full stop, F5 or Escape.
_KEYS = {
    Command.PAUSE: (pygame.K_SPACE, pygame.K_p, pygame.K_b, pygame.K_PERIOD, pygame.K_F5, pygame.K_ESCAPE),
    Command.SKIP: (pygame.K_s, pygame.K_PAGEDOWN, pygame.K_RIGHT),
    Command.EASIER: (pygame.K_e, pygame.K_PAGEUP, pygame.K_LEFT),
    Command.HURTS: (pygame.K_h,),
    Command.STOP: (pygame.K_x,),
}
_LETTERS = (pygame.K_s, pygame.K_e, pygame.K_h, pygame.K_x)


class Practising(Page):
    watches = moves = True
    idle_s = float("inf")  # the practice minds that itself

    def __init__(
        self,
        practice: Practice,
        voice: Voice,
        hear: Callable[[Sequence[Event]], object],
        ended: Action,
        hide_scores: bool,
    ) -> None:
        self.practice = practice
        self._voice, self._hear, self._ended = voice, hear, ended
        self._mirror, self._card, self._trouble = Mirror(), PoseCard(hide_scores), ""
        self._fixed_s = float("-inf")
        self._standing: Cue | None = None
        self._name = ""  # of a pose that has been recognised, until there is a gap to say it in

    def see(self, sight: Sight) -> bool:
        self._mirror.see(sight)
        self._trouble = sight.frame.trouble or ""
        events = self.practice.see(sight)
        showing = self.practice.activity.showing
        self._card.see(showing, sight.skeleton)
        if self._standing and showing.cue is not self._standing:
            self._voice.unsay(self._standing.text)
        self._standing = showing.cue
        self._tell(events)
        return True

    def press(self, key: int, focused: bool) -> bool:
        """While it is paused, a clicker's keys go round the buttons, so that all of them can be reached."""
        command = next((command for command, keys in _KEYS.items() if key in keys), None)
        if key == pygame.K_m:
            self._mute()
        elif self.practice.paused and key in (pygame.K_SPACE, pygame.K_p):
            self._obey(Command.RESUME)
        elif command and (not self.practice.paused or key in _LETTERS):
            self._obey(command)
        else:
            return False
        return True

    def stop(self) -> None:
        self._obey(Command.STOP)

    def close(self) -> None:
        self._hear(self.practice.finish())

    @property
    def caption(self) -> tuple[str, Colour, float]:
        """With how long it has been up."""
        practice, showing, now_s = self.practice, self.practice.activity.showing, self.practice.now_s
        if self._trouble:
            return self._trouble, NOTICE, now_s
        notice = practice.script.current
        if showing.cue and not (notice and notice.time_s > showing.cue.time_s):
            return showing.cue.text, NOTICE, now_s - showing.cue.time_s
        if notice:
            return notice.text, PAPER, now_s - notice.time_s
        if practice.away and practice.sign_out_in_s < _COUNTDOWN_S:
            return f"Step onto the mat. Signing out in {math.ceil(max(practice.sign_out_in_s, 0))}.", PAPER, 0
        if practice.paused:
            return f"{Line.PAUSED} {Line.CARRY_ON}", PAPER, 0
        if practice.framing or practice.away:
            return practice.framing or Line.STEPPED_OFF, PAPER, now_s
        if now_s - self._fixed_s < _FIXED_S:
            return "That's it. Well done.", CALM, 0
        return showing.prompt, QUIET, now_s

    def draw(self, canvas: Canvas) -> None:
        stage, showing = Stage.on(canvas), self.practice.activity.showing
        if self.practice.resting:  # no pose is held up to someone who is hurting
            showing = Showing(step=showing.step)
        self._mirror.draw(canvas, stage.mirror, showing, self._card.members_move)
        self._draw_title(canvas, stage, showing)
        canvas.card(stage.card)
        if showing.template:
            self._card.draw(canvas, stage.card, showing)
        elif not (showing.step or self.practice.resting):
            canvas.write(
                "The pose that you hold will show here.", stage.card.inflate(-120, -40), LABEL, QUIET, plain=True
            )
        text, colour, shown_s = self.caption
        canvas.announce(text, stage.caption, colour, shown_s=shown_s)
        stage.draw_controls(canvas, self._controls())

    def _controls(self) -> list[Button]:
        def button(label: str, command: Command, look: Look = "plain") -> Button:
            return Button(label, partial(self._obey, command), look)

        return [
            button("Carry on", Command.RESUME, "main") if self.practice.paused else button("Pause", Command.PAUSE),
            button("That hurts", Command.HURTS, "warning"),
            button("Easier", Command.EASIER),
            *([button("Skip", Command.SKIP)] if isinstance(self.practice.activity, Guide) else []),
            Button("Unmute" if self._voice.muted else "Mute", self._mute),
            Button("Stop", self.stop),
        ]

    def _draw_title(self, canvas: Canvas, stage: Stage, showing: Showing) -> None:
        if showing.step and showing.step[1] > 1:
            done, count = showing.step
            for number, place in enumerate(
                grid(FRect(32, canvas.area.top + 10, canvas.area.width - 64, 12), count, 1, 6)
            ):
                canvas.card(place if number == done else place.inflate(0, -5), CALM if number <= done else TRACK)
        title = stage.title.copy()
        if showing.side and not canvas.portrait:
            canvas.announce(side_label(showing), cut(title, "right", 540, 0), QUIET, "right")
        name = "" if showing.step else "Free practice"
        if showing.template or self.practice.resting:
            name = showing.template.pose.name if showing.template else "Resting"
        canvas.announce(name, title, align="centre" if canvas.portrait else "left", shown_s=self.practice.now_s)

    def _obey(self, command: Command) -> None:
        self._tell(self.practice.obey(command))

    def _mute(self) -> None:
        self._voice.muted = not self._voice.muted
        self._voice.hush()

    def _tell(self, events: Sequence[Event]) -> None:
        for event in events:
            match event:
                case Notice():
                    if event.urgent:
                        self._voice.hush()
                    self._voice.say(event.text)
                case Named():
                    self._voice.prepare(event.template.pose.cues)
                    self._name = f"{event.template.pose.name}."
                case Cue():
                    self._voice.say(event.text, first=True)
                case Fixed():
                    self._fixed_s = event.time_s
                    self._voice.chime()
        if self.practice.activity.showing.template is None or self._standing:
            self._name = ""
        if self._name and self.practice.script.is_quiet and not self._voice.is_busy:
            self._voice.say(self._name)
            self._name = ""
        self._hear(events)
        if self.practice.ending:
            self._ended()
