"""The whole of `analyze` against MediaPipe's decoding and tracking in one run, and where the time goes.

python tests/benchmarks/speed.py FILE...    (or: make bench CLIPS="FILE...")
"""

import contextlib
import sys
import time
import timeit
from collections import Counter
from pathlib import Path

import harness
import numpy as np
import torch

from gcn import recogniser
from gcn.exporting import eager
from kiosk.capture import video
from kiosk.capture.kinect import sdk_conversion
from kiosk.capture.sources import open_file
from kiosk.cli.options_and_output import print_table
from kiosk.coach.hold_detector import HoldDetector
from kiosk.content.assets import grading_rules
from kiosk.content.starters import starter_templates
from kiosk.models import blazepose, loading, torch_modules
from kiosk.pipeline import make_namer, observe
from kiosk.tracking import change_detector, depth_follower, tracker

# Each stage's time leaves out that of the stages inside it. What is in none of them is reading the file.
STAGES = {
    "converting to RGB": [(video.Video, "_rgb"), (sdk_conversion.Converter, "_rgb")],
    "looking for change": [(change_detector.ChangeDetector, "__init__"), (change_detector.ChangeDetector, "is_due")],
    "detector": [(blazepose.BlazePose, "detect")],
    "landmarks": [(blazepose.BlazePose, "locate")],
    "depth and body fit": [(depth_follower.DepthFollower, name) for name in ("_fit", "find", "is_blocked")],
    "smoothing, and the rest of tracking": [(tracker.Tracker, "__call__")],
    "phases": [(recogniser.Recogniser, "__call__")],
    "ResGCN": [(recogniser, "classify")],
    "naming, grading and cueing": [(HoldDetector, "see")],
}


def time_stages():
    spent, inside = Counter(), []

    def timed(stage, function):
        def run(*arguments):
            inside.append(stage)
            start = time.thread_time()
            try:
                return function(*arguments)
            finally:
                took = time.thread_time() - start
                spent[inside.pop()] += took
                spent.subtract(dict.fromkeys(inside[-1:], took))

        return run

    for stage, places in STAGES.items():
        for owner, name in places:
            setattr(owner, name, timed(stage, getattr(owner, name)))
    return spent


def analyze(file, namer):
    """CPU seconds, and each frame's milliseconds from being read to its events."""
    coach, waits, start = HoldDetector(namer, grading_rules), [], time.process_time()
    with contextlib.closing(open_file(Path(file))) as source:
        before = time.perf_counter()
        for observation in observe(source):
            coach.see(observation)
            waits.append(1000 * (time.perf_counter() - before))
            before = time.perf_counter()
    return time.process_time() - start, waits


def compare_resgcn():
    torch.set_num_threads(1)
    window = np.random.default_rng(0).normal(size=(1, 8, 22, 3)).astype(np.float32)
    plain, compiled = eager(torch_modules.resgcn()), loading.resgcn()
    plain_ms, compiled_ms = (
        1000 * np.median(timeit.repeat(lambda n=n: n(window), number=1, repeat=300)) for n in (plain, compiled)
    )
    apart = max(abs(ours - theirs).max() for ours, theirs in zip(compiled(window), plain(window), strict=True))
    print(f"One ResGCN call: {compiled_ms:.2f} ms, against {plain_ms:.2f} ms eager. The answers differ by {apart:.0e}.")


def main(files):
    namer, theirs, rows = make_namer(starter_templates()), harness.peer(files), []
    loading.load_all()
    spent = time_stages()
    for file in files:
        rows.append((Path(file).name, theirs[file]["cpu_s"], *analyze(file, namer)))
    _, peer_s, ours_s, waits = zip(*rows, strict=True)
    rows.append(("all", sum(peer_s), sum(ours_s), np.concatenate(waits)))
    cells = (
        [
            name,
            *(f"{1000 * each / len(waits):.1f}" for each in (ours, peer)),
            f"{ours / peer:.2f}",
            f"{np.percentile(waits, 99):.0f}",
        ]
        for name, peer, ours, waits in rows
    )
    print_table(["CPU ms a frame", "analyze", "MediaPipe", "ratio", "frame to event, p99 ms"], cells)
    *_, total_s, waits = rows[-1]
    stages = {"reading and decoding": total_s - spent.total()} | {stage: spent[stage] for stage in STAGES}
    print()
    print_table(
        ["stage", "ms a frame", "share"],
        ([stage, f"{1000 * took / len(waits):.2f}", f"{took / total_s:.0%}"] for stage, took in stages.items()),
    )
    print()
    compare_resgcn()


if __name__ == "__main__":
    main(sys.argv[1:])
