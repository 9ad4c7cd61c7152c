"""PA-ResGCN-N51: three input branches, a main stream with PartAtt, and one linear layer for the family."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gcn.blocks import PartAtt, ResGCNModule, Residual
from gcn.streams import STREAM_CHANNELS, STREAMS, Streams
from gcn.training import low_precision
from poses.families import FAMILIES

EMBEDDING = 64
_BRANCH_WIDTHS = (64, 64, 32)
_MAIN_STREAM = ((128, 2), (128, 1), (128, 1), (256, 2), (256, 1), (256, 1))  # channels, stride in time


@dataclass(frozen=True)
class Design:
    """The architecture's options. The defaults are N51; other values are for ablations."""

    streams: tuple[str, ...] = STREAMS
    part_att: bool = True
    bottleneck: bool = True
    residual: Residual = "block"


N51 = Design()


class ResGCN(nn.Module):
    temperature: Tensor

    def __init__(self, design: Design = N51) -> None:
        super().__init__()
        self.streams = Streams()
        self.branches = nn.ModuleDict({stream: _branch(design) for stream in design.streams})
        self.main = nn.Sequential()
        inputs = _BRANCH_WIDTHS[-1] * len(design.streams)
        for outputs, stride in _MAIN_STREAM:
            self.main.append(ResGCNModule(inputs, outputs, stride, design.bottleneck, design.residual))
            if design.part_att:
                self.main.append(PartAtt(outputs))
            inputs = outputs
        self.family = nn.Linear(inputs, len(FAMILIES))
        self.embed = nn.Linear(inputs, EMBEDDING)
        self.register_buffer("temperature", torch.tensor(1.0))

    def forward(self, windows: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, frames, joints, 3) to calibrated family logits, and a unit vector in which like poses lie close."""
        streams = dict(zip(STREAMS, self.streams(windows), strict=True))
        with low_precision(windows.device):
            joined = torch.cat([branch(streams[stream]) for stream, branch in self.branches.items()], dim=1)
            features = self.main(joined).mean(dim=(2, 3))
        features = features.float()
        return self.family(features) / self.temperature, nn.functional.normalize(self.embed(features), dim=-1)


def _branch(design: Design) -> nn.Sequential:
    first, second, third = _BRANCH_WIDTHS
    return nn.Sequential(
        nn.BatchNorm2d(STREAM_CHANNELS),
        ResGCNModule(STREAM_CHANNELS, first, 1, bottleneck=False, residual=None),
        ResGCNModule(first, second, 1, design.bottleneck, design.residual),
        ResGCNModule(second, third, 1, design.bottleneck, design.residual),
    )
