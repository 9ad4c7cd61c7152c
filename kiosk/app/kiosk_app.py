"""The windowed kiosk, a frame at a time. Whatever happens, it finds its way back to the welcome screen."""

import contextlib
from collections.abc import Iterable

import pygame

from kiosk.app.context import AppContext
from kiosk.app.journeys.member_sign_in import MemberSignIn, guard_member
from kiosk.app.journeys.pin_again import PinAgain
from kiosk.app.journeys.set_up import open_set_up
from kiosk.app.journeys.staff_sign_in import sign_in_instructor
from kiosk.app.journeys.visit import Visit
from kiosk.app.still_signed_in import MEMBER_AT_SCREEN_S, IdentityWatch
from kiosk.capture.live_camera import LiveCamera
from kiosk.coach.cooldown import Cooldown
from kiosk.coach.observation import Observation
from kiosk.coach.sentence_names import Line
from kiosk.errors import log_fault
from kiosk.screen.pages.welcome import Welcome
from kiosk.screen.window import asks_to_quit
from kiosk.store.database import DatabaseLost
from kiosk.store.library import Library
from kiosk.store.members import Member
from kiosk.store.worker import DatabaseWorker
from kiosk.voice.voice import Voice
from poses.classes.flows import Flow

_NOT_SAVING = "History is not being saved just now. Please tell the staff."
_LOST = "The records are lost, so only guests can practise. Staff: run yoga-kiosk restore."
_DROPPED = "Some history could not be saved. Staff: see Set-up."
_FAILED = "Sorry, something went wrong."
_SAVED = "Any practice so far is saved."
_RETRY_S = 5.0
# Someone who has just finished, or who keeps walking by, is not welcomed again at once.
_GREET_AGAIN_S = 60.0
# pyk4a leaks 120 bytes with every capture, which is 300 MB a day.
_RESTART_AFTER_S = 24 * 3600.0
# The daily restart waits for a quiet time, when nobody will see it.
_RESTART_WHEN_UNUSED_S = 1800.0


class KioskApp:
    def __init__(
        self, voice: Voice, worker: DatabaseWorker, library: Library, camera: LiveCamera | None = None, badge: str = ""
    ) -> None:
        """`badge` is a line that stays at the top of the screen."""
        self.context = AppContext(voice, worker, library, camera, self.home)
        self.wants_to_quit = False
        self._badge, self._now_s, self._touched_s = badge, 0.0, 0.0
        self._retry, self._greeting = Cooldown(_RETRY_S), Cooldown(_GREET_AGAIN_S)
        self._has_just_failed = False
        self._welcome()

    @property
    def troubles(self) -> list[str]:
        """The full text of each current warning, for staff."""
        return [*filter(None, [self.context.voice.trouble]), *self.context.worker.warnings]

    @property
    def needs_restart(self) -> bool:
        """Whether a new process is due, to free leaked memory or a hung camera, and would lose nothing."""
        camera, page = self.context.camera, self.context.display.page
        if camera is None or not isinstance(page, Welcome) or page.awake or self.context.worker.warnings:
            return False
        is_unused = self._now_s - self._touched_s > _RESTART_WHEN_UNUSED_S
        return camera.is_hung or (self._now_s > _RESTART_AFTER_S and is_unused)

    def home(self, message: str = "") -> None:
        context = self.context
        context.sign_out()
        context.voice.hush()
        context.voice.muted = False
        self._greeting.restart(self._now_s)
        self._welcome(message)

    def start_at_once(self, member: Member | None, flow: Flow | None) -> None:
        """Start a practice with no questions. A member's stored consent and cautions hold."""
        context = self.context
        if member:  # a gap in a recording is not an absence, but another person in it must still be noticed
            guard_member(context, member, MEMBER_AT_SCREEN_S if context.camera else None)
        context.with_coach_setup(lambda setup: Visit(context, setup, member).start(flow))

    def frame(self, observations: Iterable[Observation], surface: pygame.Surface) -> bool:
        """Do everything that happens between two frames. Returns whether it drew one."""
        try:
            drew, self._has_just_failed = self._step(observations, surface), False
        except Exception as error:
            if self._has_just_failed:  # the welcome screen itself fails, and only a restart can help
                raise
            log_fault(f"{type(self.context.display.page).__name__} failed", error)
            drew, self._has_just_failed, message = False, True, _FAILED
            with contextlib.suppress(Exception):  # saving the hold under way may hit the same fault
                self.context.sign_out()
                message = _FAILED if self.context.worker.warnings else f"{_FAILED} {_SAVED}"
            self.home(message)
        return drew

    def close(self) -> None:
        self.context.sign_out()

    def _step(self, observations: Iterable[Observation], surface: pygame.Surface) -> bool:
        context, display = self.context, self.context.display
        page = display.page
        for event in pygame.event.get():
            self.wants_to_quit |= asks_to_quit(event)
            if not context.is_busy and display.handle(event):
                self._touched_s = self._now_s
                context.guard.touched()
                self._protect()
        context.update()
        for observation in observations:
            self._now_s, observation = observation.time_s, context.guard.see(observation)
            context.driver.see(observation)
            display.stale |= display.page.see(observation)
        self._protect()
        if display.page is not page or context.is_busy:
            self._touched_s = self._now_s
        if self._now_s - self._touched_s > display.page.idle_s:
            self.home()
        if self._retry.allows(self._now_s):
            context.worker.retry()
        context.voice.update()
        return display.draw(surface, self._strips())

    def _protect(self) -> None:
        if not self.context.is_busy:
            self.context.guard.protect()

    def _strips(self) -> list[tuple[str, bool]]:
        worker = self.context.worker
        trouble = worker.trouble and (_LOST if isinstance(worker.trouble, DatabaseLost) else _NOT_SAVING)
        warnings = [self.context.voice.trouble, trouble, _DROPPED if worker.dropped else None]
        return [(self._badge, False)] * bool(self._badge) + [(line, True) for line in warnings if line]

    def _welcome(self, message: str = "") -> None:
        context = self.context
        page = Welcome(
            context.library.templates["warrior-2"].joints,
            woken=self._greet,
            guest=self._visit_as_guest,
            member=MemberSignIn(context, self._visit).begin,
            instructor=lambda: sign_in_instructor(context),
            set_up=lambda: open_set_up(context),
        )
        context.go(page, message)

    def _visit_as_guest(self) -> None:
        self.context.guard = PinAgain(self.context, IdentityWatch(None), None)
        self._visit(None)

    def _visit(self, member: Member | None) -> None:
        self.context.with_coach_setup(lambda setup: Visit(self.context, setup, member).begin())

    def _greet(self) -> None:
        if not self.context.is_busy and self._greeting.allows(self._now_s):
            self.context.voice.say(Line.WELCOME.text)
