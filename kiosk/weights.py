"""Our three networks as torch modules, with their trained weights. As a program, it prints one's ONNX graph."""

import sys
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from gcn.compiling import to_onnx
from gcn.phases import PhaseLabeller
from gcn.resgcn import ResGCN
from gcn.windows import FEATURES, PHASE_WINDOW_FRAMES, WINDOW_FRAMES
from kiosk.errors import KioskError
from kiosk.locations import BODY_FIT_FILE, PHASES_FILE, RESGCN_FILE, weights_file
from kiosk.tracking.body_fit import BodyFit
from kiosk.tracking.patch import PATCH_PX
from poses.skeleton import JOINT_COUNT, LANDMARKS

_Module = TypeVar("_Module", bound=nn.Module)


def body_fit() -> BodyFit:
    return load_weights(BodyFit(), weights_file(BODY_FIT_FILE))


def resgcn() -> ResGCN:
    return load_weights(ResGCN(), weights_file(RESGCN_FILE))


def phase_labeller() -> PhaseLabeller:
    return load_weights(PhaseLabeller(), weights_file(PHASES_FILE))


def graph_of(file_name: str) -> bytes:
    """The network that those weights are for, taking one input at a time."""
    if file_name == RESGCN_FILE:
        return to_onnx(resgcn(), (1, WINDOW_FRAMES, JOINT_COUNT, 3))
    if file_name == PHASES_FILE:
        return to_onnx(phase_labeller(), (1, PHASE_WINDOW_FRAMES, FEATURES))
    return to_onnx(body_fit(), (1, PATCH_PX, PATCH_PX), (1, len(LANDMARKS), 7), (1, 4))


def load_weights(module: _Module, path: Path) -> _Module:
    try:
        module.load_state_dict(torch.load(path, weights_only=True))
    except Exception as error:  # torch reports a bad file through pickle's, zip's and its own errors
        raise KioskError(
            f"{path}: these are not weights for this release. Train again, or reinstall the kiosk."
        ) from error
    return module.eval()


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(graph_of(sys.argv[1]))
    except KioskError as refusal:
        sys.exit(str(refusal))
