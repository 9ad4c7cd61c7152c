"""The kiosk on its wall: it takes sights and pygame's events, and always finds its way back to the welcome screen."""

from collections.abc import Iterable

import pygame

from kiosk.coach.lines import Line
from kiosk.coach.sight import Sight
from kiosk.journeys.desk import Desk
from kiosk.journeys.instructing import sign_in_instructor
from kiosk.journeys.signing_in import SigningIn
from kiosk.journeys.visit import Visit
from kiosk.screen.pages.welcome import Welcome
from kiosk.screen.window import asks_to_quit
from kiosk.store.library import Library
from kiosk.store.members import Member
from kiosk.store.recorder import Recorder
from kiosk.voice.voice import Voice
from poses.flows import Flow

_UNSAVED = "History is not being saved just now. Please tell the staff."
_RETRY_S = 5.0
# Someone who has just finished, or who keeps walking by, is not welcomed again at once.
_GREET_AGAIN_S = 60.0


class Wall:
    def __init__(self, voice: Voice, recorder: Recorder, library: Library, badge: str = "") -> None:
        self.desk = Desk(voice, recorder, library, self.home)
        self.wants_to_quit = False
        self._badge = badge
        self._now_s = self._touched_s = self._retried_s = 0.0
        self.home()
        self._greeted_s = -_GREET_AGAIN_S

    @property
    def troubles(self) -> list[str]:
        """For staff, in full."""
        return [*filter(None, [self.desk.voice.trouble]), *self.desk.recorder.warnings]

    def home(self) -> None:
        desk = self.desk
        self._leave()
        desk.voice.hush()
        desk.voice.muted, self._greeted_s = False, self._now_s
        desk.go(
            Welcome(
                desk.library.templates["warrior-2"].joints,
                woken=self._greet,
                guest=lambda: self._visit(None),
                member=SigningIn(desk, self._visit).begin,
                instructor=lambda: sign_in_instructor(desk),
            )
        )

    def start_at_once(self, member: Member | None, flow: Flow | None) -> None:
        """With no questions. A member's stored consent and cautions hold."""

        def start(visit: Visit) -> None:
            if flow:
                visit.follow(flow)
            else:
                visit.practise()

        self.desk.with_brief(lambda brief: start(Visit(self.desk, brief, member)))

    def frame(self, sights: Iterable[Sight], surface: pygame.Surface) -> bool:
        """Everything that happens between two frames. Returns whether it drew one."""
        desk, display = self.desk, self.desk.display
        page = display.page
        for event in pygame.event.get():
            self.wants_to_quit |= asks_to_quit(event)
            if not desk.is_busy and display.handle(event):
                self._touched_s = self._now_s
        desk.update()
        for sight in sights:
            self._now_s = sight.time_s
            display.stale |= display.page.see(sight)
        if display.page is not page or desk.is_busy:
            self._touched_s = self._now_s
        if self._now_s - self._touched_s > display.page.idle_s:
            self.home()
        if self._now_s - self._retried_s > _RETRY_S:
            self._retried_s = self._now_s
            desk.recorder.retry()
        desk.voice.update()
        warnings = [desk.voice.trouble, desk.recorder.trouble and _UNSAVED]
        return display.draw(surface, [(line, line != self._badge) for line in (self._badge, *warnings) if line])

    def close(self) -> None:
        self.desk.display.page.close()
        self._leave()

    def _leave(self) -> None:
        leaving, self.desk.on_leaving = self.desk.on_leaving, None
        if leaving:
            leaving()

    def _visit(self, member: Member | None) -> None:
        self.desk.with_brief(lambda brief: Visit(self.desk, brief, member).begin())

    def _greet(self) -> None:
        if self._now_s - self._greeted_s >= _GREET_AGAIN_S and not self.desk.is_busy:
            self._greeted_s = self._now_s
            self.desk.voice.say(Line.WELCOME)
