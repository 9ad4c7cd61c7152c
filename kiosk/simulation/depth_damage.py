"""The ways in which real rooms, clothes and sensors spoil a depth picture."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import cv2
import numpy as np

from kiosk.simulation.mesh import Hits, Mesh, Surface
from poses.body.geometry import dot, unit
from poses.body.skeleton import Array

# A pixel whose neighbours differ by more than this mixes two surfaces.
EDGE_M = 0.12
# The chance that such a pixel is lost.
EDGE_LOSS = 0.5
# The chance that any other is.
SPECKLE_LOSS = 0.005
# A surface that faces the camera less than this, as a cosine, begins to return too little light.
_GRAZING = 0.25


class Damage(StrEnum):
    """They are applied in this order."""

    LEGGINGS = "leggings"  # the trousers return no light
    TOP = "top"  # the top and the hair return none
    SHINY_FLOOR = "shiny-floor"  # it returns none, or what is mirrored in it
    CUT_OUT = "cut-out"  # only people return any, as out of doors
    SMEAR = "smear"  # a stereo camera blurs outlines, and ripples flat things
    COARSE = "coarse"  # few pixels and few levels, with a shadow beside each outline
    STRAYS = "strays"  # pixels at outlines float between the surfaces, or in front of them
    MISALIGNED = "misaligned"  # the lenses' calibration is off
    BLIND = "blind"  # nothing returns any


@dataclass(frozen=True, eq=False)
class Ranges:
    """What a depth sensor faces, before its noise. Each is (height, width)."""

    z_m: Array
    loss: Array  # the chance that a pixel is lost
    surfaces: Array  # of `Surface`

    def damaged(self, strengths: Mapping[Damage, float], rng: np.random.Generator) -> Self:
        """Apply each kind of damage at its strength, from 0 to 1."""
        z_m, loss = self.z_m, self.loss
        for damage in (each for each in Damage if each in strengths):
            z_m, loss = _damaged(damage, strengths[damage], z_m, loss, self.surfaces, rng)
        return replace(self, z_m=z_m.astype(np.float32), loss=loss)


def surface_loss(mesh: Mesh, hits: Hits, rays: Array, noise: float = 1.0) -> Array:
    """The chance that each of `hits` is lost, since it is dark or its ray meets it at a glancing angle."""
    facing = abs(dot(hits.blend(mesh.normals), unit(rays)))
    return np.maximum(hits.blend(mesh.absorbs), (1 - facing / _GRAZING) * min(noise, 1))


def edges(z_m: Array, width_px: int) -> Array:
    return cv2.morphologyEx(z_m, cv2.MORPH_GRADIENT, np.ones((width_px, width_px), np.uint8)) > EDGE_M


def _damaged(
    damage: Damage, strength: float, z_m: Array, loss: Array, surfaces: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    size = z_m.shape[::-1]

    def blotches(cell_px: int) -> Array:
        coarse = rng.standard_normal((size[1] // cell_px, size[0] // cell_px), dtype=np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)

    match damage:
        case Damage.LEGGINGS:
            return z_m, np.maximum(loss, surfaces == Surface.TROUSERS)
        case Damage.TOP:
            return z_m, np.maximum(loss, (surfaces == Surface.TOP) | (surfaces == Surface.HAIR))
        case Damage.SHINY_FLOOR:
            floor, shine = surfaces == Surface.FLOOR, blotches(60) + 3 * strength - 1
            return np.where(floor & (shine > 1.5), z_m * 1.4, z_m), np.maximum(loss, floor & (abs(shine - 0.5) < 1))
        case Damage.CUT_OUT:
            return z_m, np.maximum(loss, surfaces < Surface.SKIN)
        case Damage.SMEAR:
            swollen = cv2.erode(z_m, np.ones((1 + 2 * round(2 * strength),) * 2, np.uint8))
            blurred = 1 / cv2.GaussianBlur(1 / swollen, (0, 0), 1 + 4 * strength)
            return blurred + blotches(20) * blurred**2 * (0.001 + 0.003 * strength), loss * (loss >= 1)
        case Damage.COARSE:
            cell_px, step_m = 2 + round(strength), 0.015 + 0.025 * strength
            shadow = z_m - np.roll(z_m, rng.choice([-2, 2]) * cell_px, axis=1) > 3 * EDGE_M
            ragged = edges(z_m, 2 * cell_px) & (blotches(8) > 1.3 - strength)
            few = (np.rint(z_m / step_m + blotches(10) / 3) * step_m, (loss >= 1) | shadow | ragged)
            z_m, loss = (
                cv2.resize(
                    each[cell_px // 2 :: cell_px, cell_px // 2 :: cell_px].astype(np.float32),
                    size,
                    None,
                    0,
                    0,
                    cv2.INTER_NEAREST_EXACT,
                )
                for each in few
            )
            return z_m, loss
        case Damage.STRAYS:
            lost = loss >= 1
            behind_m = np.where(lost, 0, z_m)  # a resampled picture mixes in its zeros too
            share = rng.random(z_m.shape, dtype=np.float32)
            kernel = np.ones((3 + 2 * round(strength),) * 2, np.uint8)
            near_m, far_m = cv2.erode(behind_m, kernel), cv2.dilate(behind_m, kernel)
            strays = (far_m - near_m > EDGE_M) & (rng.random(z_m.shape, dtype=np.float32) < 0.3 + 0.7 * strength)
            return np.where(strays, near_m + share * (far_m - near_m), z_m), loss * ~strays
        case Damage.MISALIGNED:
            shift = np.rint(rng.normal(0, 1 + 4 * strength, 2)).astype(int)
            return np.roll(z_m, shift, (0, 1)), np.roll(loss, shift, (0, 1))
        case Damage.BLIND:
            return z_m, np.ones_like(loss)
