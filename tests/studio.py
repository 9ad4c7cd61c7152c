"""A kiosk on a wall for tests and benchmarks: real pygame events, the real pipeline, and recordings on the mat."""

import contextlib
import itertools
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame

from kiosk.app.kiosk_app import KioskApp
from kiosk.capture.frame import Depth, Frame
from kiosk.capture.sources import open_file
from kiosk.pipeline import observe
from kiosk.screen.pages.practice import PracticePage
from kiosk.screen.window import open_window
from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.simulation.camera import Mount
from kiosk.simulation.scene import Scene
from kiosk.store.library import Library
from kiosk.store.worker import DatabaseWorker
from tests.ear import Ear

FPS = 10
TAKES = {
    "standing": Attempt("mountain"),
    "warrior left": Attempt("warrior-2"),
    "warrior right": Attempt("warrior-2", side="right"),
    "warrior leaning": Attempt("warrior-2", fault=named_fault("warrior-2", "trunk-lean")),
    "warrior caving": Attempt("warrior-2", fault=named_fault("warrior-2", "knee-caves")),
    "bridge": Attempt("bridge"),
    "plank": Attempt("plank"),
}


def empty_room(scene):
    camera, rng = scene.camera, np.random.default_rng(0)
    yield Frame(0.0, camera.colour([]), Depth(camera.depth_mm(camera.ranges([]), rng), camera.calibration, camera.up))


class Recordings(dict):
    """Each take's frames, read back from a Kinect recording when first wanted. `None` is the empty room."""

    def __init__(self, seed=3):
        self._seed = seed

    def __missing__(self, name):
        scene = Scene.staged(
            [TAKES[name or "standing"]], self._seed, hold_s=0.4, sway_deg=0.05, mount=Mount(2.8, 1.1, 0)
        )
        with tempfile.TemporaryDirectory() as folder:
            scene.record(Path(folder, "take.mkv"), None if name else empty_room(scene))
            with contextlib.closing(open_file(Path(folder, "take.mkv"))) as source:
                self[name] = list(source)
        return self[name]


class Mat:
    """A source that plays whichever recording is on it, for as long as it is read."""

    name, live, still = "mat", False, False

    def __init__(self, recordings, fps=FPS):
        self.take, self.recordings, self._fps = None, recordings, fps

    def __iter__(self):
        for number in itertools.count():
            frames = self.recordings[self.take]
            yield replace(frames[number % len(frames)], time_s=number / self._fps)

    def close(self):
        pass


class Studio:
    def __init__(self, database, recordings, worker):
        self.mat, self.ear, self.worker = Mat(recordings), Ear(), worker
        self.app = KioskApp(self.ear.voice, worker, Library.read_or_salvage(database)[0])
        self.captions, self._observations = [], observe(self.mat)
        self.wait(0.1)

    @property
    def practice(self):
        return self.app.context.driver.run.practice

    @property
    def page(self):
        return self.app.context.display.page

    @property
    def labels(self):
        return [button.label for _, button in self.app.context.display.buttons]

    def wait(self, seconds, on_mat=...):
        """The screen is drawn five times a second."""
        self.mat.take = self.mat.take if on_mat is ... else on_mat
        for _ in range(max(round(seconds * FPS / 2), 1)):
            self._frame([next(self._observations), next(self._observations)])

    def wait_to_hear(self, words, on_mat=..., longest_s=90):
        start = len(self.ear.heard)
        for _ in range(longest_s * FPS // 2):
            self.wait(0.2, on_mat)
            if any(words in text for text in self.ear.heard[start:]):
                return
        raise AssertionError(f"{words!r} was never said: {self.ear.heard[start:]}")

    def touch(self, *labels):
        for label in labels:
            for _ in range(9):
                if label in self.labels or not (more := [each for each in self.labels if each.startswith("More (")]):
                    break
                self.touch(*more)
            place = next((box for box, button in self.app.context.display.buttons if button.label == label), None)
            assert place, f"there is no {label!r} among {self.labels}"
            self._send(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=place.center)

    def press(self, *keys):
        for key in keys:
            self._send(pygame.KEYDOWN, key=key, mod=0)

    def scan(self, text):
        """As a card scanner or a keyboard sends it, with Enter after."""
        for letter in text:
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=ord(letter.lower()), mod=0))
            pygame.event.post(pygame.event.Event(pygame.TEXTINPUT, text=letter))
        self.press(pygame.K_RETURN)

    def settle(self):
        """Until everything has been stored."""
        self.worker.after(lambda: None).result()

    def _send(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, **fields))
        self._frame([])

    def _frame(self, seen):
        self.ear.now_s = seen[-1].time_s if seen else self.ear.now_s
        self.app.frame(seen, pygame.display.get_surface())
        while self.app.context.is_busy:
            time.sleep(0.002)
            self.app.frame([], pygame.display.get_surface())
        caption = self.page.status().caption.text if isinstance(self.page, PracticePage) else ""
        self.captions += [caption] * (caption not in self.captions[-1:])


@contextlib.contextmanager
def open_studio(database, recordings):
    with contextlib.closing(DatabaseWorker(database)) as worker, open_window(full_screen=False):
        studio = Studio(database, recordings, worker)
        yield studio
        studio.app.close()
