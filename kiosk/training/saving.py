"""Saves checkpoints and trained weights."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from kiosk.system.atomic_write import atomic_write


@dataclass(frozen=True)
class CheckpointFile:
    path: Path

    def load(self, device: torch.device) -> dict[str, Any] | None:
        return torch.load(self.path, map_location=device) if self.path.is_file() else None

    def save(self, state: dict[str, Any]) -> None:
        with atomic_write(self.path) as file:
            torch.save(state, file)


def save_weights(model: torch.nn.Module, path: Path) -> None:
    """Save matrices in half precision, which halves the wheel and changes no answer that matters."""
    state = {name: (value.half() if value.ndim > 1 else value).cpu() for name, value in model.state_dict().items()}
    with atomic_write(path) as file:
        torch.save(state, file)
