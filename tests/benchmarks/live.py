"""The real program and the real pyk4a on a stand-in Kinect, for the screen and soak benchmarks."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
import pygame

from kiosk.app.kiosk_app import KioskApp
from kiosk.cli.main import main
from tests.kinect_stand_in import StandIn


class Room:
    """Chooses what the stand-in shows: a take by its name, or None for nobody."""

    def __init__(self, kinect, takes):
        self.kinect, self._takes = kinect, takes
        self.show(None)

    def show(self, take):
        self.kinect.become(self._takes[take or "empty"])

    def wait(self, seconds, take=...):
        if take is not ...:
            self.show(take)
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield


def filmed(folder):
    """Each take's recording, by name. They are rendered once, in another process, to keep this one small."""
    if not Path(folder, "empty.mkv").exists():
        Path(folder).mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, "-m", "tests.benchmarks.live", folder], check=True)
    return {path.stem: path.resolve() for path in Path(folder).glob("*.mkv")}


def family(pid):
    """A process and its helpers."""
    return [psutil.Process(pid), *(each for each in psutil.Process(pid).children() if each.name() != "Xvfb")]


def film(folder):
    from kiosk.simulation.attempts import Attempt
    from kiosk.simulation.camera import Mount
    from kiosk.simulation.scene import Scene
    from tests.studio import TAKES, empty_room

    staged = partial(Scene.staged, seed=3, fps=30, mount=Mount())
    for name, attempt in TAKES.items():
        staged([attempt], hold_s=0.3, sway_deg=0.3).record(folder / f"{name}.mkv")
    scene = staged([Attempt("mountain"), Attempt("goddess")], hold_s=0.05)
    scene.record(folder / "moving.mkv")
    scene.record(folder / "empty.mkv", empty_room(scene))


def run_kiosk(takes, database, script):
    """`script` is a generator function of the `KioskApp` and the `Room`.

    It is stepped once a frame, and the kiosk stops with it.
    """
    frame, steps = KioskApp.frame, []

    def stepped(app, observations, surface):
        drew = frame(app, observations, surface)
        steps[:] = steps or [script(app, room)]
        app.wants_to_quit |= next(steps[0], "over") == "over"
        return drew

    KioskApp.frame, sys.argv = stepped, ["yoga-kiosk", "--db", str(database), "run", "--source", "kinect"]
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(SystemExit):
        room = Room(StandIn(folder), takes)
        room.kinect.load_here()
        main()


def touch(app, *labels):
    """Waits for each button to appear."""
    for label in labels:
        end = time.monotonic() + 20
        while app.context.is_busy or not (
            places := [box for box, each in app.context.display.buttons if each.label == label]
        ):
            assert time.monotonic() < end, f"{label!r} never appeared on {app.context.display.page}"
            yield
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=places[0].center))
        yield


@contextlib.contextmanager
def virtual_screen(size="1920x1080"):
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24"], stdout=subprocess.PIPE, text=True
    ) as x:
        os.environ.update(DISPLAY=f":{x.stdout.readline().strip()}", SDL_AUDIODRIVER="dummy")
        try:
            yield
        finally:
            x.terminate()


if __name__ == "__main__":
    film(Path(sys.argv[1]))
