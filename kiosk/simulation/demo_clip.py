"""The demo's clip: a simulated member takes poses from four families, leans in the first, and mends it."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

from kiosk.capture.frame import Frame
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.motion import Performance
from kiosk.simulation.room import Room
from kiosk.simulation.scene import UNSEEN_BANK, Scene
from poses.body.geometry import unit

_FPS = 24
_SEED = 10
_STUDIO = Room(
    half_width_m=3.4,
    back_m=1.6,
    colours=np.array([[0.74, 0.60, 0.45], [0.84, 0.85, 0.82], [0.22, 0.47, 0.48]]),
    plank_m=0.16,
    furniture=(),
    light=unit(np.array([0.5, 0.9, 1.0])),
    ambient=0.55,
)


def demo_scene() -> Scene:
    rng = np.random.default_rng(_SEED)
    member = DressedBody.random(load_bank(UNSEEN_BANK), rng, 1.7)
    body = member.body.proportions
    performance = Performance(body, _FPS, rng, Attempt("mountain").posture(body, rng))
    # Each step is an attempt, the seconds to get there, and the seconds to stay.
    for attempt, move_s, hold_s in (
        (Attempt("warrior-2", fault=named_fault("warrior-2", "trunk-lean"), fault_deg=14), 4.0, 6.0),
        (Attempt("warrior-2"), 1.5, 4.5),
        (Attempt("standing-forward-bend", ease=0.8), 3.0, 3.0),
        (Attempt("downward-dog"), 2.5, 4.0),
        (Attempt("sphinx"), 3.0, 4.0),
        (Attempt("hero"), 3.5, 4.0),
    ):
        performance.move(attempt.posture(body, rng), move_s)
        performance.hold(hold_s)
    return Scene(
        member, Camera(_STUDIO, Mount(2.3, 1.0, 3.0)), performance.postures(0.6), performance.phases, _FPS, _SEED
    )


def write_clip(path: Path, frames: Iterable[Frame]) -> None:
    with av.open(f"file:{path}", "w", format="mp4") as container:
        stream = container.add_stream("libx264", _FPS, {"crf": "23"}, width=1280, height=720, pix_fmt="yuv420p")
        for frame in frames:
            assert frame.colour is not None
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.colour, format="rgb24")))
        container.mux(stream.encode())
