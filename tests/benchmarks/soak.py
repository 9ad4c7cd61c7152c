"""Does anything grow? The whole kiosk for half an hour, or the coach and the store for twelve hours of skeletons.

python -m tests.benchmarks.soak kiosk FOLDER [MINUTES]    (FOLDER keeps the rendered takes)
python -m tests.benchmarks.soak coach FOLDER [HOURS]
"""

import contextlib
import itertools
import os
import sys
import tempfile
import time
import types
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from gcn.recogniser import Recogniser
from kiosk.app import headless
from kiosk.capture import live_camera
from kiosk.capture.frame import Frame
from kiosk.capture.sources import open_file
from kiosk.cli.options_and_output import print_table
from kiosk.coach.observation import Observation
from kiosk.locations import cache_folder
from kiosk.models.loading import phase_labeller, resgcn
from kiosk.pipeline import coach_setup, observe
from kiosk.screen.pages.welcome import Welcome
from kiosk.store.store import open_store
from kiosk.store.worker import DatabaseWorker
from tests.benchmarks.live import family, filmed, run_kiosk, touch, virtual_screen
from tests.records import sql
from tests.screens import furnish

# The kiosk's clock runs this much faster than the real one, and its camera sends as many times more frames.
SPEED = 3


def measure():
    own = psutil.Process()
    return own.memory_info().rss / 1e6, own.num_threads(), own.num_fds(), len(family(None)) - 1


def report(samples, database, unit):
    """The median of each sixth of the run."""
    rows = (np.median(part, axis=0) for part in np.array_split(np.array(samples), 6))
    print_table([unit, "MB", "threads", "files", "helpers"], ([f"{value:.0f}" for value in row] for row in rows))
    with open_store(database) as store:
        print(*(f"{sql(store)[table].count} {table}" for table in ("sessions", "holds", "cues")), sep=", ")


def visits(app, room, minutes, samples, counts):
    def stay(*script):
        for seconds, take in script:
            yield from room.wait(seconds / SPEED, take)

    def until_welcome(take):
        end = time.monotonic() + 120
        while not isinstance(app.context.display.page, Welcome):
            assert time.monotonic() < end, f"stuck on {app.context.display.page}"
            yield from room.wait(0.2, take)

    def guest():
        yield from touch(app, "Start as a guest", "Knees", "Continue", "Free practice")
        yield from stay((5, "moving"), (9, "warrior leaning"), (5, "warrior left"), (5, "moving"), (6, "bridge"))
        room.kinect.become("unplugged")
        counts["drop-outs"] += 1
        yield from stay((8, ...))
        yield from stay((8, "moving"), (9, "warrior caving"), (3, "standing"))
        yield from until_welcome(None)

    def member():
        yield from touch(app, "I'm a member", *"417", "OK", *"2468", "OK", "Guided flow", "More (1 of 2)", "Short")
        yield from stay((18, "standing"), (14, "warrior leaning"), (24, "warrior left"), (42, "warrior right"))
        yield from stay((3, "moving"), (40, "bridge"))
        yield from touch(app, "5", "Finish")

    def instructor():
        yield from touch(app, "Instructor", "Test Instructor", *"1357", "OK", "Bridge", "Record")
        yield from stay((4, "moving"), (22, "bridge"))
        yield from touch(app, "Checks and cues", "Hear every cue", "Done")
        yield from stay((10, ...))
        yield from touch(app, "Publish", "Sign out")

    start = time.monotonic()
    for visit in itertools.cycle([guest, member, guest, member, instructor]):
        yield from stay((10, None), (3, "standing"))
        for helper in family(None)[1:]:
            if "resource_tracker" not in " ".join(helper.cmdline()):
                helper.kill()
                counts["killed speech processes"] += 1
        for path in sorted((cache_folder() / "speech").glob("*.wav"))[::4]:  # so that it has work to do again
            path.unlink(missing_ok=True)
        yield from visit()
        counts["visits"] += 1
        samples.append(((time.monotonic() - start) / 60, *measure()))
        if samples[-1][0] >= minutes:
            return


def kiosk(folder, minutes=30):
    takes, samples, counts = filmed(folder), [], Counter()
    os.environ["K4A_STAND_IN_HZ"] = str(30 * SPEED)
    live_camera.time = types.SimpleNamespace(monotonic=lambda: SPEED * time.monotonic())
    with tempfile.TemporaryDirectory() as scratch, virtual_screen():
        furnish(database := Path(scratch, "kiosk.db"))
        os.environ["YOGA_KIOSK_CACHE"] = scratch
        run_kiosk(takes, database, lambda app, room: visits(app, room, float(minutes), samples, counts))
        report(samples, database, "minute")
    print(dict(counts))


def tracked(path):
    """Five seconds of a take's skeletons, played to and fro."""
    with contextlib.closing(open_file(path)) as source:
        frames = list(source)
    looped = zip(range(150), itertools.cycle(frames + frames[-2:0:-1]), strict=False)
    take = type("Take", (list,), {"still": False})(replace(frame, time_s=number / 30) for number, frame in looped)
    return [observation.skeleton for observation in observe(take)]


def coach(folder, hours=12):
    """The skeletons are tracked once from the takes, and then played in a random order at 30 a second."""
    rng, samples = np.random.default_rng(0), []
    recorded = {name: tracked(path) for name, path in filmed(folder).items() if name != "empty"}

    def played():
        recogniser, frames = Recogniser(resgcn(), phase_labeller()), itertools.count()
        while not samples or samples[-1][0] < float(hours):
            takes = [None] if rng.random() < 0.05 else ["moving", rng.choice(list(recorded))]
            for take, seconds in zip(takes, [90] if takes == [None] else [3, rng.uniform(5, 30)], strict=True):
                for body in itertools.islice(itertools.cycle(recorded.get(take, [None])), int(30 * seconds)):
                    time_s = next(frames) / 30
                    body = body and replace(body, time_s=time_s)
                    yield Observation(Frame(time_s), body, None, tuple(recogniser(body)) if body else ())
            samples.append((time_s / 3600, *measure()))

    with tempfile.TemporaryDirectory() as scratch:
        with open_store(database := Path(scratch, "kiosk.db")) as store:
            setup = coach_setup(list(store.library().templates.values()))
        with contextlib.closing(DatabaseWorker(database)) as worker, contextlib.redirect_stdout(None):
            headless.coach(played(), setup, worker, None, None)
        report(samples, database, "hour")


if __name__ == "__main__":
    {"kiosk": kiosk, "coach": coach}[sys.argv[1]](*sys.argv[2:])
