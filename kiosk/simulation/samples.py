"""Simulated frames as the real tracker sees them, with the truth beside them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kiosk.models.loading import landmarker as load_landmarker
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import random_attempt, random_habits, random_posture, random_slug
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.depth_damage import Damage
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Mesh
from kiosk.simulation.room import Room, furniture_near, prop_beside, prop_meshes
from kiosk.tracking.colour_follower import detection_in_colour
from kiosk.tracking.crop import Crop
from kiosk.tracking.depth_patch import Patch, cut_patch
from kiosk.tracking.ground import Ground
from kiosk.tracking.landmarker import Landmarker, Landmarks
from kiosk.tracking.trunk_patch import TrunkPatch, trunk_from_depth
from poses.body.geometry import length, unit
from poses.body.skeleton import Array, Joint

TRAINING_BANK = 0
_FRAMES_A_ROOM = 120
_FRAMES_A_MEMBER = 3
_LOOSE_SHARE = 0.35
# Frames in no known pose, so that the body fit cannot memorise the catalogue.
_STRAY_SHARE = 0.15
# Frames in which the back, shoulders, head and feet are as the pose has them.
_PLAIN_SHARE = 0.25
# Frames with a second person walking past.
_PASSER_BY_SHARE = 0.06
# Frames with a block or bolster beside the member, and those with furniture.
_PROP_SHARE = 0.12
_FURNITURE_SHARE = 0.12
# Frames with no member, so that the body fit learns to say so.
_NOBODY_SHARE = 0.02
# The chance of each kind of damage in a frame's second sample. A black outfit is drawn as one.
_OUTFIT_SHARE = 0.24
_DAMAGE_SHARES = {
    Damage.LEGGINGS: 0.22,
    Damage.TOP: 0.08,
    Damage.SHINY_FLOOR: 0.12,
    Damage.CUT_OUT: 0.1,
    Damage.SMEAR: 0.17,
    Damage.COARSE: 0.2,
    Damage.STRAYS: 0.2,
    Damage.MISALIGNED: 0.2,
    Damage.BLIND: 0.04,
}
_HIDING_THE_FLOOR = {Damage.CUT_OUT, Damage.BLIND}
_FIT_ERROR_M = 0.025


def prepare() -> None:
    """Fill the caches once, before several processes want them."""
    load_landmarker()
    load_bank(TRAINING_BANK)


def make_samples(seed: int, frames: int) -> Iterator[dict[str, Any]]:
    """Yield two training samples for each frame: one with clean depth, and one with damaged.

    A body with the wrong depth under it gives none.
    """
    rng = np.random.default_rng([TRAINING_BANK, seed])
    landmarker, bank = load_landmarker(), load_bank(TRAINING_BANK)
    member = DressedBody.random(bank, rng)
    for number in range(frames):
        if number % _FRAMES_A_ROOM == 0:
            camera = _random_camera(rng)
        if number % _FRAMES_A_MEMBER == 0:
            member, other = DressedBody.random(bank, rng, loose=rng.random() < _LOOSE_SHARE), member
        yield from _samples(landmarker, camera, member, other, rng)


def _random_camera(rng: np.random.Generator) -> Camera:
    mount, room = Mount.random(rng, tilt_deg=rng.choice([3, 11])), Room.random(rng)
    if rng.random() < 0.3:
        distance_m, height_m = rng.uniform([1.8, 0.4], [4.0, 2.0])
        mount = Mount(distance_m, height_m, np.degrees(np.arctan2(height_m - 0.9, distance_m)), rng.normal(0, 2))
    room = replace(room, back_m=0.75, furniture=()) if rng.random() < 0.1 else room
    return Camera(room.with_mirror() if rng.random() < 0.06 else room, mount, noise=rng.choice([0.3, 1, 1, 1.5, 2.5]))


def _samples(
    landmarker: Landmarker, camera: Camera, member: DressedBody, other: DressedBody, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    body = member.body.proportions
    slug = "" if rng.random() < _STRAY_SHARE else random_slug(rng)
    habits = {} if rng.random() < _PLAIN_SHARE else random_habits(rng)
    attempt = replace(random_attempt(slug, rng), offsets_deg=habits) if slug else None
    posture = attempt.posture(body, rng) if attempt else random_posture(body, rng)
    posture = posture.placed(0, rng.normal(0, [0.25, 0.004, 0.15]))
    joints, present = member.joints(posture), rng.random() > _NOBODY_SHARE
    meshes = [member.mesh(posture)] if present else []
    meshes += prop_meshes(attempt.props if attempt else (), joints, rng)
    meshes += _company(joints, other, present, rng)

    position, room_from_depth = camera.depth_pose
    in_depth_frame = (joints - position) @ room_from_depth
    level = Ground.level(camera.calibration, camera.up, position[1])
    landmarks = _follow(landmarker, camera.colour(meshes), level.to_colour_pixels(level.to_room(in_depth_frame)), rng)
    in_colour = detection_in_colour(landmarks, 0)
    outline = in_colour.cut_trunk()
    shared = {
        "seen": camera.sees(meshes, joints)[Joint.HEAD :],
        "details": posture.details(body).astype(np.float32),
        "present": present,
        "slug": slug,
        "is_pictured": bool(attempt and attempt.is_pictured),
        "loose": member.drape is not None,
        "quality": landmarks.quality,
        "colour_joints": in_colour.skeleton.joints.astype(np.float32),
        "colour_confidence": in_colour.skeleton.confidence.astype(np.float32),
        "outline": outline.picture[0],
        "outline_frame": np.vstack([outline.axes, outline.origin]).astype(np.float32),
    }
    ranges = camera.ranges(meshes)
    for damage in ({}, _random_damage(rng)):
        ground = _found_ground(camera, has_floor=rng.random() > 0.04 and not damage.keys() & _HIDING_THE_FLOOR, rng=rng)
        image_mm = camera.depth_mm(ranges.damaged(damage, rng), rng)
        if from_depth := _from_depth(landmarks, image_mm, ground, ground.to_room(in_depth_frame), rng):
            yield shared | from_depth | {"damage": " ".join(damage)}


def _company(joints: Array, other: DressedBody, present: bool, rng: np.random.Generator) -> list[Mesh]:
    """Props, furniture and a passer-by, each now and then. Where there is no member, things take their place."""
    meshes = [prop_beside(joints, rng)] if rng.random() < (_PROP_SHARE if present else 0.6) else []
    if rng.random() < (_FURNITURE_SHARE if present else 0.8):
        meshes.append(furniture_near(joints if present else joints * 0.01, rng))
    if rng.random() < _PASSER_BY_SHARE:
        walking = random_attempt("stride", rng).posture(other.body.proportions, rng)
        spot = np.array([rng.normal(0, 0.7), 0, rng.choice([-1, 1]) * rng.uniform(0.7, 1.2)])
        meshes.append(other.mesh(walking.placed(rng.uniform(0, 6.3), spot)))
    return meshes


def _random_damage(rng: np.random.Generator) -> dict[Damage, float]:
    kinds = [kind for kind, share in _DAMAGE_SHARES.items() if rng.random() < share]
    kinds += [Damage.LEGGINGS, Damage.TOP] * (rng.random() < _OUTFIT_SHARE)
    return {kind: rng.random() for kind in kinds} or _random_damage(rng)


def _found_ground(camera: Camera, has_floor: bool, rng: np.random.Generator) -> Ground:
    """The ground as the tracker might find it. Without a floor there may be no gravity either."""
    up_error = 0.004 if has_floor or rng.random() < 0.5 else 0.08
    floor_m = camera.depth_pose[0][1] + rng.normal(0, 0.008) if has_floor else None
    return Ground.level(camera.calibration, unit(camera.up + rng.normal(0, up_error, 3)), floor_m)


def _from_depth(
    landmarks: Landmarks, image_mm: Array, ground: Ground, truth: Array, rng: np.random.Generator
) -> dict[str, Array] | None:
    distance_m = float(length(truth.mean(axis=0) - ground.camera)) + rng.normal(0, 0.06)
    patch = cut_patch(landmarks, image_mm, ground, distance_m if rng.random() < 0.8 else None)
    if patch is None or abs(patch.scene[0] - distance_m) > 1:
        return None
    return depth_sample(patch, trunk_from_depth(roughly(truth, rng), image_mm, ground), truth)


def roughly(joints: Array, rng: np.random.Generator) -> Array:
    """Joints that are about as far off as the body fit's, to cut a patch around."""
    return joints + rng.normal(0, _FIT_ERROR_M * rng.random(), joints.shape)


def depth_sample(patch: Patch, trunk: TrunkPatch, truth: Array) -> dict[str, Array]:
    """What a sample holds of its depth, given the true joints in the room."""
    floats = {
        "clues": patch.clues,
        "scene": patch.scene,
        "room_from_view": patch.room_from_view,
        "truth": patch.from_room(truth[Joint.HEAD :]),
        "trunk_frame": np.vstack([trunk.axes, trunk.origin - patch.origin]),
    }
    return {"z_mm": patch.z_mm, "trunk": trunk.picture} | {
        name: each.astype(np.float32) for name, each in floats.items()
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
