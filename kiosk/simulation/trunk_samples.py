"""Trunk patches that are cast straight at a body. With no room, colour or tracker, they cost a tenth of a frame."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import random_attempt, random_habits, random_slug
from kiosk.simulation.depth_damage import EDGE_LOSS, edges, surface_loss
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Mesh, Surface
from kiosk.simulation.samples import TRAINING_BANK
from kiosk.tracking.trunk_patch import trunk_from_rays
from poses.body.geometry import yaw_matrix
from poses.body.rig import Posture, Segment
from poses.body.skeleton import Array

_BENDS_A_POSTURE = 3
# The views of each bent body, about the advised one. None is any bearing.
_VIEW_SPREADS_DEG = (15, 30, 50, None)
_LOOSE_SHARE = 0.25
_DARK_TROUSERS_SHARE = 0.1
_DARK_TOP_SHARE = 0.07
_FIT_ERROR_M = 0.025
_NOISE_M = 0.006
# The room is this many times as far as the body.
_WALL_REACH = 1.6
# Hands and feet have a quarter of a body's faces, and tell nothing of its trunk.
_LEFT_OUT = [Segment.LEFT_HAND, Segment.RIGHT_HAND, Segment.LEFT_FOOT, Segment.RIGHT_FOOT]


def make_trunk_samples(seed: int, postures: int) -> Iterator[dict[str, Array]]:
    """Yield a dozen patches for each posture, each with its true joints in its own frame."""
    rng = np.random.default_rng([TRAINING_BANK, seed, 1])
    for _ in range(postures):
        member = DressedBody.random(load_bank(TRAINING_BANK), rng, loose=rng.random() < _LOOSE_SHARE)
        body = member.body.proportions
        faces = member.body.faces[member.body.weights[member.body.faces[:, 0]][:, _LEFT_OUT].sum(axis=1) < 0.9]
        attempt = replace(random_attempt(random_slug(rng), rng), offsets_deg=random_habits(rng), turn_deg=0.0)
        posed = attempt.posture(body, rng)
        for bend in range(_BENDS_A_POSTURE):
            posture = _bent(posed, rng).grounded(body) if bend else posed
            mesh, joints = replace(member.mesh(posture), faces=faces), member.joints(posture)
            details = posture.details(body).astype(np.float32)
            for spread_deg in _VIEW_SPREADS_DEG:
                bearing_rad = np.radians(rng.normal(0, spread_deg) if spread_deg else rng.uniform(0, 360))
                camera = yaw_matrix(bearing_rad) @ rng.uniform([0, 0.7, 2.4], [0, 1.5, 3.3])
                fitted = joints + rng.normal(0, _FIT_ERROR_M * rng.random(), joints.shape)
                patch = trunk_from_rays(fitted, camera, partial(_reaches, mesh, camera, rng), has_floor=True)
                framed = ((joints - patch.origin) @ patch.axes).astype(np.float32)
                yield {"trunk": patch.picture, "joints": framed, "up": patch.axes[1], "details": details}


def _bent(posture: Posture, rng: np.random.Generator) -> Posture:
    """Bend the back, head and collar bones further at random. The trunk and legs keep pointing as they did."""
    lower, upper = np.radians(rng.normal(0, [8, 0, 4], (2, 3)) + rng.normal(0, [7, 0, 4]))
    turns, tip = posture.turns.copy(), Rotation.from_rotvec(0.83 * lower + 0.37 * upper)
    turns[Segment.WAIST : Segment.NECK] += [lower, 0.6 * upper, 0.4 * upper]
    turns[Segment.PELVIS] = (Rotation.from_rotvec(turns[Segment.PELVIS]) * tip.inv()).as_rotvec()
    thighs = [Segment.LEFT_THIGH, Segment.RIGHT_THIGH]
    turns[thighs] = (tip * Rotation.from_rotvec(turns[thighs])).as_rotvec()
    turns[Segment.NECK : Segment.LEFT_COLLAR] += np.radians(rng.normal(0, [6, 7, 4]))
    shrugs = np.radians(rng.normal(0, 4, 2) + rng.normal(1, 4))
    turns[Segment.LEFT_COLLAR : Segment.LEFT_UPPER_ARM, 2] += shrugs * [1, -1]
    return Posture(turns, posture.position)


def _reaches(mesh: Mesh, camera: Array, rng: np.random.Generator, rays: Array) -> Array:
    flat, distance_m = rays.reshape(-1, 3), np.linalg.norm(rays[0, 0])
    hits = mesh.cast(camera, flat)
    reach, loss = np.full(len(flat), _WALL_REACH, np.float32), np.zeros(len(flat), np.float32)
    dark = [Surface.TROUSERS] * (rng.random() < _DARK_TROUSERS_SHARE) + [Surface.TOP] * (rng.random() < _DARK_TOP_SHARE)
    reach[hits.rays] = hits.reach + rng.normal(0, _NOISE_M / distance_m, len(hits.rays))
    loss[hits.rays] = surface_loss(mesh, hits, flat[hits.rays]) + np.isin(mesh.surfaces[hits.corners[:, 0]], dark)
    reach = reach.reshape(rays.shape[:2])
    # These rays are further apart than a sensor's pixels, so fewer of them fall on an edge.
    loss = np.maximum(loss.reshape(reach.shape), edges(reach * distance_m, 2) * EDGE_LOSS * 0.7)
    return reach * (rng.random(reach.shape, dtype=np.float32) >= loss)
