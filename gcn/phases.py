"""Labels each frame of a short trailing window rest, entering, holding or leaving."""

import numpy as np
import torch
from torch import Tensor, nn

from gcn.streams import RATE_HZ
from poses.families import PHASES
from poses.geometry import joint_angles_deg, length
from poses.likeness import LINE_ENDS, LINE_STARTS, line_directions
from poses.skeleton import PARENTS, Array, Joint

PHASE_WINDOW_FRAMES = 24
FEATURES = 8 + 2 * len(LINE_ENDS) + 5
_WIDTH = 48
_DILATIONS = (1, 2, 4)
# Limbs and head. Heels and toes jitter, and the midline adds nothing.
_MOVERS = np.arange(Joint.HEAD, Joint.LEFT_HEEL)
_AVERAGE_BONE_M = 0.2


def phase_features(joints: Array, confidence: Array) -> Array:
    """Joint angles, limb slopes and their rates, and stillness. (frames, joints, 3) at `RATE_HZ` to (frames, features).

    Each frame's features rest on it and the two before it. A joint counts as much as it is known.
    """
    joints = joints * _AVERAGE_BONE_M / length(joints - joints[:, PARENTS]).mean().clip(min=1e-3)
    weights = confidence[:, _MOVERS] ** 2 + 0.01
    weights = weights / weights.sum(axis=1, keepdims=True)
    velocity = _rate(joints[:, _MOVERS])
    speeds = [(weights * length(velocity[..., axes])).sum(axis=1) for axes in (slice(0, 2), slice(2, 3))]
    acceleration = _rate(velocity)
    spread = np.sqrt((weights * length(acceleration - acceleration.mean(axis=1, keepdims=True)) ** 2).sum(axis=1))
    slopes = line_directions(joints)[..., 1]
    known = np.minimum(confidence[:, LINE_STARTS], confidence[:, LINE_ENDS])
    columns = [
        joint_angles_deg(joints) / 90 - 1,
        slopes,
        np.tanh(_rate(slopes) * known * 2),
        np.log(np.stack([*speeds, spread / RATE_HZ], axis=1) + 0.02) + 2.5,
        confidence.mean(axis=1, keepdims=True),
        np.ones((len(joints), 1)),  # zero marks the padding before a track begins
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _rate(values: Array) -> Array:
    return np.diff(values, axis=0, prepend=values[:1]) * RATE_HZ


class PhaseLabeller(nn.Module):
    """A pyramid of dilated temporal convolutions, then a bidirectional LSTM."""

    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Linear(FEATURES, _WIDTH)
        self.pyramid = nn.ModuleList(
            nn.Conv1d(_WIDTH, _WIDTH // len(_DILATIONS), 3, padding=gap, dilation=gap) for gap in _DILATIONS
        )
        self.lstm = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.label = nn.Linear(_WIDTH, len(PHASES))

    def forward(self, features: Tensor) -> Tensor:
        """(batch, frames, features) to logits (batch, frames, phases)."""
        x = self.read(features).relu().transpose(1, 2)
        x = x + torch.cat([level(x) for level in self.pyramid], dim=1).relu()
        return self.label(self.lstm(x.transpose(1, 2))[0])
