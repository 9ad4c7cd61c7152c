"""The network that reads each `Detail`, and its error, from the trunk's patch and the joints."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from gcn.training import low_precision
from kiosk.tracking.detail_reader import CLUES
from kiosk.tracking.trunk_patch import TRUNK_PX
from poses.body.details import Detail

# How much each detail usually differs from 0. The network works in these units.
SPREADS = torch.tensor([3.0 if detail.name.endswith("CM") else 15.0 for detail in Detail])
_WIDTH = 256
_CHANNELS = (24, 48, 72, 96)


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    size = 3 if stride == 1 else 4
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, 1, bias=False), nn.BatchNorm2d(outputs))


class _Level(nn.Module):
    """Halves the picture. The joints scale and shift its channels, so that it knows which side is the back."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shrink, self.refine = _convolution(inputs, outputs, 2), _convolution(outputs, outputs)
        self.steer = nn.Linear(_WIDTH, 2 * outputs)

    def forward(self, picture: Tensor, joints: Tensor) -> Tensor:
        gain, shift = self.steer(joints)[..., None, None].chunk(2, dim=1)
        picture = torch.addcmul(shift, self.shrink(picture), 1 + gain).relu()
        return (picture + self.refine(picture)).relu()


def _block() -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH))


class DetailNet(nn.Module):
    places: Tensor
    spreads: Tensor
    error_scales: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.read_clues, self.mix_clues = nn.Linear(CLUES, _WIDTH), _block()
        self.clue_norm = nn.LayerNorm(_WIDTH)
        self.first = _convolution(5, _CHANNELS[0], 2)
        self.levels = nn.ModuleList(_Level(*pair) for pair in pairwise(_CHANNELS))
        self.read_picture = nn.Linear(_CHANNELS[-1] * TRUNK_PX[0] * TRUNK_PX[1] // 4 ** len(_CHANNELS), _WIDTH)
        self.mix = nn.ModuleList(_block() for _ in range(2))
        self.head = nn.Linear(_WIDTH, 2 * len(Detail))
        down, right = (torch.linspace(-1, 1, n) for n in TRUNK_PX)
        self.register_buffer("places", torch.stack(torch.meshgrid(down, right, indexing="ij")), persistent=False)
        self.register_buffer("spreads", SPREADS, persistent=False)
        # Fitted after training, on samples that were kept back.
        self.register_buffer("error_scales", torch.ones(len(Detail)))

    def forward(self, picture: Tensor, clues: Tensor) -> tuple[Tensor, Tensor]:
        """Values and errors (batch, details), from `TrunkPatch.picture` and `detail_clues`."""
        body, holes, nearness = (picture / 255).split(1, dim=1)
        channels = torch.cat([body, holes, (nearness - 0.5) * 5, body * self.places], dim=1)
        with low_precision(picture.device):
            joints = self.read_clues(clues)
            joints = joints + self.mix_clues(joints)
            features, steering = self.first(channels).relu(), self.clue_norm(joints) * 0.3
            for level in self.levels:
                features = level(features, steering)
            mixed = joints.float() + self.read_picture(features.flatten(1))
            for block in self.mix:
                mixed = mixed + block(mixed)
        values, log_errors = self.head(mixed).chunk(2, dim=1)
        return values * self.spreads, (log_errors - 1).clamp(-3, 2).exp() * self.spreads * self.error_scales
