"""What every journey works with: the screen, the voice, the store and the poses."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from sqlite_utils import Database

from kiosk.coach.activity import Brief
from kiosk.coach.lines import Line
from kiosk.coach.script import sentences
from kiosk.errors import KioskError
from kiosk.screen.display import Display
from kiosk.screen.pages.page import Page
from kiosk.store.database import DatabaseTrouble
from kiosk.store.library import Library
from kiosk.store.recorder import Recorder
from kiosk.voice.voice import Voice

_Answer = TypeVar("_Answer")
_NO_RECORDS = "The kiosk's records cannot be used just now. You can still practise as a guest. Please tell the staff."


class Desk:
    def __init__(self, voice: Voice, recorder: Recorder, library: Library, home: Callable[[], None]) -> None:
        self.voice, self.recorder, self.library, self.home = voice, recorder, library, home
        self.display = Display(Page())
        self.on_leaving: Callable[[], object] | None = None  # before the welcome screen comes back
        self._waiting: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._brief: Brief | None = None
        poses = library.poses.values()
        voice.prepare([*sentences(*Line), *(said for pose in poses for said in (f"{pose.name}.", *pose.cues))])

    @property
    def is_busy(self) -> bool:
        return self._waiting is not None

    def go(self, page: Page, message: str = "") -> None:
        page.message, self._waiting = message, None
        self.display.show(page)

    def complain(self, message: str) -> None:
        self.display.page.message, self.display.stale = message, True

    def ask(self, job: Callable[[Database], _Answer], then: Callable[[_Answer], object]) -> None:
        """Do `job` off the screen's thread. If it is refused, the page stays and says why."""
        self._waiting = self.recorder.ask(job), then

    def work(self, job: Callable[[], _Answer], then: Callable[[_Answer], object]) -> None:
        """As `ask`, for a job that does not need the database."""
        self._waiting = self.recorder.after(job), then

    def update(self) -> None:
        if self._waiting and self._waiting[0].done():
            (future, then), self._waiting = self._waiting, None
            try:
                answer = future.result()
            except KioskError as error:
                self.complain(_NO_RECORDS if isinstance(error, DatabaseTrouble) else str(error))
            else:
                then(answer)
            self.display.stale = True

    def with_brief(self, then: Callable[[Brief], object]) -> None:
        """With the poses and flows as they are published now or, if the store fails, as they were."""
        self._waiting = self.refresh(), then

    def refresh(self) -> Future[Brief]:
        reading = self.recorder.ask(Library.read)

        def brief() -> Brief:
            from kiosk.pipeline import brief_for  # the welcome screen does not wait for the networks

            with contextlib.suppress(KioskError):
                self.library = reading.result()
            if self._brief is None or self._brief.templates != self.library.templates:
                self._brief = brief_for(list(self.library.templates.values()))
            return self._brief

        return self.recorder.after(brief)
