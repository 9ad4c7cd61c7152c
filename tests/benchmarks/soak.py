"""Does anything grow? The whole kiosk for half an hour, or the coach and the store for twelve hours of skeletons.

python -m tests.benchmarks.soak kiosk FOLDER [MINUTES]    (FOLDER keeps the rendered takes)
python -m tests.benchmarks.soak coach FOLDER [HOURS]
"""

import contextlib
import itertools
import os
import pickle
import shutil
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
from kiosk import headless
from kiosk.capture import live
from kiosk.capture.frame import Frame
from kiosk.cli.shared import print_table
from kiosk.coach.sight import Sight
from kiosk.locations import cache_folder
from kiosk.networks import compile_all, phase_labeller, resgcn
from kiosk.pipeline import brief_for, sights
from kiosk.screen.pages.welcome import Welcome
from kiosk.store.database import open_database
from kiosk.store.library import Library
from kiosk.store.recorder import Recorder
from tests.benchmarks.live import Camera, family, filmed, run_kiosk, touch, virtual_screen, wait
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
    with open_database(database) as db:
        print(*(f"{db[table].count} {table}" for table in ("sessions", "holds", "cues")), sep=", ")


def visits(wall, minutes, samples, counts):
    def stay(*script):
        for seconds, take in script:
            yield from wait(seconds / SPEED, take)

    def until_welcome(take):
        end = time.monotonic() + 120
        while not isinstance(wall.desk.display.page, Welcome):
            assert time.monotonic() < end, f"stuck on {wall.desk.display.page}"
            yield from wait(0.2, take)

    def guest():
        yield from touch(wall, "Start as a guest", "Knees", "Continue", "Free practice")
        yield from stay((5, "moving"), (9, "warrior leaning"), (5, "warrior left"), (5, "moving"), (6, "bridge"))
        Camera.unplugged, counts["drop-outs"] = True, counts["drop-outs"] + 1
        yield from stay((8, ...))
        Camera.unplugged = False
        yield from stay((8, "moving"), (9, "warrior caving"), (3, "standing"))
        yield from until_welcome(None)

    def member():
        yield from touch(wall, "I'm a member", *"417", "OK", *"2468", "OK", "Guided flow", "More (1 of 2)", "Short")
        yield from stay((18, "standing"), (14, "warrior leaning"), (24, "warrior left"), (42, "warrior right"))
        yield from stay((3, "moving"), (40, "bridge"))
        yield from touch(wall, "5", "Finish")

    def instructor():
        yield from touch(wall, "Instructor", "Test Instructor", *"1357", "OK", "Bridge", "Record")
        yield from stay((4, "moving"), (22, "bridge"))
        yield from touch(wall, "Checks and cues", "Hear every cue", "Done")
        yield from stay((10, ...))
        yield from touch(wall, "Publish", "Sign out")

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
    Camera.speed, live.time = SPEED, types.SimpleNamespace(monotonic=lambda: SPEED * time.monotonic())
    with tempfile.TemporaryDirectory() as scratch, virtual_screen():
        furnish(database := Path(scratch, "kiosk.db"))
        compile_all()
        shutil.copytree(cache_folder() / "networks", Path(scratch, "networks"))
        os.environ["YOGA_KIOSK_CACHE"] = scratch
        run_kiosk(takes, database, lambda wall: visits(wall, float(minutes), samples, counts))
        report(samples, database, "minute")
    print(dict(counts))


def coach(folder, hours=12):
    """The skeletons are tracked once from the takes, and then played in a random order at 30 a second."""
    Camera.takes, Camera.speed, rng, samples = (
        pickle.loads(filmed(folder).read_bytes()),
        1e6,
        np.random.default_rng(0),
        [],
    )
    recorded = {}
    for take in filter(None, Camera.takes):
        Camera.take = take
        camera = Camera()
        source = [replace(camera.read()(), time_s=number / 30) for number in range(150)]
        recorded[take] = [sight.skeleton for sight in sights(type("Take", (list,), {"still": False})(source))]
    Camera.takes = None

    def played():
        recogniser, frames = Recogniser(resgcn(), phase_labeller()), itertools.count()
        while not samples or samples[-1][0] < float(hours):
            takes = [None] if rng.random() < 0.05 else ["moving", rng.choice(list(recorded))]
            for take, seconds in zip(takes, [90] if takes == [None] else [3, rng.uniform(5, 30)], strict=True):
                for body in itertools.islice(itertools.cycle(recorded.get(take, [None])), int(30 * seconds)):
                    time_s = next(frames) / 30
                    body = body and replace(body, time_s=time_s)
                    yield Sight(Frame(time_s), body, None, tuple(recogniser(body)) if body else ())
            samples.append((time_s / 3600, *measure()))

    with tempfile.TemporaryDirectory() as scratch:
        with open_database(database := Path(scratch, "kiosk.db")) as db:
            brief = brief_for(list(Library.read(db).templates.values()))
        with contextlib.closing(Recorder(database)) as recorder, contextlib.redirect_stdout(None):
            headless.coach(played(), brief, recorder, None, None)
        report(samples, database, "hour")


if __name__ == "__main__":
    {"kiosk": kiosk, "coach": coach}[sys.argv[1]](*sys.argv[2:])
