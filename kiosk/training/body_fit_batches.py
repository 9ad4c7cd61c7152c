"""Batches and loss for the body fit, with the faults of real sensors and real clothes added as augmentation."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kiosk.models.body_fit import BodyFit, Fit, height_above_floor, pixel_centres
from kiosk.tracking.depth_patch import PATCH_PX
from poses.body.skeleton import LANDMARK_TWINS, PARENTS, Array, Joint

# Pairs of joints whose direction is graded: limb bones, feet, the trunk's sides, and across hips and shoulders.
_LINES = np.array(
    [
        *(
            (joint, PARENTS[joint])
            for joint in (*range(Joint.LEFT_ELBOW, Joint.LEFT_HIP), *range(Joint.LEFT_KNEE, Joint.LEFT_HEEL))
        ),
        (Joint.LEFT_TOE, Joint.LEFT_HEEL),
        (Joint.RIGHT_TOE, Joint.RIGHT_HEEL),
        (Joint.LEFT_SHOULDER, Joint.LEFT_HIP),
        (Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP),
        (Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER),
        (Joint.LEFT_HIP, Joint.RIGHT_HIP),
    ]
)
# The share of each batch in which the depth is a flat wall, as it is under a poster.
_POSTER_SHARE = 0.02


class BodyFitBatches:
    def __init__(self, samples: Mapping[str, Array], device: torch.device) -> None:
        self._z_mm = torch.from_numpy(samples["z_mm"].clip(max=30000).view(np.int16)).to(device)
        self._clues, self._scene, self._truth, self._seen, self._present = (
            torch.from_numpy(samples[name]).to(device).float()
            for name in ("clues", "scene", "truth", "seen", "present")
        )
        self._twins = torch.from_numpy(LANDMARK_TWINS).to(device)
        self._ends, self._starts = torch.from_numpy(_LINES.T - Joint.HEAD).to(device)
        self._flip_clues = torch.tensor([-1.0, 1, -1, 1, 1, 1, 1], device=device)
        self._flip_x = torch.tensor([-1.0, 1, 1], device=device)
        self._device = device

    def loss(self, model: BodyFit, size: int) -> Tensor:
        z_m, clues, scene, truth, seen, present = self._batch(size)
        fit = model(z_m, clues, scene)
        misses = (fit.stages - truth).square().sum(dim=-1).add(1e-6).sqrt()
        turns = (self._directions(fit.stages) - self._directions(truth)).square().sum(dim=-1).add(1e-6).sqrt()
        by_stage = 10 * misses.mean(dim=-1) + 2.5 * turns.mean(dim=-1)
        placing = by_stage[-1] + 0.4 * by_stage[:-1].sum(dim=0)
        uncertainty = (misses[-1].detach() / fit.error_m + fit.error_m.log()).mean(dim=-1)
        seeing = functional.binary_cross_entropy_with_logits(fit.seen_logit, seen, reduction="none").mean(dim=-1)
        person = functional.binary_cross_entropy_with_logits(fit.person_logit, present)
        return ((placing + 0.1 * uncertainty + 0.3 * seeing) * present).mean() + 0.3 * person

    @torch.no_grad()
    def fit_all(self, model: BodyFit) -> Fit:
        """Run the model on every sample, with no augmentation, and keep only its last stage."""
        fits = [
            model(z_mm / 1000, clues, scene)
            for z_mm, clues, scene in zip(
                self._z_mm.split(256), self._clues.split(256), self._scene.split(256), strict=True
            )
        ]
        stages, *others = zip(*fits, strict=True)
        return Fit(torch.cat([each[-1:] for each in stages], dim=1), *map(torch.cat, others))

    def _directions(self, points: Tensor) -> Tensor:
        return functional.normalize(points[..., self._ends, :] - points[..., self._starts, :], dim=-1, eps=0.02)

    def _uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, device=self._device)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, device=self._device)

    def _batch(self, size: int) -> tuple[Tensor, ...]:
        rows = torch.randint(len(self._truth), (size,), device=self._device)
        z_m, clues, truth, seen = self._z_mm[rows] / 1000, self._clues[rows], self._truth[rows], self._seen[rows]
        mirror = self._uniform(size, 1, 1) < 0.5
        z_m = torch.where(mirror, z_m.flip(-1), z_m)
        clues = torch.where(mirror, clues[:, self._twins] * self._flip_clues, clues)
        truth = torch.where(mirror, truth[:, self._twins] * self._flip_x, truth)
        seen = torch.where(mirror[:, 0], seen[:, self._twins], seen)
        z_m, clues, scene, truth = self._reframed(z_m, clues, self._scene[rows], truth)
        is_poster = self._uniform(size) < _POSTER_SHARE
        z_m = self._degraded(torch.where(is_poster[:, None, None], self._wall(scene), z_m), scene)
        return z_m, self._with_landmark_noise(clues), scene, truth, seen, self._present[rows] * ~is_poster

    def _wall(self, scene: Tensor) -> Tensor:
        """The depth of a wall through the patch's origin, at any slant, and of the floor before it."""
        distance, half_side, dip, camera_height = scene[:, None, None].unbind(-1)
        offsets = pixel_centres(self._device) * half_side / distance
        down, slant = offsets.transpose(1, 2), self._normal(len(scene), 1, 1) * 0.3
        wall_m = distance / (1 - down * dip + offsets * slant).clamp(min=0.2)
        floor_m = camera_height / (dip + down * (1 - dip**2).clamp(min=0).sqrt()).clamp(min=1e-3)
        return torch.where(camera_height > 0, wall_m.minimum(floor_m), wall_m)

    def _reframed(self, z_m: Tensor, clues: Tensor, scene: Tensor, truth: Tensor) -> tuple[Tensor, ...]:
        """The same scene at another size, cut with another centre, side and reference distance."""
        size = len(z_m)
        distance, half_side, dip, camera_height = scene[:, None, None].unbind(-1)
        zoom = 1 + (self._uniform(size, 1, 1) - 0.4) * 0.16
        shift = self._normal(size, 1, 2) * 0.025 * half_side
        centres = pixel_centres(self._device)
        grid = torch.stack(torch.meshgrid(centres, centres, indexing="xy"), dim=-1)
        grid = grid * zoom[..., None] + (shift / half_side)[:, None]
        z_m = functional.grid_sample(z_m[:, None], grid, mode="nearest", padding_mode="border", align_corners=False)[
            :, 0
        ]

        scale = 1 + self._normal(size, 1, 1) * 0.03
        nearer = 1 + self._normal(size, 1, 1) * 0.02
        z = truth[..., 2:] + distance
        truth = torch.cat([truth[..., :2] - shift * z / distance, z - distance * nearer], dim=-1) * scale
        clues = torch.cat([(clues[..., :2] - shift) * nearer * scale, clues[..., 2:]], dim=-1)
        setting = [
            distance * nearer * scale,
            half_side * zoom * nearer * scale,
            dip + shift[..., 1:] / distance,
            camera_height * scale,
        ]
        return z_m * scale, clues, torch.cat(setting, dim=-1)[:, 0], truth

    def _degraded(self, z_m: Tensor, scene: Tensor) -> Tensor:
        """Add noise, slow warps such as loose cloth and stray light cause, pixels between surfaces, and holes."""
        size = len(z_m)
        blobs = functional.interpolate(self._normal(size, 2, 14, 14), PATCH_PX, mode="bilinear")
        strength = self._uniform(size, 4, 1, 1) ** 3
        noisy = z_m + 0.015 * strength[:, 0] * self._normal(*z_m.shape) + 0.02 * strength[:, 1] * blobs[:, 0]
        beside = z_m.roll(1, dims=-1)
        draw = self._uniform(*z_m.shape)
        flying = (draw > 1 - 0.4 * strength[:, 2]) & (beside > 0)
        noisy = torch.where(flying, noisy.lerp(beside, self._uniform(*z_m.shape)), noisy)
        lost = (z_m == 0) | (blobs[:, 1] > 3 - 2.3 * strength[:, 3]) | (draw < 0.08 * strength[:, 3])
        # A polished floor and a far or dark wall return no light.
        shiny, dark = self._uniform(2, size, 1, 1) < 0.12
        floor = (height_above_floor(z_m, scene) < 0.02) & (scene[:, 3, None, None] > 0)
        return noisy * ~(lost | (shiny & floor) | (dark & (z_m > scene[:, 0, None, None] + 1.2)))

    def _with_landmark_noise(self, clues: Tensor) -> Tensor:
        """Add noise to the landmarks.

        The colour network errs differently on real people, so its errors on simulated ones must not be memorised.
        """
        size, count, _ = clues.shape
        astray = self._uniform(size, count, 1) < 0.015
        flat = (
            self._normal(size, count, 2) * (0.018 * self._uniform(size, 1, 1) + 0.12 * astray)
            + self._normal(size, 1, 2) * 0.006
        )
        shape = self._normal(size, count, 3) * 0.04 * self._uniform(size, 1, 1)
        return clues + torch.cat([flat, shape, self._normal(size, count, 2) * 0.07], dim=-1)
