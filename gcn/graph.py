"""The skeleton as a graph, and its five parts."""

import numpy as np
import torch
from scipy.sparse.csgraph import shortest_path
from torch import Tensor

from poses.body.skeleton import JOINT_COUNT, JOINT_NAMES, PARENTS

HOPS = 3  # distances 0, 1 and 2
PARTS = ("trunk and head", "left arm", "right arm", "left leg", "right leg")


def hop_adjacency() -> Tensor:
    """One matrix for each hop distance, normalised so that what reaches a joint sums to one. (hops, from, to)."""
    bones = np.zeros((JOINT_COUNT, JOINT_COUNT))
    bones[np.arange(JOINT_COUNT), PARENTS] = 1
    distance = shortest_path(bones, directed=False, unweighted=True)
    adjacency = np.stack([distance == hop for hop in range(HOPS)])
    return torch.tensor(adjacency / adjacency.sum(axis=(0, 1)), dtype=torch.float32)


def part_of_joint() -> Tensor:
    def part(name: str) -> int:
        side, _, joint = name.partition("_")
        if joint in ("shoulder", "elbow", "wrist"):
            return PARTS.index(f"{side} arm")
        return PARTS.index(f"{side} leg") if joint in ("hip", "knee", "ankle", "heel", "toe") else 0

    return torch.tensor([part(name) for name in JOINT_NAMES])
