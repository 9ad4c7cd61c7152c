"""Loads each network once."""

import functools
import os
from pathlib import Path
from typing import TypeVar

import cv2
import torch
from torch import nn

from gcn.phases import PhaseLabeller
from gcn.resgcn import ResGCN
from kiosk.errors import KioskError
from kiosk.locations import ASSETS
from kiosk.tracking.blazepose import BlazePose
from kiosk.tracking.body_fit import BodyFit
from kiosk.tracking.download import fetch_networks

RESGCN_FILE, PHASES_FILE, BODY_FIT_FILE = "resgcn.pt", "phases.pt", "body-fit.pt"
_Network = TypeVar("_Network", bound=nn.Module)


@functools.cache
def blazepose() -> BlazePose:
    cv2.setNumThreads(1)  # the pictures are so small that more threads only burn CPU waiting
    return BlazePose(fetch_networks())


@functools.cache
def body_fit() -> BodyFit:
    return load_weights(BodyFit(), _weights_path(BODY_FIT_FILE))


@functools.cache
def resgcn() -> ResGCN:
    return load_weights(ResGCN(), _weights_path(RESGCN_FILE))


@functools.cache
def phase_labeller() -> PhaseLabeller:
    return load_weights(PhaseLabeller(), _weights_path(PHASES_FILE))


def load_weights(network: _Network, path: Path) -> _Network:
    torch.set_num_threads(1)
    try:
        network.load_state_dict(torch.load(path, weights_only=True))
    except Exception as error:  # torch reports a bad file through pickle's, zip's and its own errors
        raise KioskError(
            f"{path}: these are not weights for this release. Train again, or reinstall the kiosk."
        ) from error
    return network.eval().to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def _weights_path(name: str) -> Path:
    """A studio's own weights take the place of those that ship, file by file."""
    folder = os.environ.get("YOGA_KIOSK_WEIGHTS")
    if folder and not Path(folder).is_dir():
        raise KioskError(f"YOGA_KIOSK_WEIGHTS names {folder}, which is not a folder. Name the one that `train` wrote.")
    return Path(folder, name) if folder and Path(folder, name).is_file() else ASSETS / "weights" / name
