"""Simulated frames as the real tracker sees them, with the truth beside them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kiosk.models.loading import landmarker as load_landmarker
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import random_attempt, random_posture, random_slug
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Mesh, box
from kiosk.simulation.room import Room
from kiosk.tracking.colour_follower import skeleton_from_colour
from kiosk.tracking.crop import Crop
from kiosk.tracking.depth_patch import cut_patch
from kiosk.tracking.ground import Ground
from kiosk.tracking.landmarker import Landmarker, Landmarks
from poses.body.geometry import length, unit
from poses.body.skeleton import Array, Joint

TRAINING_BANK = 0
_SAMPLES_A_ROOM = 120
_SAMPLES_A_MEMBER = 3
# Samples in no known pose, so that the body fit cannot memorise the catalogue.
_STRAY_SHARE = 0.3
# Samples with a second person walking past.
_PASSER_BY_SHARE = 0.07
# Samples with a block or bolster beside the member.
_PROP_SHARE = 0.1
# Samples with no member, so that the body fit learns to say so.
_NOBODY_SHARE = 0.025


def prepare() -> None:
    """Fill the caches once, before several processes want them."""
    load_landmarker()
    load_bank(TRAINING_BANK)


def make_samples(seed: int, count: int) -> Iterator[dict[str, Any]]:
    """Yield up to `count` training samples. A body with no depth under it gives none."""
    rng = np.random.default_rng([TRAINING_BANK, seed])
    landmarker, bank = load_landmarker(), load_bank(TRAINING_BANK)
    member = DressedBody.random(bank, rng)
    for number in range(count):
        if number % _SAMPLES_A_ROOM == 0:
            camera = _random_camera(rng)
        if number % _SAMPLES_A_MEMBER == 0:
            member, other = DressedBody.random(bank, rng), member
        if (sample := _sample(landmarker, camera, member, other, rng)) is not None:
            yield sample


def _random_camera(rng: np.random.Generator) -> Camera:
    mount, room = Mount.random(rng, tilt_deg=rng.choice([3, 11])), Room.random(rng)
    if rng.random() < 0.3:
        distance_m, height_m = rng.uniform([2.1, 0.4], [3.7, 2.0])
        mount = Mount(distance_m, height_m, np.degrees(np.arctan2(height_m - 0.9, distance_m)), rng.normal(0, 2))
    room = replace(room, back_m=0.75, furniture=()) if rng.random() < 0.1 else room
    return Camera(room.with_mirror() if rng.random() < 0.06 else room, mount, noise=rng.choice([0.3, 1, 1, 1.5, 2.5]))


def _sample(
    landmarker: Landmarker, camera: Camera, member: DressedBody, other: DressedBody, rng: np.random.Generator
) -> dict[str, Any] | None:
    body = member.body.proportions
    slug = "" if rng.random() < _STRAY_SHARE else random_slug(rng)
    posture = random_attempt(slug, rng).posture(body, rng) if slug else random_posture(body, rng)
    posture = posture.placed(0, rng.normal(0, [0.25, 0.004, 0.15]))
    joints, present = member.joints(posture), rng.random() > _NOBODY_SHARE
    meshes = [member.mesh(posture)] if present else []
    if rng.random() < (_PROP_SHARE if present else 0.8):
        meshes.append(_prop(joints, present, rng))
    if rng.random() < _PASSER_BY_SHARE:
        walking = random_attempt("stride", rng).posture(other.body.proportions, rng)
        spot = np.array([rng.normal(0, 0.7), 0, rng.choice([-1, 1]) * rng.uniform(0.7, 1.2)])
        meshes.append(other.mesh(walking.placed(rng.uniform(0, 6.3), spot)))

    frame = camera.capture(meshes, rng)
    assert frame.colour is not None and frame.depth is not None and frame.depth.image_mm is not None
    position, room_from_depth = camera.depth_pose
    floor_m = position[1] + rng.normal(0, 0.008) if rng.random() > 0.05 else None
    ground = Ground.level(camera.calibration, unit(camera.up + rng.normal(0, 0.004, 3)), floor_m)
    truth = ground.to_room((joints - position) @ room_from_depth)
    landmarks = _follow(landmarker, frame.colour, ground.to_colour_pixels(truth), rng)
    expected_m = float(length(truth.mean(axis=0) - ground.camera))
    patch = cut_patch(landmarks, frame.depth.image_mm, ground, expected_m)
    if patch is None:
        return None
    lifted = skeleton_from_colour(landmarks, 0)
    return {
        "z_mm": patch.z_mm,
        "clues": patch.clues.astype(np.float32),
        "scene": patch.scene.astype(np.float32),
        "room_from_view": patch.room_from_view.astype(np.float32),
        "truth": patch.from_room(truth[Joint.HEAD :]).astype(np.float32),
        "seen": camera.sees(meshes, joints)[Joint.HEAD :],
        "present": present,
        "slug": slug,
        "colour_joints": lifted.joints.astype(np.float32),
        "quality": landmarks.quality,
    }


def _follow(landmarker: Landmarker, picture: Array, pixels: Array, rng: np.random.Generator) -> Landmarks:
    """The landmarks that the tracker would get while following this body, now and then from a bad crop."""
    trunk = pixels[Joint.NECK] - pixels[Joint.PELVIS]
    crop = Crop.around_joints(pixels)
    error = 4.0 if rng.random() < 0.12 else 1.0
    x, y = np.array([crop.x, crop.y]) + rng.normal(0, 0.015 * error * crop.side, 2)
    # A trunk that points at the camera says little of which way is up.
    turn = rng.normal(0, 0.07 * error + (0.6 if length(trunk) < 0.05 * crop.side else 0))
    turn += rng.integers(4) * np.pi / 2 if rng.random() < 0.02 else 0
    landmarks = landmarker.locate(
        picture, Crop(x, y, crop.side * np.exp(rng.normal(0, 0.05 * error)), crop.angle_rad + turn)
    )
    return landmarker.locate(picture, landmarks.next_crop) if rng.random() < 0.4 else landmarks


def _prop(joints: Array, present: bool, rng: np.random.Generator) -> Mesh:
    """A block or bolster beside the member, or a larger thing in their place."""
    size = rng.uniform([0.1, 0.08, 0.1], [0.5, 0.35, 0.3] if present else [1.2, 1.3, 0.5])
    centre = (joints[rng.integers(len(joints))] + rng.normal(0, 0.35 if present else 0.05, 3)) * [1, 0, 1]
    half = size * [0.5, 0, 0.5]
    return box(centre - half, centre - half + size, rng.uniform(0.1, 0.9, 3))
