"""Renders a job's cases to files, and runs the kiosk's own command on them."""

import json
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import av

from kiosk.capture.kinect.writer import write_recording

from .cases import staged


def run_job(job):
    """Each case of `job` as a plain record, with the holds found with no hint and with the pose given."""
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), {}
        for number, (case, scene) in enumerate(staged(job)):
            path = folder / f"{number}.{'mkv' if case.has_depth else 'mp4'}"
            (write_recording if case.has_depth else _write_video)(path, scene.frames(case.has_depth), scene.fps)
            files[str(path)] = case
        unhinted, hinted = _analyze(folder, files), {}
        for slug in {case.slug for case in files.values()}:
            hinted |= _analyze(folder, [file for file, case in files.items() if case.slug == slug], "--pose", slug)
    return [{"case": asdict(case), "unhinted": unhinted[file], "hinted": hinted[file]} for file, case in files.items()]


def _analyze(folder, files, *options):
    """The holds in each file, by its name."""
    command = [Path(sys.executable).with_name("yoga-kiosk"), "--db", folder / "kiosk.db", "analyze", *files, "--json"]
    finished = subprocess.run([*command, *options], capture_output=True, text=True)
    if finished.returncode:
        raise RuntimeError(f"`yoga-kiosk analyze` failed: {finished.stderr}")
    return {line["file"]: line["holds"] for line in map(json.loads, finished.stdout.splitlines())}


def _write_video(path, frames, fps):
    with av.open(str(path), "w") as container:
        options = {"crf": "20", "preset": "ultrafast", "threads": "1"}
        stream = container.add_stream("libx264", fps, options, width=1280, height=720, pix_fmt="yuv420p")
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.colour, format="rgb24")))
        container.mux(stream.encode())
