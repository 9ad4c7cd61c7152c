"""A skeleton fleshed out as a mannequin, to be drawn in light and shade or as an outline."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from poses.body.geometry import UP, across, length, unit
from poses.body.skeleton import PARENTS, Array, Joint

_TRUNK_M = 0.49  # of the body that the radii are for
_LIGHT = unit(np.array([-0.45, 0.65, 0.62]))
# Limbs that are less than this far apart in depth melt into one another.
_MELT_M = 0.028


class Limbs(NamedTuple):
    """Tapered capsules."""

    ends: Array  # (limbs, 2, 3)
    radii: Array  # (limbs, 2)
    lit: Array  # (limbs,) bool


def limbs(joints: Array, lit: Collection[Joint] = (), resting: Collection[Joint] = ()) -> Limbs:
    """Build the mannequin's capsules around `joints`.

    A limb is lit when both of its joints are. A hand lies level when its wrist is `resting` on a prop.
    """
    rows: list[tuple[Array, Array, float, float, bool]] = []

    def add(start: Array, end: Array, start_m: float, end_m: float, *own: Joint) -> None:
        rows.append((start, end, start_m, end_m, all(joint in lit for joint in own)))

    pelvis, waist, neck, nose = joints[: Joint.LEFT_EAR]
    scale = float(length(neck - pelvis)) / _TRUNK_M
    up, ears = unit(neck - pelvis), joints[[Joint.LEFT_EAR, Joint.RIGHT_EAR]].mean(axis=0)
    crown, face = unit(ears - neck) * scale, unit(nose - ears) * scale
    add(neck, ears, 0.06, 0.046, Joint.HEAD)
    add(ears + 0.035 * crown, ears + 0.035 * face - 0.04 * crown, 0.088, 0.062, Joint.HEAD)
    add(ears + 0.06 * face, ears + 0.095 * face - 0.01 * crown, 0.022, 0.014, Joint.HEAD)
    for side in (0, 1):
        shoulder, elbow, wrist, hip, knee, ankle, heel, toe = (
            Joint(Joint.LEFT_SHOULDER + side + 2 * n) for n in range(8)
        )
        chest = neck + 0.36 * (joints[shoulder] - neck) - 0.085 * scale * up
        seat = pelvis + 0.55 * (joints[hip] - pelvis) + 0.015 * scale * up
        flank = (0.42 * chest + 0.58 * seat + waist - 0.04 * scale * up) / 2
        add(chest, flank, 0.104, 0.098, Joint.PELVIS, Joint.NECK)
        add(flank, seat, 0.098, 0.1, Joint.PELVIS, Joint.NECK)
        add(neck + 0.035 * scale * up, joints[shoulder], 0.052, 0.054, Joint.NECK, shoulder)
        add(pelvis, joints[hip], 0.09, 0.088, Joint.PELVIS, hip)
        for joint, radii_m in {
            elbow: (0.05, 0.036),
            wrist: (0.038, 0.024),
            knee: (0.086, 0.05),
            ankle: (0.055, 0.031),
        }.items():
            add(joints[PARENTS[joint]], joints[joint], *radii_m, Joint(PARENTS[joint]), joint)
        forearm = joints[wrist] - joints[elbow]
        fingers = joints[wrist] + 0.115 * scale * unit(across(forearm, UP) if wrist in resting else forearm)
        fingers[1] = max(fingers[1], min(joints[wrist, 1], joints[:, 1].min()))  # a hand does not go through the floor
        add(joints[wrist], fingers, 0.027, 0.02, wrist)
        add(joints[ankle], joints[heel], 0.031, 0.03, ankle)
        add((joints[ankle] + joints[heel]) / 2, joints[toe], 0.034, 0.021, ankle)
    starts, ends, start_m, end_m, glowing = map(np.array, zip(*rows, strict=True))
    return Limbs(np.stack([starts, ends], axis=1), np.stack([start_m, end_m], axis=1) * scale, glowing)


def shade(body: Limbs, size: tuple[int, int], px_a_metre: float) -> tuple[Array, Array, Array, Array]:
    """Render the mannequin, seen along z.

    `body` has x and y in pixels from the top left, and z in pixels toward the viewer.

    Returns how much of each pixel it covers, how brightly that is lit, and how much of it is a lit limb, each from
    0 to 1, and then the z of its surface. Each is (height, width).
    """
    width, height = size
    cover, totals = np.zeros((height, width), np.float32), np.zeros((5, height, width), np.float32)
    nearest = body.ends[..., 2].max()
    for (start, end), radii_m, lit in zip(body.ends.astype(np.float32), body.radii, body.lit, strict=True):
        first, last = (radii_m * px_a_metre).tolist()
        reach = max(first, last) + 1
        left, top = np.maximum(np.minimum(start, end)[:2] - reach, 0).astype(int)
        right, bottom = np.minimum(np.maximum(start, end)[:2] + reach + 1, size).astype(int)
        if left >= right or top >= bottom:
            continue
        x = np.arange(left, right, dtype=np.float32) - start[0]
        y = np.arange(top, bottom, dtype=np.float32)[:, None] - start[1]
        along = end - start
        flat = max(float(np.hypot(along[0], along[1])), 1e-3)
        ahead, aside = (x * along[0] + y * along[1]) / flat, (y * along[0] - x * along[1]) / flat
        share = (ahead / flat).clip(0, 1)
        radius = first + share * (last - first)
        inside = (radius - np.sqrt((ahead - share * flat) ** 2 + aside**2) + 0.5).clip(0, 1)
        # The ball along the limb that stands out furthest at this pixel lies toward the nearer end.
        tilt = float(along[2] / np.hypot(flat, along[2]))
        share = ((ahead + tilt * np.sqrt(np.maximum(radius**2 - aside**2, 0))) / flat).clip(0, 1)
        radius, dx, dy = first + share * (last - first), x - share * along[0], y - share * along[1]
        dz = np.sqrt(np.maximum(radius * radius - dx * dx - dy * dy, 0))
        weight = inside * np.exp(((start[2] + share * along[2] + dz - nearest) / (_MELT_M * px_a_metre)).clip(-80, 20))
        box = np.s_[top:bottom, left:right]
        cover[box] = np.maximum(cover[box], inside)
        for total, value in zip(
            totals, (dx / radius, -dy / radius, dz / radius, np.float32(lit), np.float32(1)), strict=True
        ):
            total[box] += weight * value
    covered = cover > 0
    weights = np.maximum(totals[4, covered], 1e-36)
    *normal, glow = totals[:4, covered] / weights
    normals = unit(np.stack(normal, axis=-1))
    light, glowing, depth = np.zeros((3, height, width), np.float32)
    light[covered] = 0.3 + 0.55 * (0.5 + 0.5 * normals @ _LIGHT) ** 1.6 + 0.15 * normals[:, 2]
    glowing[covered] = glow
    # Weights grow exponentially with z, so the log of their sum is nearly the z of the nearest limb.
    depth[covered] = nearest + _MELT_M * px_a_metre * np.log(weights / cover[covered])
    return cover, light, glowing, depth
