"""Depth patches that are cast straight at a body. With no room, colour or tracker, they cost a sixth of a frame."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import random_attempt, random_habits, random_slug
from kiosk.simulation.camera import in_sight
from kiosk.simulation.depth_damage import EDGE_LOSS, SPECKLE_LOSS, edges, surface_loss
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Mesh, Surface
from kiosk.simulation.room import prop_meshes
from kiosk.simulation.samples import TRAINING_BANK, depth_sample, roughly
from kiosk.tracking.depth_patch import patch_from_rays
from kiosk.tracking.trunk_patch import trunk_from_rays
from poses.body.geometry import length, yaw_matrix
from poses.body.rig import Posture, Segment
from poses.body.skeleton import Array, Joint

_BENDS_A_POSTURE = 4
# The views of each bent body, about the advised one. None is any bearing.
_VIEW_SPREADS_DEG = (12, 25, None)
_LOOSE_SHARE = 0.25
_DARK_TROUSERS_SHARE = 0.1
_DARK_TOP_SHARE = 0.06
_NOISE_M = 0.006
# Real bodies have bellies, seats and shoulders that Anny's lack. Swellings of up to about this stand in for them.
_SWELLING_M = 0.008
# The angle between a Kinect's depth pixels.
_SENSOR_PIXEL_RAD = 0.002
# How far a knee can go past straight.
_MOST_LOCK_DEG = 16.0


def make_cast_samples(seed: int, postures: int) -> Iterator[dict[str, Any]]:
    """Yield a dozen samples for each posture. They are like a frame's, but have none of the colour network's clues."""
    rng = np.random.default_rng([TRAINING_BANK, seed, 1])
    for _ in range(postures):
        member = DressedBody.random(load_bank(TRAINING_BANK), rng, loose=rng.random() < _LOOSE_SHARE)
        member = member.swollen(_SWELLING_M * rng.random(), rng)
        body = member.body.proportions
        attempt = replace(random_attempt(random_slug(rng), rng), offsets_deg=random_habits(rng), turn_deg=0.0)
        posed = attempt.posture(body, rng)
        for bend in range(_BENDS_A_POSTURE):
            posture = _bent(posed, rng) if bend else posed
            posture = posture if attempt.props else posture.grounded(body)
            joints, details = member.joints(posture), posture.details(body).astype(np.float32)
            meshes = [member.mesh(posture), *prop_meshes(attempt.props, joints, rng)]
            for spread_deg in _VIEW_SPREADS_DEG:
                bearing_rad = np.radians(rng.normal(0, spread_deg) if spread_deg else rng.uniform(0, 360))
                camera = yaw_matrix(bearing_rad) @ rng.uniform([0, 0.7, 2.4], [0, 1.5, 3.3])
                yield _sample(meshes, joints, camera, rng) | {"details": details, "present": True}


def _sample(meshes: Sequence[Mesh], joints: Array, camera: Array, rng: np.random.Generator) -> dict[str, Array]:
    distance_m = float(length(joints.mean(axis=0) - camera)) + rng.normal(-0.05, 0.06)
    dark = [Surface.TROUSERS] * (rng.random() < _DARK_TROUSERS_SHARE) + [Surface.TOP] * (rng.random() < _DARK_TOP_SHARE)
    reaches = partial(_reaches, meshes, camera, distance_m + rng.uniform(0.8, 3), dark, rng)
    directions = roughly(joints, rng)[Joint.HEAD :] - camera
    patch = patch_from_rays(directions, distance_m, camera, reaches, camera[1] + rng.normal(0, 0.008))
    trunk = trunk_from_rays(roughly(joints, rng), camera, reaches, has_floor=True)
    return depth_sample(patch, trunk, joints) | {"seen": in_sight(meshes, joints, camera)[Joint.HEAD :]}


def _bent(posture: Posture, rng: np.random.Generator) -> Posture:
    """Bend the back, head and collar bones further at random, and the limbs a little. The trunk points as it did."""
    lower, upper = np.radians(rng.normal(0, [[9, 5, 6], [7, 0, 4]]) + rng.normal(0, [5, 0, 3]))
    turns, tip = posture.turns.copy(), Rotation.from_rotvec(lower * [0.83, 1, 0.83] + 0.37 * upper)
    turns[Segment.WAIST : Segment.NECK] += [lower, 0.6 * upper, 0.4 * upper]
    tip = tip * Rotation.from_rotvec(rng.normal(0, 3, 3), degrees=True)
    turns[Segment.PELVIS] = (Rotation.from_rotvec(turns[Segment.PELVIS]) * tip.inv()).as_rotvec()
    thighs = slice(Segment.LEFT_THIGH, Segment.LEFT_SHIN)
    turns[thighs] = (tip * Rotation.from_rotvec(turns[thighs])).as_rotvec() + np.radians(rng.normal(0, 3, (2, 3)))
    turns[Segment.NECK : Segment.LEFT_COLLAR] += np.radians(rng.normal(0, [8, 7, 4]))
    shrugs = np.radians(rng.normal(0, 4, 2) + rng.normal(1, 5))
    turns[Segment.LEFT_COLLAR : Segment.LEFT_UPPER_ARM, 2] += shrugs * [1, -1]
    turns[Segment.LEFT_UPPER_ARM : Segment.LEFT_FOREARM] += np.radians(rng.normal(0, 5, (2, 3)))
    knees = turns[Segment.LEFT_SHIN : Segment.LEFT_FOOT, 0]
    knees[:] = (knees + np.radians(rng.normal(-1, 4) + rng.normal(0, 3, 2))).clip(-np.radians(_MOST_LOCK_DEG))
    turns[Segment.LEFT_FOOT :] += np.radians(rng.normal(0, [4, 10, 4], (2, 3)))
    return Posture(turns, posture.position)


def _reaches(
    meshes: Sequence[Mesh], camera: Array, wall_m: float, dark: Sequence[Surface], rng: np.random.Generator, rays: Array
) -> Array:
    """The `Reaches` of a sensor that faces the meshes, the floor and a wall."""
    flat, ray_m = rays.reshape(-1, 3), float(length(rays.mean(axis=(0, 1))))
    reach = np.minimum(wall_m / ray_m, camera[1] / np.maximum(-flat[:, 1], 1e-3)).astype(np.float32)
    loss = np.zeros_like(reach)
    for mesh in meshes:
        hits = mesh.cast(camera, flat)
        is_lost = surface_loss(mesh, hits, flat[hits.rays]) + np.isin(mesh.surfaces[hits.corners[:, 0]], dark)
        is_nearest = hits.reach < reach[hits.rays]
        reach[hits.rays[is_nearest]], loss[hits.rays[is_nearest]] = hits.reach[is_nearest], is_lost[is_nearest]
    reach = reach.reshape(rays.shape[:2])
    # Where these rays are further apart than a sensor's pixels, fewer of them fall on an edge.
    edge_share = min(_SENSOR_PIXEL_RAD * ray_m / float(length(rays[0, 1] - rays[0, 0])), 1)
    loss = np.maximum(loss.reshape(reach.shape), edges(reach * ray_m, 2) * np.float32(EDGE_LOSS * edge_share))
    noisy = reach + rng.standard_normal(reach.shape, dtype=np.float32) * np.float32(_NOISE_M / ray_m)
    return noisy * (rng.random(reach.shape, dtype=np.float32) >= loss + np.float32(SPECKLE_LOSS))
