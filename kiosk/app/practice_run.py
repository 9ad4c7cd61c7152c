"""Runs one practice, for the windowed and the headless kiosk alike: it drives the coach, and saves its holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kiosk.app.session_log import SessionLog
from kiosk.coach.events import Event, Fixed
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.practice_session import Command, Ending, Practice
from kiosk.store.members import Member
from poses.results import Cue


def setup_for_member(setup: CoachSetup, member: Member | None) -> CoachSetup:
    """Add the member's stored level and cautions to the coach's setup."""
    return replace(setup, level=member.level, cautions=member.cautions or frozenset()) if member else setup


class PracticeRun:
    def __init__(self, practice: Practice, log: SessionLog | None, tell: Callable[[Sequence[Event]], object]) -> None:
        """`tell` speaks or prints the events. With no `log`, nothing is stored."""
        self.practice, self.log, self._tell = practice, log, tell
        self.fixed: list[Cue] = []

    def see(self, observation: Observation) -> None:
        if not self.practice.ending:
            self._dispatch(self.practice.see(observation))

    def obey(self, command: Command) -> None:
        self._dispatch(self.practice.obey(command))

    def finish(self, ending: Ending = Ending.STOPPED) -> None:
        """End it, if it has not ended, and save the hold under way."""
        if not self.practice.ending:
            self._dispatch(self.practice.finish(ending))

    def _dispatch(self, events: Sequence[Event]) -> None:
        if self.log:
            self.log.add(events)
        self.fixed += [event.cue for event in events if isinstance(event, Fixed)]
        self._tell(events)
