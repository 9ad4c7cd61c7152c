"""Still scenes of bodies that no network was trained on, in each class pose's advised view."""

import argparse
import multiprocessing
from dataclasses import replace

import harness
import numpy as np

from kiosk.models.loading import tracking_networks
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.room import Room
from kiosk.simulation.scene import UNSEEN_BANK, Scene
from kiosk.tracking.tracker import Tracker
from poses.families import Phase

# A second's worth, which is long enough for the details to be read twice.
FRAMES, FPS = 4, 3
POSES_A_ROOM = 8
LOOSE_SHARE = 0.3


def faults(rng):
    """Bends of the sizes that teachers correct, each in half the bodies. They are not drawn as in training."""

    def sometimes(low, high):
        return rng.uniform(low, high) * (rng.random() < 0.5)

    curve, upper_share = np.array([sometimes(-25, 40), sometimes(-20, 20)]), rng.uniform(0.2, 0.8)
    shrug, toes = sometimes(0, 22), sometimes(-25, 35)
    return {
        "upper_back": curve * upper_share,
        "lower_back": curve * (1 - upper_share),
        "head": np.array([sometimes(-30, 30), sometimes(-20, 20), sometimes(-45, 45)]),
        "left_shoulder": np.array([shrug, 0]),
        "right_shoulder": np.array([shrug * (rng.random() < 0.7), 0]),
        **{"left_sole": toes, "right_sole": -toes, "left_toe": toes, "right_toe": toes},
    }


def scenes(seed, slugs):
    """Yields each pose's attempt and scene, in one room: either side, any range, and within 15° of the advised view."""
    rng = np.random.default_rng([UNSEEN_BANK, seed])
    camera = Camera(Room.random(rng), Mount.random(rng))
    for slug in slugs:
        member = DressedBody.random(load_bank(UNSEEN_BANK), rng, loose=rng.random() < LOOSE_SHARE)
        side = "left" if rng.random() < 0.5 else "right"
        attempt = Attempt(slug, side, rng.random(), looseness_deg=3.0, aligned=False, turn_deg=rng.uniform(-15, 15))
        attempt = replace(attempt, offsets_deg=faults(rng))
        posture = attempt.posture(member.body.proportions, rng)
        postures = posture.toward(posture, np.zeros(FRAMES))
        yield attempt, Scene(member, camera, postures, [Phase.HOLDING] * FRAMES, FPS, int(rng.integers(10**6)))


def tracked(frames):
    """Each frame's skeleton, or None."""
    tracker = Tracker(tracking_networks())
    return [body and body.skeleton for body in map(tracker, frames)]


def over_rooms(measure, description, rounds):
    """Call `measure((seed, slugs))` for each room's poses, on two cores, and join the lists that it returns.

    The command line may choose the seed, and another number of `rounds`.
    """
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=rounds, help="bodies for each pose")
    arguments = parser.parse_args()
    seed, rounds = arguments.seed, arguments.rounds
    slugs = np.random.default_rng(seed).permutation(harness.CLASS_POSES * rounds).tolist()
    jobs = [(seed * 1000 + start, slugs[start : start + POSES_A_ROOM]) for start in range(0, len(slugs), POSES_A_ROOM)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        return [row for rows in pool.imap(measure, jobs) for row in rows]
