"""The pieces of a ResGCN (Song et al. 2020). Tensors are (batch, channels, frames, joints)."""

from typing import Literal

import torch
from torch import Tensor, nn

from gcn.graph import HOPS, PARTS, hop_adjacency, part_of_joint

Residual = Literal["block", "module", "dense"]
REDUCTION = 4
TEMPORAL_WINDOW = 9


def _pointwise(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, (stride, 1), bias=False), nn.BatchNorm2d(outputs))


def _shortcut(inputs: int, outputs: int, stride: int) -> nn.Module:
    return nn.Identity() if (inputs, stride) == (outputs, 1) else _pointwise(inputs, outputs, stride)


class GraphConvolution(nn.Module):
    """One 1×1 convolution for each hop distance, mixed by that hop's adjacency times a learned edge mask."""

    adjacency: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("adjacency", hop_adjacency(), persistent=False)
        self.edge_mask = nn.Parameter(torch.ones(self.adjacency.numel()))  # flat, so that it has no weight decay
        self.per_hop = nn.Linear(inputs, HOPS * outputs, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        mixing = (self.adjacency * self.edge_mask.view_as(self.adjacency)).permute(2, 1, 0).flatten(1)
        hops = self.per_hop(x.permute(0, 2, 3, 1)).unflatten(-1, (HOPS, -1)).flatten(2, 3)
        return (mixing @ hops).permute(0, 3, 1, 2)


def temporal_convolution(inputs: int, outputs: int, stride: int) -> nn.Module:
    return nn.Conv2d(inputs, outputs, (TEMPORAL_WINDOW, 1), (stride, 1), (TEMPORAL_WINDOW // 2, 0), bias=False)


class Block(nn.Module):
    """A spatial or a temporal block. A bottleneck does its convolution on a quarter of the channels."""

    def __init__(self, inputs: int, outputs: int, *, stride: int | None, bottleneck: bool, residual: bool) -> None:
        """Build a temporal block if given a `stride`, and otherwise a spatial one."""
        super().__init__()
        inner = outputs // REDUCTION
        sizes = (inner, inner) if bottleneck else (inputs, outputs)
        layers = [
            GraphConvolution(*sizes) if stride is None else temporal_convolution(*sizes, stride),
            nn.BatchNorm2d(sizes[1]),
        ]
        if bottleneck:
            layers = [*_pointwise(inputs, inner), nn.ReLU(), *layers, nn.ReLU(), *_pointwise(inner, outputs)]
        self.layers = nn.Sequential(*layers)
        self.shortcut = _shortcut(inputs, outputs, stride or 1) if residual else None

    def forward(self, x: Tensor) -> Tensor:
        """The block's output before the ReLU, so that a module's own shortcut can be added first."""
        return self.layers(x) if self.shortcut is None else self.layers(x) + self.shortcut(x)


class ResGCNModule(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, bottleneck: bool, residual: Residual | None) -> None:
        super().__init__()
        round_blocks = residual in ("block", "dense")
        self.spatial = Block(inputs, outputs, stride=None, bottleneck=bottleneck, residual=round_blocks)
        self.temporal = Block(outputs, outputs, stride=stride, bottleneck=bottleneck, residual=round_blocks)
        self.shortcut = _shortcut(inputs, outputs, stride) if residual in ("module", "dense") else None

    def forward(self, x: Tensor) -> Tensor:
        y = self.temporal(self.spatial(x).relu())
        return (y if self.shortcut is None else y + self.shortcut(x)).relu()


class PartAtt(nn.Module):
    """Part-wise attention. For each channel, a softmax over the five parts of the body scales that part's joints."""

    membership: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.register_buffer("membership", nn.functional.one_hot(part_of_joint()).float(), persistent=False)
        inner = channels // REDUCTION
        self.score = nn.Sequential(
            nn.Linear(channels, inner, bias=False),
            nn.BatchNorm1d(inner),
            nn.ReLU(),
            nn.Linear(inner, len(PARTS) * channels),
        )
        self.share = nn.Sequential(nn.Unflatten(1, (len(PARTS), channels)), nn.Softmax(dim=1))
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, x: Tensor) -> Tensor:
        by_joint = self.membership @ self.share(self.score(x.mean(dim=(2, 3))))
        return (self.norm(x * by_joint[:, None].permute(0, 3, 1, 2)) + x).relu()
