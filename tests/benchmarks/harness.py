"""Runs the kiosk's commands and the peer as users would, for the benchmarks."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from kiosk.content.assets import stances
from poses.body.skeleton import add_midline

PEER = Path("build/peer")
# The poses of a beginners' class, which come first in the file of stances.
CLASS_POSES = list(stances())[:67]
_PEER_POINTS = [0, 7, 8, 11, 12, 13, 14, 15, 16, *range(23, 33)]


def json_lines(*command):
    finished = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    return [json.loads(line) for line in finished.stdout.splitlines()]


def kiosk(*arguments):
    return json_lines(Path(sys.executable).with_name("yoga-kiosk"), *arguments)


def peer(files):
    """By file name. It runs in a namespace with no network, where it cannot report its use."""
    if not (PEER / "pose.task").is_file():
        sys.exit("MediaPipe is not set up. Run `make peer`.")
    script = Path(__file__).with_name("peer.py")
    rows = json_lines("unshare", "-rn", PEER / "bin/python", script, "track", PEER / "pose.task", *files)
    return {row["file"]: row for row in rows}


def peer_joints(body):
    """One of the peer's bodies as our joints, or None for none."""
    return body and add_midline(np.array(body)[_PEER_POINTS])
