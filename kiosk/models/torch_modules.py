"""Our networks as torch modules, with their trained weights. As a program, it exports their graphs."""

from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from gcn.exporting import graph_without_weights
from gcn.input_windows import FEATURES, PHASE_WINDOW_FRAMES, WINDOW_FRAMES
from gcn.phase_labeller import PhaseLabeller
from gcn.resgcn import ResGCN
from kiosk.errors import KioskError
from kiosk.locations import BODY_FIT, DETAILS, PHASES, RESGCN, graph_file, weights_file
from kiosk.models.body_fit import BodyFit
from kiosk.models.detail_net import DetailNet
from kiosk.tracking.depth_patch import PATCH_PX
from kiosk.tracking.detail_reader import CLUES
from kiosk.tracking.trunk_patch import TRUNK_PX
from poses.body.skeleton import JOINT_COUNT, LANDMARKS

_Module = TypeVar("_Module", bound=nn.Module)


def body_fit() -> BodyFit:
    return load_weights(BodyFit(), weights_file(BODY_FIT))


def detail_net() -> DetailNet:
    return load_weights(DetailNet(), weights_file(DETAILS))


def resgcn() -> ResGCN:
    return load_weights(ResGCN(), weights_file(RESGCN))


def phase_labeller() -> PhaseLabeller:
    return load_weights(PhaseLabeller(), weights_file(PHASES))


def load_weights(module: _Module, path: Path) -> _Module:
    try:
        module.load_state_dict(torch.load(path, weights_only=True))
    except Exception as error:  # torch reports a bad file through pickle's, zip's and its own errors
        raise KioskError(f"{path}: these are not weights for this release. Train again.") from error
    return module.eval()


def export_graphs() -> None:
    """Write each network's graph to `assets/weights`, for one input at a time."""
    for name, module, *shapes in (
        (RESGCN, ResGCN(), (1, WINDOW_FRAMES, JOINT_COUNT, 3)),
        (PHASES, PhaseLabeller(), (1, PHASE_WINDOW_FRAMES, FEATURES)),
        (BODY_FIT, BodyFit(), (1, PATCH_PX, PATCH_PX), (1, len(LANDMARKS), 7), (1, 4)),
        (DETAILS, DetailNet(), (1, 3, *TRUNK_PX), (1, CLUES)),
    ):
        graph_file(name).write_bytes(graph_without_weights(module, *shapes))


if __name__ == "__main__":
    export_graphs()
