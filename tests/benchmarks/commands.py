"""The commands that take files or poses, and the kiosk's pages, on a usual input and on ten times that.

python -m tests.benchmarks.commands    (`records` times the commands and pages that read history)
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import pygame
from PIL import Image

from kiosk.capture.sources import open_file
from kiosk.cli.options_and_output import print_table
from kiosk.content.starters import starter_templates
from kiosk.locations import ASSETS
from kiosk.simulation.demo_clip import write_clip
from kiosk.store.store import open_store
from tests.screens import furnish, tour
from tests.studio import Recordings, open_studio


def prepare(folder, times):
    """Ten photos, 15 s of video and 30 poses besides the starters, or as many times that."""
    frames = list(islice(open_file(ASSETS / "demo.mp4"), 24 * 4, 24 * 19))
    write_clip(folder / "clip.mp4", frames * times)
    photos = [f"{number}.jpg" for number in range(10 * times)]
    for number, name in enumerate(photos):
        Image.fromarray(frames[number * 3].colour).save(folder / name)
    (folder / "index.csv").write_text("file,pose,family\n" + "".join(f"{name},warrior-2,standing\n" for name in photos))
    furnish(folder / "kiosk.db")
    with open_store(folder / "kiosk.db") as store, store.transaction():
        store, seated = (
            store.templates,
            [each for each in starter_templates() if each.pose.family in ("sitting", "twisting")],
        )
        for number in range(30 * times):
            template = seated[number % len(seated)]
            pose = template.pose.model_copy(update={"slug": f"own-{number}", "name": f"Z {number}"})
            store.publish(pose.slug, store.add(template.model_copy(update={"pose": pose})).version)
    return photos


def time_commands(folder, photos, times):
    own = [f"own-{number}" for number in range(30 * times)]
    for name, words in {
        "analyze, photos": ["analyze", *photos],
        "analyze, video": ["analyze", "clip.mp4"],
        "analyze --report": ["analyze", "clip.mp4", "--report", "report.html"],
        "track": ["track", "clip.mp4"],
        "run --headless": ["run", "--headless", "--source", "clip.mp4"],
        "evaluate": ["evaluate", "."],
        "doctor": ["doctor", "--source", "clip.mp4", "--seconds", 3 * times],
        "poses record": ["poses", "record", "reach", "--name", "Reach", "--family", "standing", "--source", "clip.mp4"],
        "poses list": ["poses", "list"],
        "poses show": ["poses", "show", "tree"],
        "poses edit": ["poses", "edit", "tree", "--approve"],
        "poses publish": ["poses", "publish", "tree"],
        "poses export": ["poses", "export", "pack.json", *own],
        "poses import": ["poses", "import", "pack.json"],
        "flows show": ["flows", "show", "gentle"],
        "simulate recording": ["simulate", "recording", "take.mkv", "tree", "--hold", times, "--move", 0],
    }.items():
        command = [Path(sys.executable).with_name("yoga-kiosk"), "--db", "kiosk.db", *map(str, words)]
        start = time.perf_counter()
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert finished.returncode == 0 or name == "doctor", finished.stderr  # a video has no depth to pass on
        yield name, time.perf_counter() - start


def time_pages(folder):
    """Each is drawn at 1080p for the first time, figures and all."""
    with open_studio(folder / "kiosk.db", Recordings()) as studio:
        took = {}
        for name in tour(studio):
            for surface in (pygame.Surface((1920, 1080)), pygame.display.get_surface()):
                studio.app.context.display.stale, start = True, time.perf_counter()
                studio.app.frame([], surface)
                took.setdefault(name, time.perf_counter() - start)
    slowest = max(took, key=took.get)
    return f"the slowest page of the screen ({slowest})", took[slowest]


def main():
    os.environ["SDL_VIDEODRIVER"], columns = "dummy", []
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            photos = prepare(Path(folder), times)
            pages = time_pages(Path(folder))
            columns.append([*time_commands(Path(folder), photos, times), pages])
    print_table(
        ["seconds", "usual", "ten times"],
        ([name, f"{a:.2f}", f"{b:.2f}"] for (name, a), (_, b) in zip(*columns, strict=True)),
    )


if __name__ == "__main__":
    main()
