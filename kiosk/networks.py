"""Loads each network once. Ours are compiled from their torch modules and cached, so the kiosk runs without torch."""

import contextlib
import functools
import hashlib
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

import gcn
from gcn.recogniser import Network
from kiosk.errors import KioskError
from kiosk.locations import BODY_FIT_FILE, PHASES_FILE, RESGCN_FILE, cache_folder, weights_file
from kiosk.onnx_runtime import open_session
from kiosk.tracking.blazepose import BlazePose
from kiosk.tracking.download import fetch_networks
from kiosk.whole_file import written_whole

# The code that a compiled network comes from. A change to any of it, or to the weights, compiles it again.
_SOURCES = (
    *sorted(Path(gcn.__file__).parent.glob("*.py")),
    *(Path(__file__).parent / name for name in ("weights.py", "tracking/body_fit.py", "tracking/patch.py")),
)


@functools.cache
def blazepose() -> BlazePose:
    cv2.setNumThreads(1)  # the pictures are so small that more threads only burn CPU waiting
    return BlazePose(fetch_networks())


def body_fit() -> Network:
    return _compiled(BODY_FIT_FILE)


def resgcn() -> Network:
    return _compiled(RESGCN_FILE)


def phase_labeller() -> Network:
    return _compiled(PHASES_FILE)


def load_all() -> None:
    """So that no frame waits for one, and a failure is reported once."""
    compile_all()
    blazepose()


def compile_all() -> None:
    for file_name in (BODY_FIT_FILE, RESGCN_FILE, PHASES_FILE):
        _compiled(file_name)


def _graph_of(file_name: str) -> bytes:
    """In a process of its own, so that torch's 300 MB go when it does."""
    tracing = subprocess.run([sys.executable, "-P", "-m", "kiosk.weights", file_name], capture_output=True)
    if tracing.returncode:
        raise KioskError(tracing.stderr.decode(errors="replace").strip() or f"{file_name} could not be compiled.")
    return tracing.stdout


@functools.cache
def _compiled(file_name: str) -> Network:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in (weights_file(file_name), *_SOURCES)))
    path = cache_folder() / "networks" / f"{Path(file_name).stem}-{digest.hexdigest()[:16]}.onnx"
    try:
        session = open_session(path)
    except Exception:  # it is missing or damaged, and the runtime's errors share no base
        graph = _graph_of(file_name)
        session = open_session(graph)
        with contextlib.suppress(OSError), written_whole(path) as file:
            file.write(graph)
    names = [each.name for each in session.get_inputs()]
    return lambda *inputs: session.run(
        None, {name: np.asarray(each, np.float32) for name, each in zip(names, inputs, strict=True)}
    )
