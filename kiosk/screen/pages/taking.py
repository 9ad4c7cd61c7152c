"""The page that is up while an instructor shows a pose."""

from collections.abc import Callable

from kiosk.coach.activity import Showing
from kiosk.coach.lines import Line
from kiosk.coach.recording import TAKE_S, WAIT_S, Recording
from kiosk.coach.sight import Sight
from kiosk.screen.canvas import Button, Canvas
from kiosk.screen.mirror import Mirror
from kiosk.screen.pages.page import Action, Page
from kiosk.screen.pages.stage import Stage
from kiosk.voice.voice import Voice
from poses.skeleton import Skeleton


class Taking(Page):
    watches = moves = True
    idle_s = float("inf")

    def __init__(
        self,
        name: str,
        recording: Recording,
        voice: Voice,
        taken: Callable[[list[Skeleton] | None], object],
        back: Action,
    ) -> None:
        """`taken` gets None when no pose was held in time."""
        self._name, self._recording, self._voice, self._taken, self._back = name, recording, voice, taken, back
        self._mirror, self._trouble, self._done = Mirror(), "", False

    def see(self, sight: Sight) -> bool:
        self._mirror.see(sight)
        self._trouble = sight.frame.trouble or ""
        if not self._done:
            for notice in self._recording.see(sight):
                self._voice.say(notice.text)
            if self._recording.take or self._recording.waited_s > WAIT_S:
                self._done = True
                self._taken(self._recording.take)
        return True

    def back(self) -> None:
        self._voice.hush()
        self._back()

    def draw(self, canvas: Canvas) -> None:
        stage, recording = Stage.on(canvas), self._recording
        self._mirror.draw(canvas, stage.mirror, Showing())
        canvas.announce(
            self._name, stage.title, align="centre" if canvas.portrait else "left", shown_s=recording.waited_s
        )
        canvas.card(stage.card)
        ring = stage.card.inflate(-80, -80)
        canvas.ring(ring, 1 if self._done else recording.stretches.lasted_s / TAKE_S)
        notice = recording.script.current
        text = self._trouble or (notice.text if notice else recording.presence.problem or Line.HOLD_STILL)
        canvas.announce(text, stage.caption)
        stage.draw_controls(canvas, [Button("Cancel", self.back)])
