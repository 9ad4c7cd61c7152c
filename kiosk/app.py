"""Runs the kiosk in its window. Pygame has the main thread, and one worker tracks."""

import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pygame

from kiosk.capture.playing import Playing
from kiosk.coach.sight import Sight
from kiosk.journeys.wall import Wall
from kiosk.screen.pages.practising import Practising

FPS = 30
# A page that only waits for a touch looks for one this often.
_RESTING_FPS = 20
_PICTURES_KEPT = 2


class _Mailbox:
    """From the worker to the screen. If the screen falls behind it gets every sight, but only the newest pictures."""

    def __init__(self) -> None:
        self._sights: deque[Sight] = deque()
        self._lock = threading.Lock()

    def fill(self, playing: Playing, ready: Callable[[], object]) -> None:
        from kiosk.networks import load_all
        from kiosk.pipeline import sights  # the welcome screen does not wait for the networks

        ready()
        load_all()
        for sight in sights(playing):
            decoded = replace(sight, frame=replace(sight.frame, picture=sight.frame.colour))  # not on the screen's time
            with self._lock:
                self._sights.append(decoded)
                if len(self._sights) > _PICTURES_KEPT:
                    old = self._sights[-1 - _PICTURES_KEPT]
                    self._sights[-1 - _PICTURES_KEPT] = replace(old, frame=old.frame.without_pictures())

    def take(self) -> deque[Sight]:
        with self._lock:
            taken, self._sights = self._sights, deque()
        return taken


def show(wall: Wall, playing: Playing, linger_s: float = 0.0) -> None:
    """Until the source ends or is stopped. With `linger_s`, a file's end is followed by the summary for that long."""
    mailbox, clock, told = _Mailbox(), pygame.time.Clock(), set[str]()

    def frame() -> None:
        surface, page = pygame.display.get_surface(), wall.desk.display.page
        assert surface is not None
        if wall.frame(mailbox.take(), surface):
            pygame.display.flip()
        if wall.wants_to_quit:
            playing.stopped.set()
        playing.dozing = not (page.watches or wall.desk.is_busy)
        for trouble in set(wall.troubles) - told:
            print(trouble, file=sys.stderr)
            told.add(trouble)
        clock.tick(FPS + 1 if page.moves else _RESTING_FPS)  # it counts whole milliseconds, so 30 would fall short

    with ThreadPoolExecutor(1, "tracker") as worker:
        try:
            frame()
            tracking = worker.submit(mailbox.fill, playing, wall.desk.refresh().result)
            while not tracking.done():
                frame()
            frame()
            if linger_s and isinstance(page := wall.desk.display.page, Practising):
                page.stop()
                for _ in range(round(linger_s * _RESTING_FPS)):
                    if not playing.stopped.is_set():
                        frame()
        finally:
            playing.stopped.set()
            wall.close()
    tracking.result()
