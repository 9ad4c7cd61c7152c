"""Joins a practice to its page and to the voice."""

import math
from collections.abc import Sequence

from kiosk.app.context import AppContext, Driver
from kiosk.app.practice_run import PracticeRun
from kiosk.app.session_log import SessionLog
from kiosk.coach import what_to_say
from kiosk.coach.events import Event, Fixed, Named, Notice
from kiosk.coach.observation import Observation
from kiosk.coach.practice_session import Command, Practice, Whereabouts
from kiosk.coach.sentence_names import Line
from kiosk.screen.pages.page import Action
from kiosk.screen.pages.practice import Caption, PracticePage, PracticeStatus
from kiosk.screen.theme import ACCENT, MUTED_TEXT, TEXT, WARNING
from poses.results import Cue

_FIXED_S = 3.0
_COUNTDOWN_S = 45.0


class Practising(Driver):
    def __init__(self, context: AppContext, practice: Practice, log: SessionLog | None, ended: Action) -> None:
        self.run = PracticeRun(practice, log, self._speak)
        self._context, self._practice, self._voice, self._ended = context, practice, context.voice, ended
        self._trouble, self._fixed_s = "", float("-inf")
        self._active_cue: Cue | None = None
        self._unspoken_name = ""  # of a recognised pose, kept until there is a gap to say it in

    @property
    def whereabouts(self) -> Whereabouts:
        return self._practice.whereabouts

    def show(self, hide_scores: bool = False) -> None:
        self._voice.hush()
        self._context.go(PracticePage(self._status, self.obey, self._mute, hide_scores), driver=self)

    def see(self, observation: Observation) -> None:
        self._trouble = observation.frame.trouble or ""
        self.run.see(observation)
        self._leave_if_ended()

    def obey(self, command: Command) -> None:
        self.run.obey(command)
        self._leave_if_ended()

    def pause(self) -> None:
        self.obey(Command.PAUSE)

    def stop_naming_member(self) -> None:
        if self.run.log:
            self.run.log.stop_naming()

    def close(self) -> None:
        self.run.finish()

    def _leave_if_ended(self) -> None:
        if self._practice.ending:
            self._ended()

    def _mute(self) -> None:
        self._voice.muted = not self._voice.muted
        self._voice.hush()

    def _speak(self, events: Sequence[Event]) -> None:
        voice, view = self._voice, self._practice.mode.view
        if self._active_cue and view.cue is not self._active_cue:
            voice.unsay(self._active_cue.text)
        self._active_cue = view.cue
        for event in events:
            match event:
                case Notice():
                    if event.urgent:
                        voice.hush()
                    voice.say(event.text)
                case Named():
                    voice.prepare(what_to_say.cues_of(event.template.pose))
                    self._unspoken_name = what_to_say.title(event.template.pose).text
                case Cue():
                    voice.say(event.text, first=True)
                case Fixed():
                    self._fixed_s = event.time_s
                    voice.chime()
        if view.template is None or view.cue:
            self._unspoken_name = ""
        if self._unspoken_name and self._practice.speech.is_quiet and not voice.is_busy:
            voice.say(self._unspoken_name)
            self._unspoken_name = ""

    def _status(self) -> PracticeStatus:
        practice, view = self._practice, self._practice.mode.view
        return PracticeStatus(
            view, self._caption(view.cue, view.prompt), practice.state, self._voice.muted, practice.now_s
        )

    def _caption(self, cue: Cue | None, prompt: Line | None) -> Caption:
        practice, now_s, notice = self._practice, self._practice.now_s, self._practice.speech.current
        if self._trouble:
            return Caption(self._trouble, WARNING, now_s)
        if cue and not (notice and notice.time_s > cue.time_s):
            return Caption(cue.text, WARNING, now_s - cue.time_s)
        if notice:
            return Caption(notice.text, TEXT, now_s - notice.time_s)
        if not practice.is_on_mat and practice.sign_out_in_s < _COUNTDOWN_S:
            return Caption(f"Step onto the mat. Signing out in {math.ceil(max(practice.sign_out_in_s, 0))}.", TEXT)
        if practice.is_paused:
            return Caption(f"{Line.PAUSED.text} {Line.CARRY_ON.text}", TEXT)
        if practice.framing or not practice.is_on_mat:
            return Caption((practice.framing or Line.STEPPED_OFF).text, TEXT, now_s)
        if now_s - self._fixed_s < _FIXED_S:
            return Caption(Line.FIXED.text, ACCENT)
        return Caption(prompt.text if prompt else "", MUTED_TEXT, now_s)
