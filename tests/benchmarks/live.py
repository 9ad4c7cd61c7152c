"""The real program on a scripted camera, for the screen and soak benchmarks. Only the device is a stand-in.

Its pictures are a simulated member's, as JPEG and depth, and they go through the live source as a Kinect's do.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import cv2
import psutil
import pygame

from kiosk.capture import sources
from kiosk.capture.frame import Frame, Undecoded
from kiosk.cli.main import main
from kiosk.errors import KioskError
from kiosk.journeys.wall import Wall


class Camera:
    """It plays the take that is on the mat to and fro, at `speed` times a real camera's rate."""

    take, unplugged, speed, takes = None, False, 1.0, None

    def __init__(self):
        self._count, self._due = 0, time.monotonic()
        self.read()

    def read(self):
        if Camera.unplugged:
            raise KioskError("unplugged")
        self._due = max(self._due + 1 / (30 * Camera.speed), time.monotonic() - 0.1)
        time.sleep(max(self._due - time.monotonic(), 0))
        frames = Camera.takes[Camera.take]
        self._count += 1
        jpeg, depth = frames[abs(self._count % (2 * len(frames) - 2 or 1) - len(frames) + 1)]
        return lambda: Frame(0.0, Undecoded((1280, 720), partial(cv2.imdecode, jpeg, cv2.IMREAD_COLOR_RGB)), depth)

    def close(self):
        pass


def filmed(folder):
    """The takes' file. They are rendered once, in another process, so that the simulator is never in the kiosk's."""
    path = Path(folder, "takes.pickle")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, "-m", "tests.benchmarks.live", path], check=True)
    return path


def family(pid):
    """A process and its helpers."""
    return [psutil.Process(pid), *(each for each in psutil.Process(pid).children() if each.name() != "Xvfb")]


def film(path):
    from kiosk.simulation.camera import Mount
    from kiosk.simulation.practice import Attempt
    from kiosk.simulation.scene import Scene
    from tests.studio import TAKES, Recordings

    def packed(frames):
        return [(cv2.imencode(".jpg", frame.colour[..., ::-1])[1], frame.depth) for frame in frames]

    staged = partial(Scene.staged, seed=3, fps=30, mount=Mount())
    takes = {name: packed(staged([attempt], hold_s=0.3, sway_deg=0.3).frames()) for name, attempt in TAKES.items()}
    takes["moving"] = packed(staged([Attempt("mountain"), Attempt("goddess")], hold_s=0.05).frames())
    path.write_bytes(pickle.dumps(takes | {None: packed(Recordings()[None])}))


def run_kiosk(takes_file, database, script):
    """`script` is a generator function of the `Wall`. It is stepped once a frame, and the kiosk stops with it."""
    Camera.takes, sources.Kinect, frame, steps = pickle.loads(takes_file.read_bytes()), Camera, Wall.frame, []

    def stepped(wall, sights, surface):
        drew = frame(wall, sights, surface)
        steps[:] = steps or [script(wall)]
        wall.wants_to_quit |= next(steps[0], "over") == "over"
        return drew

    Wall.frame, sys.argv = stepped, ["yoga-kiosk", "--db", str(database), "run"]
    with contextlib.suppress(SystemExit):
        main()


def wait(seconds, take=...):
    Camera.take, end = Camera.take if take is ... else take, time.monotonic() + seconds
    while time.monotonic() < end:
        yield


def touch(wall, *labels):
    """Waits for each button to appear."""
    for label in labels:
        end = time.monotonic() + 20
        while wall.desk.is_busy or not (
            places := [box for box, each in wall.desk.display.buttons if each.label == label]
        ):
            assert time.monotonic() < end, f"{label!r} never appeared on {wall.desk.display.page}"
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
