"""What every journey works with: the screen, the voice, the store, the camera and the poses."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from kiosk.capture.live_camera import LiveCamera
from kiosk.coach import what_to_say
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.practice_session import Whereabouts
from kiosk.errors import KioskError
from kiosk.screen.current_page import CurrentPage
from kiosk.screen.pages.page import Action, Page
from kiosk.store.database import DatabaseTrouble
from kiosk.store.library import Library
from kiosk.store.store import Store
from kiosk.store.worker import DatabaseWorker
from kiosk.voice.voice import Voice

_Answer = TypeVar("_Answer")
_NO_RECORDS = "The kiosk's records cannot be used just now. You can still practise as a guest. Please tell the staff."


class Driver:
    """The logic that runs behind a page between touches. This base class does nothing, for pages that need none."""

    @property
    def whereabouts(self) -> Whereabouts | None:
        """Where the member is, if it runs a practice."""
        return None

    def see(self, observation: Observation) -> None: ...

    def pause(self) -> None: ...

    def stop_naming_member(self) -> None:
        """Store nothing more under the member's name."""

    def close(self) -> None:
        """Save any open work, since its page has gone."""


class Guard:
    """Keeps a signed-in person's pages from anyone else. This base class does nothing, for when nobody is signed in."""

    def touched(self) -> None: ...

    def see(self, observation: Observation) -> Observation:
        """Return the observation, without its body if that is someone else's."""
        return observation

    def protect(self) -> None:
        """Cover the page if the signed-in person may have gone."""

    def before(self, action: Action, back: Action) -> None:
        """Run a private action, after checking that it is the signed-in person who asks."""
        action()


class AppContext:
    def __init__(
        self, voice: Voice, worker: DatabaseWorker, library: Library, camera: LiveCamera | None, home: Action
    ) -> None:
        self.voice, self.worker, self.library, self.camera, self.home = voice, worker, library, camera, home
        self.display, self.driver, self.guard = CurrentPage(Page()), Driver(), Guard()
        self.on_leaving: Action | None = None  # before the welcome screen comes back
        self.on_confirmed: Action = lambda: None  # when the PIN has been given again
        self._waiting: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._setup: CoachSetup | None = None
        about_poses = ((what_to_say.title(pose).text, *what_to_say.cues_of(pose)) for pose in library.poses.values())
        voice.prepare([*what_to_say.standard_phrases(), *(text for texts in about_poses for text in texts)])

    @property
    def is_busy(self) -> bool:
        return self._waiting is not None

    def go(self, page: Page, message: str = "", driver: Driver | None = None) -> None:
        """Switch to another page, and close the current driver."""
        old, self.driver = self.driver, driver or Driver()
        old.close()
        self.cover(page, message)

    def cover(self, page: Page, message: str = "") -> None:
        """Show another page, and leave the driver running."""
        page.message, self._waiting = message, None
        self.display.show(page)

    def sign_out(self) -> None:
        """Save whatever is open, and forget whoever was signed in."""
        driver, leaving = self.driver, self.on_leaving
        self.driver, self.guard, self.on_leaving, self.on_confirmed = Driver(), Guard(), None, lambda: None
        try:
            driver.close()
        finally:
            if leaving:
                leaving()

    def complain(self, message: str) -> None:
        self.display.page.message, self.display.stale = message, True

    def ask(self, job: Callable[[Store], _Answer], then: Callable[[_Answer], object]) -> None:
        """Run `job` on the database thread, and pass its result to `then`.

        On a `KioskError` the page stays and says why.
        """
        self._waiting = self.worker.ask(job), then

    def work(self, job: Callable[[], _Answer], then: Callable[[_Answer], object]) -> None:
        """As `ask`, for a job that does not need the store."""
        self._waiting = self.worker.after(job), then

    def update(self) -> None:
        """Pass on the answer to `ask` or `work`, if it has come."""
        if self._waiting and self._waiting[0].done():
            (future, then), self._waiting = self._waiting, None
            try:
                answer = future.result()
            except KioskError as error:
                self.complain(_NO_RECORDS if isinstance(error, DatabaseTrouble) else str(error))
            else:
                then(answer)
            self.display.stale = True

    def with_coach_setup(self, then: Callable[[CoachSetup], object]) -> None:
        self._waiting = self.refresh(), then

    def refresh(self) -> Future[CoachSetup]:
        """Reload the published poses and flows, and set the coach up with them.

        If the store fails, the last ones stay.
        """
        reading = self.worker.ask(Store.library)

        def setup() -> CoachSetup:
            from kiosk.pipeline import coach_setup  # the welcome screen does not wait for the networks

            with contextlib.suppress(KioskError):
                self.library = reading.result()
            if self._setup is None or self._setup.templates != self.library.templates:
                self._setup = coach_setup(list(self.library.templates.values()))
            return self._setup

        return self.worker.after(setup)
