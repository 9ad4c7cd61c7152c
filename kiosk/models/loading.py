"""Loads each network once. Ours run on ONNX Runtime, from a shipped graph and a file of weights, with no torch."""

import functools

import cv2
import numpy as np

from gcn.recogniser import Network
from kiosk.errors import KioskError
from kiosk.locations import BODY_FIT, DETAILS, PHASES, RESGCN, graph_file, weights_file
from kiosk.models.blazepose import BlazePose
from kiosk.models.download import fetch_landmarker
from kiosk.models.weights_file import read_weights
from kiosk.system.onnx_runtime import open_session
from kiosk.tracking.landmarker import Landmarker
from kiosk.tracking.tracker import TrackingNetworks


@functools.cache
def landmarker() -> Landmarker:
    cv2.setNumThreads(1)  # the pictures are so small that more threads only burn CPU waiting
    return BlazePose(fetch_landmarker())


def body_fit() -> Network:
    return _load(BODY_FIT)


def detail_net() -> Network:
    return _load(DETAILS)


def tracking_networks() -> TrackingNetworks:
    return TrackingNetworks(landmarker(), body_fit(), detail_net())


def resgcn() -> Network:
    return _load(RESGCN)


def phase_labeller() -> Network:
    return _load(PHASES)


def load_all() -> None:
    """Load every network now, so that no frame waits for one, and a failure is reported once."""
    for load in (body_fit, detail_net, resgcn, phase_labeller, landmarker):
        load()


@functools.cache
def _load(name: str) -> Network:
    path = weights_file(name)
    try:
        session = open_session(graph_file(name).read_bytes(), weights=read_weights(path))
    except Exception as error:  # zip's, pickle's and the runtime's errors share no base
        raise KioskError(
            f"{path}: these are not weights for this release. Train again, or reinstall the kiosk."
        ) from error
    names = [each.name for each in session.get_inputs()]
    return lambda *inputs: session.run(
        None, {name: np.asarray(each, np.float32) for name, each in zip(names, inputs, strict=True)}
    )
