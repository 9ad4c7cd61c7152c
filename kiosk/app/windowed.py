"""Runs the kiosk in its window. Pygame has the main thread, and another thread tracks."""

import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pygame

from kiosk.app.journeys.practising import Practising
from kiosk.app.kiosk_app import KioskApp
from kiosk.capture.paced_source import PacedSource
from kiosk.coach.observation import Observation
from kiosk.coach.practice_session import Command
from kiosk.errors import log_fault

# Pygame's clock counts whole milliseconds, so asking for 30 would fall short of it.
_FPS = 31
# A page that only waits for a touch looks for one this often.
_RESTING_FPS = 20
_PICTURES_KEPT = 2
_TRACKER_RETRY_S = 1.0


class _ObservationQueue:
    """Carries observations from the tracker to the screen.

    A screen that falls behind still gets every observation, but only the newest keep their pictures.
    """

    def __init__(self) -> None:
        self._observations: deque[Observation] = deque()
        self._lock = threading.Lock()

    def fill(self, source: PacedSource, ready: Callable[[], object]) -> None:
        """Track until the source ends. With a camera, a fault in tracking is logged, and tracking starts again."""
        from kiosk.models.loading import load_all
        from kiosk.pipeline import observe  # the welcome screen does not wait for the networks

        ready()
        load_all()
        while True:
            try:
                for observation in observe(source):
                    self._put(observation)
                return
            except Exception as error:
                if not source.live:
                    raise
                log_fault("Tracking failed", error)
                source.stopped.wait(_TRACKER_RETRY_S)

    def take(self) -> deque[Observation]:
        with self._lock:
            taken, self._observations = self._observations, deque()
        return taken

    def _put(self, observation: Observation) -> None:
        frame = replace(observation.frame, picture=observation.frame.colour)  # decoded off the screen's thread
        with self._lock:
            self._observations.append(replace(observation, frame=frame))
            if len(self._observations) > _PICTURES_KEPT:
                old = self._observations[-1 - _PICTURES_KEPT]
                self._observations[-1 - _PICTURES_KEPT] = replace(old, frame=old.frame.without_pictures())


def show(app: KioskApp, source: PacedSource, linger_s: float = 0.0, may_restart: bool = False) -> bool:
    """Run the window until the source ends or is stopped. Returns whether the program should restart.

    With `linger_s`, a file's end is followed by the summary for that long.
    """
    queue, clock, printed, is_due_a_restart = _ObservationQueue(), pygame.time.Clock(), set[str](), False

    def frame() -> None:
        nonlocal printed, is_due_a_restart
        surface, page = pygame.display.get_surface(), app.context.display.page
        assert surface is not None
        if app.frame(queue.take(), surface):
            pygame.display.flip()
        is_due_a_restart |= may_restart and app.needs_restart
        if app.wants_to_quit or is_due_a_restart:
            source.stopped.set()
        source.idle = not (page.needs_every_frame or app.context.is_busy)
        troubles = set(app.troubles)
        for trouble in troubles - printed:
            print(trouble, file=sys.stderr)
        printed = troubles
        clock.tick(_FPS if page.is_animated else _RESTING_FPS)

    with ThreadPoolExecutor(1, "tracker") as thread:
        try:
            frame()
            tracking = thread.submit(queue.fill, source, app.context.refresh().result)
            while not tracking.done():
                frame()
            frame()
            if linger_s and isinstance(driver := app.context.driver, Practising):
                driver.obey(Command.STOP)
                for _ in range(round(linger_s * _RESTING_FPS)):
                    if not source.stopped.is_set():
                        frame()
        finally:
            source.stopped.set()
            app.close()
    tracking.result()
    return is_due_a_restart
