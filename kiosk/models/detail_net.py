"""The network that reads each `Detail`, and its error, from the trunk's patch and the joints.

It reads the patch a slice at a time along the spine, as one would trace an outline, and then joins the slices.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gcn.training import low_precision
from kiosk.tracking.detail_reader import CHEST_FORWARD, CHEST_LEFT, CLUES
from kiosk.tracking.trunk_patch import TRUNK_PX
from poses.body.details import Detail

# How much each detail usually differs from 0. The network works in these units.
SPREADS = torch.tensor([3.0 if detail.name.endswith("CM") else 15.0 for detail in Detail])
_WIDTH = 256
_SLICE_WIDTH = 112
_LEVELS = 3


class _Level(nn.Module):
    """Joins slices in pairs. The joints scale and shift the result, so that it knows which side is the back."""

    def __init__(self, inputs: int, slices: int) -> None:
        super().__init__()
        self.join = nn.Sequential(nn.Linear(2 * inputs, _SLICE_WIDTH), nn.LayerNorm(_SLICE_WIDTH))
        self.places = nn.Parameter(torch.randn(slices, _SLICE_WIDTH) * 0.1)
        self.steer = nn.Linear(_WIDTH, 2 * _SLICE_WIDTH)

    def forward(self, slices: Tensor, steering: Tensor) -> Tensor:
        gain, shift = self.steer(steering)[:, None].chunk(2, dim=-1)
        joined = self.join(slices.reshape(len(slices), len(self.places), -1))
        return functional.gelu(torch.addcmul(shift + self.places.to(shift.dtype), joined, 1 + gain))


def _block() -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH))


class DetailNet(nn.Module):
    spreads: Tensor
    gains: Tensor
    biases: Tensor
    error_scales: Tensor

    def __init__(self) -> None:
        super().__init__()
        height, width = TRUNK_PX
        self.read_clues, self.mix_clues, self.clue_norm = nn.Linear(CLUES, _WIDTH), _block(), nn.LayerNorm(_WIDTH)
        self.levels = nn.ModuleList(
            _Level(_SLICE_WIDTH if level else 3 * width, height >> (level + 1)) for level in range(_LEVELS)
        )
        self.read_slices = nn.Linear(_SLICE_WIDTH * (height >> _LEVELS), _WIDTH)
        self.mix = nn.ModuleList(_block() for _ in range(3))
        self.values, self.errors = nn.Linear(_WIDTH, len(Detail)), nn.Linear(_WIDTH, len(Detail))
        # Which way the upper and lower back bow, as the camera sees it. That is far easier to learn than the sign.
        self.bows = nn.Linear(_WIDTH, 2 * 3)
        self.register_buffer("spreads", SPREADS, persistent=False)
        self.register_buffer("gains", torch.tensor([1.0, 1, 5]).repeat_interleave(width) / 255, persistent=False)
        self.register_buffer("biases", torch.tensor([-0.3, 0, -2.5]).repeat_interleave(width), persistent=False)
        # Fitted after training, on samples that were kept back.
        self.register_buffer("error_scales", torch.ones(len(Detail)))

    def forward(self, picture: Tensor, clues: Tensor) -> tuple[Tensor, Tensor]:
        """Values and errors (batch, details), from `TrunkPatch.picture` and `detail_clues`."""
        slices = torch.addcmul(self.biases, picture.transpose(1, 2).flatten(2), self.gains)
        with low_precision(picture.device):
            joints = self.read_clues(clues)
            joints = joints + self.mix_clues(joints)
            steering = self.clue_norm(joints) * 0.3
            for level in self.levels:
                slices = level(slices, steering)
            mixed = joints.float() + self.read_slices(slices.flatten(1))
            for block in self.mix:
                mixed = mixed + block(mixed)
        values, bows = self.values(mixed), self.bows(mixed).unflatten(1, (2, 3))
        forward = values[:, Detail.UPPER_BACK_FORWARD_DEG : Detail.HEAD_FORWARD_DEG]
        left = values[:, Detail.UPPER_BACK_LEFT_DEG : Detail.HEAD_LEFT_DEG]
        forward, left = (
            halves + (bows * clues[:, None, axis]).sum(dim=-1)
            for halves, axis in ((forward, CHEST_FORWARD), (left, CHEST_LEFT))
        )
        nod = values[:, Detail.HEAD_FORWARD_DEG, None]
        parts = [forward.sum(1, True), forward, nod, left.sum(1, True), left, values[:, Detail.HEAD_LEFT_DEG :]]
        errors = (self.errors(mixed) - 1).clamp(-3, 2).exp() * self.error_scales
        return torch.cat(parts, dim=1) * self.spreads, errors * self.spreads
