"""The kiosk in a full-screen window under Xvfb, with depth tracking running: frames, cues, memory and idling.

python -m tests.benchmarks.screen FOLDER [WIDTHxHEIGHT]    (FOLDER keeps the rendered takes)
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pygame
from PIL import ImageGrab

from kiosk.coach.cue_policy import CuePolicy
from kiosk.locations import ASSETS
from kiosk.screen.theme import BACKGROUND
from kiosk.voice.voice import Voice
from poses.results import Cue
from tests.benchmarks.live import family, filmed, run_kiosk, touch, virtual_screen

BUFFER_MS = 1000 * 512 / 22050


def command(database):
    return [Path(sys.executable).with_name("yoga-kiosk"), "--db", database, "run", "--source", ASSETS / "demo.mp4"]


def welcome_s(database):
    """From the command to its first page on the screen."""
    start = time.perf_counter()
    with subprocess.Popen(command(database)) as kiosk:
        while ImageGrab.grab((5, 5, 6, 6)).getpixel((0, 0)) != BACKGROUND:
            time.sleep(0.05)
        took = time.perf_counter() - start
        time.sleep(5)
        kiosk.terminate()
    time.sleep(0.5)
    return took


def peak_memory_mb(database, cache):
    """Of a guest's practice, with the speech process."""
    with subprocess.Popen([*command(database), "--guest"], env=os.environ | {"YOGA_KIOSK_CACHE": str(cache)}) as kiosk:
        sizes = []
        for _ in range(100):
            time.sleep(0.25)
            with contextlib.suppress(psutil.NoSuchProcess):
                sizes.append(sum(each.memory_info().rss for each in family(kiosk.pid)))
        kiosk.terminate()
    return max(sizes) / 1e6


def share_of_a_core(steps):
    start, before = time.monotonic(), sum(sum(each.cpu_times()[:2]) for each in family(None))
    yield from steps
    return (sum(sum(each.cpu_times()[:2]) for each in family(None)) - before) / (time.monotonic() - start)


def time_cues():
    """From the coach's decision to the mixer being given the sound."""
    decided, delays, respond, update = {}, [], CuePolicy.respond, Voice.update

    def responded(*arguments):
        events = respond(*arguments)
        decided.update({event.text: time.perf_counter() for event in events if isinstance(event, Cue)})
        return events

    def updated(voice):
        update(voice)
        for text in decided.keys() - {phrase.text for phrase in voice._waiting}:
            delays.append(1000 * (time.perf_counter() - decided.pop(text)))

    CuePolicy.respond, Voice.update = responded, updated
    return delays


def script(app, room):
    delays, flips, flip = time_cues(), [], pygame.display.flip
    yield from room.wait(15, None)
    while (yield from share_of_a_core(room.wait(5))) > 0.8:  # a new kiosk renders its speech first
        pass
    idle = yield from share_of_a_core(room.wait(30))
    pygame.display.flip = lambda: (flip(), flips.append(time.perf_counter()))
    yield from touch(app, "Start as a guest", "None of these", "Free practice")
    yield from room.wait(8, "standing")
    flips.clear()

    def practise():
        for fault in ("warrior leaning", "warrior caving") * 3:
            for seconds, take in ((6, "moving"), (7, fault), (4, "warrior left"), (3, "bridge")):
                yield from room.wait(seconds, take)

    busy = yield from share_of_a_core(practise())
    frames_ms = 1000 * np.diff(flips)
    print(f"{1000 / frames_ms.mean():.1f} fps at {pygame.display.get_window_size()}, on {busy:.0%} of a core")
    print(f"frames: p99 {np.percentile(frames_ms, 99):.0f} ms, worst {frames_ms.max():.0f} ms, of {len(frames_ms)}")
    print(f"{len(delays)} cues sounded within {max(delays) + BUFFER_MS:.0f} ms, counting the mixer's buffer")
    print(f"with nobody there: {idle:.1%} of a core")


def main(folder, size="1920x1080"):
    takes = filmed(folder)
    with tempfile.TemporaryDirectory() as scratch, virtual_screen(size):
        first, again = (welcome_s(Path(scratch, "kiosk.db")) for _ in range(2))
        print(f"the welcome screen shows in {again:.1f} s, or {first:.1f} s with a new database")
        peak = peak_memory_mb(Path(scratch, "kiosk.db"), Path(scratch, "cache"))
        print(f"peak memory while speech is rendered: {peak:.0f} MB")
        run_kiosk(takes, Path(scratch, "kiosk.db"), script)


if __name__ == "__main__":
    main(*sys.argv[1:])
