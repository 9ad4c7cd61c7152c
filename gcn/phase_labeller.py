"""Labels each frame of a short trailing window as rest, entering, holding or leaving."""

import torch
from torch import Tensor, nn

from gcn.input_windows import FEATURES
from poses.families import PHASES

_WIDTH = 48
_DILATIONS = (1, 2, 4)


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
