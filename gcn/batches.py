"""Batches and loss for the ResGCN: single skeletons, augmented and animated into windows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gcn.graph import PARTS, part_of_joint
from gcn.input_windows import RATE_HZ, WINDOW_FRAMES
from gcn.resgcn import EMBEDDING
from poses.body.skeleton import JOINT_COUNT, PARENTS, TWINS, Array, Joint, add_midline
from poses.families import FAMILIES, Family

_UNLABELLED = -100
_COSINE_SCALE = 12.0
_COSINE_MARGIN = 0.1
# Half the windows are as still as a photo, so that noise says nothing of the class.
_STILL_SHARE = 0.5
_MOVING_SHARE = 0.05
_HIDDEN_LIMB_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Examples:
    """Skeletons from one kind of source."""

    joints: Array  # (n, joints, 3)
    poses: Sequence[str]
    families: Sequence[Family | None]
    share: float  # of every batch
    level: bool  # whether y is truly up. A photo's is only the top of the picture


class WithPoseHead(nn.Module):
    """A recogniser with one direction for each training pose, toward which its embedding is pulled.

    The directions are thrown away afterwards: poses are named by templates, so a new one needs no training.
    """

    def __init__(self, network: nn.Module, pose_count: int) -> None:
        super().__init__()
        self.network = network
        self.directions = nn.Parameter(torch.randn(pose_count, EMBEDDING) * 0.1)


class Batches:
    def __init__(self, sources: Sequence[Examples], device: torch.device) -> None:
        self._device = device
        self.poses, poses = np.unique(np.concatenate([source.poses for source in sources]), return_inverse=True)
        families = [
            _UNLABELLED if family is None else FAMILIES.index(family)
            for source in sources
            for family in source.families
        ]
        chances = np.concatenate([_sampling_weights(source) for source in sources])
        self._joints = self._tensor(np.concatenate([source.joints for source in sources]))
        self._level = self._tensor(np.concatenate([np.full(len(source.joints), source.level) for source in sources]))
        self._pose, self._family = torch.tensor(poses, device=device), torch.tensor(families, device=device)
        self._cumulative = self._tensor(np.cumsum(chances) / chances.sum())
        self._twins, self._parents = torch.tensor(TWINS, device=device), torch.tensor(PARENTS, device=device)
        self._parts = part_of_joint().to(device)
        self._flip_x = self._tensor(np.array([-1, 1, 1]))
        # Summing the bones above a joint gives its place; the midline is then set between its landmarks again.
        steps = np.eye(JOINT_COUNT) - np.eye(JOINT_COUNT)[PARENTS] * (np.arange(JOINT_COUNT) > 0)[:, None]
        self._from_bones = self._tensor(add_midline(np.linalg.inv(steps)[Joint.HEAD :]))
        self._times = torch.arange(WINDOW_FRAMES, device=device)[:, None, None] / RATE_HZ

    def loss(self, model: WithPoseHead, size: int) -> Tensor:
        windows, family, pose = self.batch(size)
        logits, embedding = model.network(windows)
        cosines = embedding @ functional.normalize(model.directions, dim=-1).T
        own = pose[:, None] == torch.arange(len(self.poses), device=self._device)
        naming = functional.cross_entropy(_COSINE_SCALE * (cosines - _COSINE_MARGIN * own), pose)
        return functional.cross_entropy(logits, family, label_smoothing=0.05) + 0.6 * naming

    def batch(self, size: int) -> tuple[Tensor, Tensor, Tensor]:
        """Windows (size, frames, joints, 3), with their families and poses."""
        rows = self._draw(size)
        joints = self._with_view_noise(self._with_tracking_noise(self._joints[rows]), rows)
        joints = torch.where(self._uniform(size, 1, 1) < 0.5, joints[:, self._twins] * self._flip_x, joints)

        alive = self._uniform(size, 1, 1, 1) > _STILL_SHARE
        drift = (self._with_bone_noise(joints, 0.25 * self._uniform(size, 1, 1) ** 2) - joints)[:, None] * (
            self._times - 0.35
        )
        jitter = self._normal(size, WINDOW_FRAMES, JOINT_COUNT, 3) * 0.02 * self._uniform(size, 1, 1, 1) ** 3
        moving = self._uniform(size) < _MOVING_SHARE
        swing = torch.sin(self._times * (4 + 6 * self._uniform(size, 1, 1, 1)) + 6.3 * self._uniform(size, 1, 1, 1))
        motion = (self._with_bone_noise(joints, 0.3 + 0.3 * self._uniform(size, 1, 1)) - joints)[:, None] * swing
        windows = joints[:, None] + alive * (drift + jitter) + moving[:, None, None, None] * motion
        family = torch.where(moving, FAMILIES.index(Family.OTHER), self._family[rows])
        return windows, family, torch.where(moving, _UNLABELLED, self._pose[rows])

    def _draw(self, size: int) -> Tensor:
        return torch.searchsorted(self._cumulative, self._uniform(size)).clamp(max=len(self._joints) - 1)

    def _with_bone_noise(self, joints: Tensor, noise: Tensor) -> Tensor:
        """Turn and lengthen each bone at random, by about `noise` radians."""
        bones = joints - joints[:, self._parents]
        bones = bones + bones.norm(dim=-1, keepdim=True) * noise * self._normal(*bones.shape)
        return self._from_bones @ bones + joints[:, :1]

    def _with_tracking_noise(self, joints: Tensor) -> Tensor:
        """Add angle noise everywhere, and now and then more to one limb, as if it were hidden."""
        size = len(joints)
        hidden = torch.randint(1, len(PARTS), (size, 1), device=self._device) == self._parts
        hidden = hidden & (self._uniform(size, 1) < _HIDDEN_LIMB_SHARE)
        return self._with_bone_noise(joints, 0.14 * self._uniform(size, 1, 1) + 0.3 * hidden[..., None])

    def _with_view_noise(self, joints: Tensor, rows: Tensor) -> Tensor:
        """Distort the view as a camera might.

        A photo may be taken from above, askew or squeezed, and its z is a guess.
        """
        size = len(joints)
        loose = 1 - 0.85 * self._level[rows, None]
        x, y, z = joints.unbind(-1)
        lying = (y[:, Joint.NECK] - y[:, Joint.PELVIS]).abs()[:, None] < 0.15
        pitch = loose * (0.12 * self._normal(size, 1) + lying * 0.8 * self._uniform(size, 1) ** 4)
        roll = loose * 0.08 * self._normal(size, 1)
        y, z = y * pitch.cos() - z * pitch.sin(), z * pitch.cos() + y * pitch.sin()
        x, y = x * roll.cos() - y * roll.sin(), y * roll.cos() + x * roll.sin()
        guessed = self._with_bone_noise(joints, 0.3 * self._uniform(size, 1, 1))[..., 2] - joints[..., 2]
        z = z * (1 + 0.18 * loose * self._normal(size, 1)) + loose * (guessed + 0.15 * self._normal(size, 1) * y)
        return torch.stack([x * (1 + 0.08 * loose * self._normal(size, 1)), y, z], dim=-1)

    def _tensor(self, array: Array) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self._device)

    def _uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, device=self._device)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, device=self._device)


def _sampling_weights(source: Examples) -> Array:
    """Each example's chance of being drawn. Rare poses are favoured, by the square root of their rarity."""
    _, which, counts = np.unique(source.poses, return_inverse=True, return_counts=True)
    chances = counts[which] ** -0.5
    return chances * source.share / chances.sum()
