"""The network that fits a metric body to a depth patch and the colour network's landmarks.

Reading depth at each landmark fails for hidden joints, which get the depth of what hides them. Here each joint is
a token that samples the depth around its estimate, attends to the others and to the whole picture, and moves.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gcn.training import low_precision
from kiosk.tracking.depth_patch import PATCH_PX
from poses.body.skeleton import LANDMARKS

_WIDTH = 128
_STAGES = 3
_LAYERS_A_STAGE = 2
_DEPTH_SPAN_M = 1.25
# Each joint reads a square of depth pixels, this many a side.
_PROBE_SIDE = 7
# The gap between the pixels of that square.
_PROBE_STEP_M = 0.03
_PROBE_SPAN_M = 0.3


class Fit(NamedTuple):
    """The network's output, in the patch's view frame. The last stage is the answer."""

    stages: Tensor  # (stages, batch, landmarks, 3)
    error_m: Tensor  # (batch, landmarks) the expected distance from the truth
    seen_logit: Tensor  # (batch, landmarks)
    person_logit: Tensor  # (batch)


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    size = 3 if stride == 1 else 4
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class _Level(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shrink, self.refine = _convolution(inputs, outputs, 2), _convolution(outputs, outputs)

    def forward(self, picture: Tensor) -> Tensor:
        picture = self.shrink(picture)
        return picture + self.refine(picture)


class _Attention(nn.Module):
    """The joints attend to each other and to the picture's cells, which do not change."""

    def __init__(self) -> None:
        super().__init__()
        self.before, self.query, self.key_value = (
            nn.LayerNorm(_WIDTH),
            nn.Linear(_WIDTH, _WIDTH),
            nn.Linear(_WIDTH, 2 * _WIDTH),
        )
        self.out = nn.Linear(_WIDTH, _WIDTH)
        self.mix = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH), nn.GELU(), nn.Linear(3 * _WIDTH, _WIDTH)
        )

    def forward(self, joints: Tensor, cells: Tensor) -> Tensor:
        normed = self.before(joints)
        query = self.query(normed).unflatten(-1, (4, -1)).transpose(1, 2)
        key, value = self.key_value(torch.cat([normed, cells], 1)).unflatten(-1, (2, 4, -1)).permute(2, 0, 3, 1, 4)
        joints = joints + self.out(
            functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        )
        return joints + self.mix(joints)


class BodyFit(nn.Module):
    probe_m: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_convolution(4, 24, 2), _Level(24, 40))
        self.middle, self.coarse = _Level(40, 80), _Level(80, _WIDTH)
        self.cell_places = nn.Parameter(torch.randn((PATCH_PX // 16) ** 2, _WIDTH) * 0.3)
        self.cell_norm = nn.LayerNorm(_WIDTH)
        self.identities = nn.Parameter(torch.randn(len(LANDMARKS), _WIDTH) * 0.3)
        self.read_clues = nn.Sequential(nn.Linear(7 + 4, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH))
        local_width = 40 + 80 + 2 * _PROBE_SIDE**2 + 3
        # Reads the features around each joint's estimate. The weights file holds it under this name.
        self.read_glance = nn.ModuleList(
            nn.Sequential(nn.Linear(local_width, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH)) for _ in range(_STAGES)
        )
        self.layers = nn.ModuleList(_Attention() for _ in range(_STAGES * _LAYERS_A_STAGE))
        self.heads = nn.ModuleList(nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 6)) for _ in range(_STAGES))
        steps = (torch.arange(_PROBE_SIDE) - _PROBE_SIDE // 2) * _PROBE_STEP_M
        self.register_buffer("probe_m", torch.cartesian_prod(steps, steps), persistent=False)

    def forward(self, z_m: Tensor, clues: Tensor, scene: Tensor) -> Fit:
        """Fit a body to each of a batch of `Patch`'s fields, with depth in metres."""
        distance, half_side, dip, camera_height = scene[:, None, None].unbind(-1)
        valid = z_m > 0
        relative = (z_m - distance).clamp(-_DEPTH_SPAN_M, _DEPTH_SPAN_M) * valid
        height = height_above_floor(z_m, scene)
        above_floor = (height * 4).clamp(-0.5, 1.5) * (valid & (camera_height > 0))
        on_body = (relative.abs() < _DEPTH_SPAN_M) & valid & ((height > 0.035) | (camera_height == 0))
        picture = torch.stack([relative * 2, valid.float(), above_floor, on_body.float()], dim=-1).permute(0, 3, 1, 2)
        surface = torch.stack([relative, valid.float()], dim=1)

        with low_precision(z_m.device):
            fine = self.fine(picture)
            middle = self.middle(fine)
            cells = self.cell_norm(self.coarse(middle).flatten(2).transpose(1, 2) + self.cell_places)
            setting = torch.cat([distance - 3, half_side - 1, dip * 3, camera_height - 1], dim=-1)
            joints = self.identities + self.read_clues(
                torch.cat([clues * 2, setting.expand(-1, len(LANDMARKS), -1)], dim=-1)
            )
        fine, middle = fine.float(), middle.float()

        # An estimate is x and y where its ray meets the plane z = 0, then z.
        estimate, stages = functional.pad(clues[..., :2], (0, 1)), []
        for stage in range(_STAGES):
            spot = estimate[:, :, None, :2] / half_side[..., None]
            z, found = _sample(surface, spot + self.probe_m / half_side[..., None], "nearest").unbind(2)
            probe = ((z - estimate[..., 2:]) / _PROBE_SPAN_M).tanh() * found
            local = [_sample(fine, spot)[..., 0], _sample(middle, spot)[..., 0], probe * 2, found - 1, estimate * 2]
            with low_precision(z_m.device):
                joints = joints + self.read_glance[stage](torch.cat(local, dim=-1))
                for layer in range(stage * _LAYERS_A_STAGE, (stage + 1) * _LAYERS_A_STAGE):
                    joints = self.layers[layer](joints, cells)
            answer = self.heads[stage](joints)
            estimate = estimate + answer[..., :3] * (0.2 / (stage + 1))
            stages.append(
                torch.cat([estimate[..., :2] * (1 + estimate[..., 2:] / distance), estimate[..., 2:]], dim=-1)
            )
            estimate = estimate.detach()
        return Fit(
            torch.stack(stages), 0.03 * answer[..., 3].clamp(-3, 4).exp(), answer[..., 4], answer[..., 5].mean(dim=1)
        )


def pixel_centres(device: torch.device) -> Tensor:
    """The centres of the patch's pixels, from -1 to 1 across it."""
    return (torch.arange(PATCH_PX, device=device) + 0.5) * 2 / PATCH_PX - 1


def height_above_floor(z_m: Tensor, scene: Tensor) -> Tensor:
    distance, half_side, dip, camera_height = scene[:, None, None].unbind(-1)
    down = pixel_centres(z_m.device)[:, None] * half_side / distance
    return camera_height - z_m * (dip + down * (1 - dip**2).clamp(min=0).sqrt())


def _sample(picture: Tensor, spots: Tensor, mode: str = "bilinear") -> Tensor:
    """Sample a picture at some spots.

    (batch, channels, h, w) at (batch, joints, n, 2), to (batch, joints, channels, n).
    """
    return functional.grid_sample(picture, spots, mode=mode, align_corners=False).transpose(1, 2)
