"""A simulated person: a body with skin, hair and clothes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kiosk.simulation.anny_bank import Bank
from kiosk.simulation.body import Body
from kiosk.simulation.drape import Drape
from kiosk.simulation.mesh import Mesh, Surface
from poses.body.geometry import length
from poses.body.rig import Posture, Segment
from poses.body.skeleton import Array, Joint

_SKIN_TONES = np.array([[0.95, 0.78, 0.68], [0.80, 0.58, 0.44], [0.55, 0.37, 0.26], [0.29, 0.19, 0.14]])
_HAIR = np.array([[0.05, 0.04, 0.04], [0.12, 0.08, 0.05], [0.3, 0.18, 0.1], [0.65, 0.5, 0.28], [0.6, 0.6, 0.6]])


@dataclass(frozen=True, eq=False)
class DressedBody:
    body: Body
    dressed: Array  # (vertices, 3): the body's vertices, pushed out by clothes and hair
    colours: Array
    absorbs: Array
    surfaces: Array
    drape: Drape | None  # None for fitted clothes and short hair

    @classmethod
    def random(cls, bank: Bank, rng: np.random.Generator, height_m: float | None = None, loose: bool = False) -> Self:
        """With `loose`, the top is loose, and the trousers and hair may be."""
        body = Body.random(bank, rng, height_m)
        tone = rng.uniform(0, len(_SKIN_TONES) - 1)
        skin = np.array([np.interp(tone, range(len(_SKIN_TONES)), channel) for channel in _SKIN_TONES.T])
        colours = np.tile(skin, (len(body.vertices), 1))
        bulk_m, absorbs, surfaces = np.zeros(len(colours)), np.zeros(len(colours)), np.full(len(colours), Surface.SKIN)
        hair = _paint_head(body, colours, rng)
        bulk_m[hair], surfaces[hair] = rng.uniform(0.003, 0.025), Surface.HAIR
        absorbs[hair] = rng.choice([0, 0.3, 0.95]) * (colours[hair].max() < 0.2)
        for surface, garment in zip((Surface.TROUSERS, Surface.TOP), _garments(body, rng, loose), strict=True):
            colour = _cloth_colour(rng)
            folds = _ripples(body.vertices[garment], rng, 30)
            colours[garment], surfaces[garment] = colour * (1 + 0.08 * folds[:, None]), surface
            if rng.random() < 0.2:
                colours[garment & (_ripples(body.vertices, rng, 45) > 0.4)] = _cloth_colour(rng)
            bulk_m[garment] = rng.choice([0.002, 0.006, 0.016], p=[0.5, 0.3, 0.2]) * (1 + 0.5 * folds)
            absorbs[garment] = rng.choice([0, 0.1, 0.5], p=[0.6, 0.3, 0.1]) * (colour.max() < 0.2)
        dressed = body.vertices + body.normals(body.vertices) * bulk_m[:, None]
        drape = _loosen(body, surfaces, rng) if loose else None
        locks = (surfaces == Surface.HAIR) & ~hair
        colours[locks], absorbs[locks] = colours[hair][0], absorbs[hair][0]
        return cls(
            body,
            dressed.astype(np.float32),
            colours.clip(0, 1).astype(np.float32),
            absorbs.astype(np.float32),
            surfaces,
            drape,
        )

    def swollen(self, by_m: float, rng: np.random.Generator) -> Self:
        """This person with broad, smooth swellings and hollows, alike on both sides."""
        vertices = self.body.vertices
        swellings_m = by_m * _ripples(np.column_stack([abs(vertices[:, 0]), vertices[:, 1:]]), rng, 12)
        return replace(
            self, dressed=(self.dressed + self.body.normals(vertices) * swellings_m[:, None]).astype(np.float32)
        )

    def mesh(self, posture: Posture) -> Mesh:
        vertices = self.body.skin(posture, self.dressed)
        normals = self.body.normals(vertices)
        vertices = self.drape(vertices, normals) if self.drape else vertices
        vertices[:, 1] = vertices[:, 1].clip(min=0.002)  # flesh flattens against the floor
        return Mesh(vertices, self.body.faces, normals, self.colours, self.absorbs, self.surfaces)

    def joints(self, posture: Posture) -> Array:
        return posture.joints(self.body.proportions)


def _cloth_colour(rng: np.random.Generator) -> Array:
    kind = rng.random()
    if kind < 0.3:
        return rng.uniform(0.04, 0.14) + rng.uniform(0, 0.03, 3)
    return np.full(3, rng.uniform(0.3, 0.95)) if kind < 0.45 else rng.uniform(0.08, 0.9, 3)


def _ripples(points: Array, rng: np.random.Generator, per_m: float) -> Array:
    """Smooth noise, mostly within ±1."""
    return np.sin(points @ rng.normal(0, per_m, (3, 4)) + rng.uniform(0, 6.3, 4)).sum(axis=1) / 2.2


def _loosen(body: Body, surfaces: Array, rng: np.random.Generator) -> Drape:
    """Choose how the top, trousers and hair hang. Hair that falls down the back is marked in `surfaces`."""
    x, height, z = body.vertices.T
    neck_m, top = body.pivots[Segment.NECK, 1], surfaces == Surface.TOP
    fullness_m, sag_m = np.zeros((2, len(x)))
    folds = 1 + 0.45 * _ripples(body.vertices, rng, 12)
    below_yoke = ((neck_m - height) / 0.25).clip(0.15, 1)
    fullness_m[top], sag_m[top] = (rng.uniform([[0.005], [0.02]], [[0.035], [0.09]]) * folds * below_yoke)[:, top]
    if rng.random() < 0.6:
        legs = surfaces == Surface.TROUSERS
        flare = folds * (0.4 - height).clip(0.3, 1)
        fullness_m[legs], sag_m[legs] = (rng.uniform([[0.015], [0.01]], [[0.05], [0.05]]) * flare)[:, legs]
    if rng.random() < 0.5:
        fall_m, half_width_m = rng.uniform([0.02, 0.05], [0.28, 0.13])
        behind = z < body.pivots[Segment.NECK, 2]
        surfaces[behind & (abs(x) < half_width_m) & (height > neck_m - fall_m)] = Surface.HAIR
        hair = surfaces == Surface.HAIR
        fullness_m[hair] = rng.uniform(0.01, 0.045) * np.exp(-(((height - neck_m) / 0.13) ** 2))[hair] + 0.01
        sag_m[hair] = rng.uniform(0.03, 0.14)
    return Drape.over(body, fullness_m, sag_m, top)


def _garments(body: Body, rng: np.random.Generator, loose: bool) -> tuple[Array, Array]:
    """Which vertices the trousers cover, and which the top does."""
    points, pivots, part = body.vertices.copy(), body.pivots, body.weights.argmax(axis=1)
    points[:, 0] = abs(points[:, 0])
    height = points[:, 1]
    arm = (part >= Segment.LEFT_UPPER_ARM) & (part < Segment.LEFT_THIGH)
    waist = rng.uniform(0.06, 0.17)
    hem = pivots[Segment.LEFT_FOOT, 1] * rng.choice([0.25, 0.45, 0.72, 0.93], p=[0.15, 0.15, 0.2, 0.5])
    trousers = ~arm & (height < waist) & (height > hem)
    sleeve_m = rng.choice([-1, 0.16, 0.48], p=[0.1, 0.5, 0.4] if loose else [0.4, 0.4, 0.2])
    covered = ~arm | (length(points - pivots[Segment.LEFT_UPPER_ARM]) < sleeve_m)
    collar = length(points - pivots[Segment.NECK] - [0, 0.03, 0.03]) > rng.uniform(0.1, 0.15)
    bottom = rng.uniform(-0.13, 0.03) if loose else rng.choice([waist, 0.02, 0.26], p=[0.55, 0.3, 0.15])
    return trousers, covered & collar & ~np.isin(part, [Segment.NECK, Segment.HEAD]) & (height >= bottom)


def _paint_head(body: Body, colours: Array, rng: np.random.Generator) -> Array:
    """Paint hair, brows, eyes and lips, which the detector looks for. Returns the hair's vertices."""
    nose, ear = body.proportions.landmarks[[0, Joint.LEFT_EAR - Joint.HEAD]]
    face = (body.vertices - nose) / (nose[2] - ear[2]) * 0.11
    face[:, 0] = abs(face[:, 0])
    head = body.weights[:, Segment.HEAD] > 0.45

    def patch(centre: list[float], radii: list[float]) -> Array:
        return head & (length((face - centre) / radii) < 1)

    hair_colour = _HAIR[rng.integers(len(_HAIR))]
    hairline = 0.088 + 0.9 * np.minimum(face[:, 2] + 0.05, 0) + rng.uniform(-0.008, 0.01)
    ears = patch([ear[0], *((ear - nose)[1:])], [0.025, 0.03, 0.022])
    hair = head & (face[:, 1] > hairline) & ~ears
    colours[hair] = hair_colour
    colours[patch([0.033, 0.054, -0.025], [0.024, 0.005, 0.03])] = hair_colour * 0.7
    colours[patch([0.031, 0.035, -0.03], [0.014, 0.006, 0.025])] = 0.7
    colours[patch([0.031, 0.035, -0.03], [0.007, 0.007, 0.025])] = 0.06
    colours[patch([0, -0.033, -0.015], [0.024, 0.008, 0.025])] *= [0.9, 0.6, 0.62]
    return hair
