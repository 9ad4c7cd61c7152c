"""Batches and loss for the detail network, from depth and from the colour outline alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import cv2
import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import Tensor

from kiosk.models.detail_net import SPREADS, DetailNet
from kiosk.tracking.detail_reader import detail_clues
from kiosk.tracking.trunk_patch import PIXEL_M, TRUNK_PX
from poses.body.details import DETAIL_MIRROR_SIGNS, DETAIL_TWINS
from poses.body.skeleton import LANDMARKS, TWINS, Array, Joint, add_midline

# Below this the colour network has lost the body, and the tracker would not read it.
_USABLE_QUALITY = 0.35
# Real people's landmarks sit elsewhere on them than simulated ones' do, by about this much: across, and in z.
_COLOUR_NOISE_M = np.array([0.014, 0.014, 0.04])
_DEPTH_NOISE_M = np.full(3, 0.007)
# Patches from depth that are shown as outlines, since those are few.
_FLATTENED_SHARE = 0.17
_NO_NEARNESS = 128
_CENTRE_PX = (np.array(TRUNK_PX[::-1]) - 1) / 2


@dataclass(frozen=True, eq=False)
class DetailExamples:
    """Trunk patches, with their skeletons in each patch's frame."""

    pictures: Array
    joints: Array
    confidence: Array
    up: Array
    has_depth: Array
    truth: Array

    @classmethod
    def from_depth(cls, samples: Mapping[str, Array], joints: Array, confidence: Array) -> Self:
        """`joints` are the body fit's, turned as the room is, about its patch's origin."""
        return cls._framed(samples["trunk"], samples["trunk_frame"], joints, confidence, True, samples["details"])[
            samples["present"]
        ]

    @classmethod
    def from_outlines(cls, samples: Mapping[str, Array]) -> Self:
        outlines = samples["outline"]
        pictures = np.stack([outlines, np.zeros_like(outlines), np.full_like(outlines, _NO_NEARNESS)], axis=1)
        every = cls._framed(
            pictures,
            samples["outline_frame"],
            samples["colour_joints"],
            samples["colour_confidence"],
            False,
            samples["details"],
        )
        return every[samples["present"] & (samples["damage"] == "") & (samples["quality"] > _USABLE_QUALITY)]

    @classmethod
    def _framed(
        cls, pictures: Array, frames: Array, joints: Array, confidence: Array, has_depth: bool, truth: Array
    ) -> Self:
        axes, origins = frames[:, :3], frames[:, 3:]
        return cls(pictures, (joints - origins) @ axes, confidence, axes[:, 1], np.full(len(truth), has_depth), truth)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.truth)

    @torch.no_grad()
    def read(self, model: DetailNet) -> tuple[Array, Array]:
        """The model's values and errors for every example."""
        clues = torch.tensor(detail_clues(self.joints, self.confidence, self.up, self.has_depth), dtype=torch.float32)
        batches = zip(torch.from_numpy(self.pictures).split(256), clues.split(256), strict=True)
        values, errors = zip(*(model(picture.float(), clue) for picture, clue in batches), strict=True)
        return torch.cat(values).numpy(), torch.cat(errors).numpy()


def detail_loss(examples: DetailExamples, model: DetailNet, size: int) -> Tensor:
    rng = np.random.default_rng(int(torch.randint(2**62, ())))
    batch = _mirrored(examples[rng.integers(len(examples), size=size)], rng.random(size) < 0.5)
    _flatten(batch, batch.has_depth & (rng.random(size) < _FLATTENED_SHARE), rng)
    pictures, joints, up = _reframed(batch, rng)
    noise_m = np.where(batch.has_depth[:, None, None], _DEPTH_NOISE_M, _COLOUR_NOISE_M) * rng.uniform(
        0, 1.6, (size, 1, 1)
    )
    joints = add_midline(joints[:, Joint.HEAD :] + rng.normal(size=(size, len(LANDMARKS), 3)) * noise_m)
    confidence = batch.confidence + rng.normal(0, 0.06, batch.confidence.shape)
    values, errors = model(
        pictures, torch.tensor(detail_clues(joints, confidence, up, batch.has_depth), dtype=torch.float32)
    )
    misses = (values - torch.from_numpy(batch.truth)).abs()
    return (misses / SPREADS).mean() + 0.1 * (misses.detach() / errors + errors.log()).mean()


def _mirrored(batch: DetailExamples, rows: Array) -> DetailExamples:
    """Mirror some rows of a batch, in place."""
    batch.pictures[rows] = batch.pictures[rows, ..., ::-1]
    batch.joints[rows] = batch.joints[rows][:, TWINS] * [-1, 1, 1]
    batch.confidence[rows] = batch.confidence[rows][:, TWINS]
    batch.up[rows] *= [-1, 1, 1]
    batch.truth[rows] = batch.truth[rows][:, DETAIL_TWINS] * DETAIL_MIRROR_SIGNS
    return batch


def _flatten(batch: DetailExamples, rows: Array, rng: np.random.Generator) -> None:
    """Take the depth out of some rows of a batch, in place, and make their joints as rough as colour's."""
    body, holes, _ = batch.pictures.swapaxes(0, 1)
    rows = rows & (holes.sum(axis=(1, 2)) < 0.3 * body.sum(axis=(1, 2)))
    batch.pictures[rows, 1], batch.pictures[rows, 2], batch.has_depth[rows] = 0, _NO_NEARNESS, False
    batch.joints[rows] += rng.normal(size=batch.joints[rows].shape) * _COLOUR_NOISE_M * 1.5


def _reframed(batch: DetailExamples, rng: np.random.Generator) -> tuple[Tensor, Array, Array]:
    """The pictures, joints and up in a patch that is cut with another turn, centre and scale."""
    size = len(batch)
    turns = Rotation.from_rotvec(rng.normal(0, [0, 0, 0.06], (size, 3))).as_matrix()
    shifts_m, scales = rng.normal(0, [0.015, 0.015, 0], (size, 1, 3)), np.exp(rng.normal(0, 0.045, (size, 1, 1)))
    linear = turns[:, :2, :2].swapaxes(1, 2) * scales  # the picture's y is down
    offsets = _CENTRE_PX - linear @ _CENTRE_PX + shifts_m[:, 0, :2] * [1, -1] / PIXEL_M
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    pictures = [
        cv2.warpAffine(cv2.merge(picture), affine, TRUNK_PX[::-1], None, flags, cv2.BORDER_REPLICATE)
        for picture, affine in zip(batch.pictures, np.dstack([linear, offsets]), strict=True)
    ]
    as_tensor = torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2).float()
    return as_tensor, (batch.joints - shifts_m) @ turns / scales, (batch.up[:, None] @ turns)[:, 0]
