"""The two BlazePose networks on LiteRT: one finds bodies, the other their joints."""

from functools import partial
from pathlib import Path

import cv2
import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from scipy.special import expit

from kiosk.models.download import DETECTOR, LANDMARKER
from kiosk.system.native_log import native_log_muted
from kiosk.tracking.crop import Crop
from kiosk.tracking.landmarker import Landmarks
from poses.body.skeleton import LANDMARK_TWINS, Array

_DETECTOR_PX = 224
_LANDMARKER_PX = 256
_HEAT_MAP_PX = 64
# BlazePose's numbers for our `LANDMARKS`, then for the two points that frame the next crop.
_POINTS = np.array([0, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34])
# A heat map moves its point only when it peaks this high within three cells, as in MediaPipe.
_HEAT_PEAK = 0.5
_HEAT_WINDOW = np.stack(np.meshgrid(np.arange(-3, 4), np.arange(-3, 4)), axis=-1).reshape(-1, 2)
_MAX_DETECTIONS = 4
# Two detections whose hips lie closer than this share of a crop's side are one body.
_SAME_BODY = 0.12


class BlazePose:
    """The `Landmarker` that runs BlazePose's detector and landmark network."""

    def __init__(self, folder: Path) -> None:
        self._detector = _load((folder / DETECTOR).read_bytes())
        self._landmarker, self._masker = map(_load, _split_at_mask((folder / LANDMARKER).read_bytes()))
        grids = [(28, 2), (14, 2), (7, 6)]  # cells a side, anchors a cell
        self._anchors = np.concatenate(
            [np.repeat((np.mgrid[:n, :n][::-1].reshape(2, -1).T + 0.5) / n, each, axis=0) for n, each in grids]
        )

    def detect(self, picture: Array, region: Crop, min_score: float) -> list[Crop]:
        """A crop for each body in `region`, likeliest first."""
        boxes, logits = _run(self._detector, region.cut(picture, _DETECTOR_PX)[None] / np.float32(127.5) - 1)
        scores = expit(logits[0, :, 0])
        found = np.flatnonzero(scores >= min_score)
        offsets = boxes[0, found, 4:8].reshape(-1, 2, 2) / _DETECTOR_PX
        points, scores = region.to_picture(offsets + self._anchors[found, None]), scores[found]
        crops: list[Crop] = []
        while len(scores) and len(crops) < _MAX_DETECTIONS:
            best = points[scores.argmax()]
            same = np.linalg.norm(points[:, 0] - best[0], axis=1) <= _SAME_BODY * Crop.around_body(*best).side
            crops.append(Crop.around_body(*np.average(points[same], axis=0, weights=scores[same])))
            points, scores = points[~same], scores[~same]
        return crops

    def locate(self, picture: Array, crop: Crop) -> Landmarks:
        """The joints of the body that `crop` frames."""
        square = crop.cut(picture, _LANDMARKER_PX)[None] / np.float32(255)
        points, presence, heat_maps, shape, *features = _run(self._landmarker, square)
        points, shape = points.reshape(-1, 5)[_POINTS], shape.reshape(-1, 3)[_POINTS[:-2]].astype(float)
        in_crop, sharpness = _refine(points[:, :2] / _LANDMARKER_PX, heat_maps[0])
        pixels = crop.to_picture(in_crop)
        shape[:, :2] = shape[:, :2] @ crop.axes.T
        inside = ((pixels >= 0) & (pixels < picture.shape[1::-1])).all(axis=1)
        order = LANDMARK_TWINS if crop.flipped else np.arange(len(shape))
        return Landmarks(
            pixels[order],
            shape[order],
            (expit(points[:, 3]) * inside)[order],
            sharpness[order],
            float(presence[0, 0]),
            Crop.around_body(*pixels[-2:]),
            partial(self._outline, features, crop),
        )

    def _outline(self, features: list[Array], crop: Crop, pixels: Array) -> Array:
        [logits] = _run(self._masker, *features)
        spots = (crop.from_picture(pixels) * _LANDMARKER_PX - 0.5).astype(np.float32)
        return cv2.remap(expit(logits[0]), spots, np.empty(0), cv2.INTER_LINEAR)


def _refine(points: Array, heat_maps: Array) -> tuple[Array, Array]:
    """Move each point to the centre of the heat around it. Returns the points, and each one's peak."""
    cells = np.floor(points * _HEAT_MAP_PX).astype(int)[:, None] + _HEAT_WINDOW
    clipped = cells.clip(0, _HEAT_MAP_PX - 1)
    heat = expit(heat_maps[clipped[..., 1], clipped[..., 0], _POINTS[:, None]]) * (cells == clipped).all(axis=-1)
    peaks = heat.max(axis=1)
    centres = (heat[..., None] * cells).sum(axis=1) / np.maximum(heat.sum(axis=1), 1e-9)[:, None] / _HEAT_MAP_PX
    # Blending in around the threshold keeps a point from jumping between the two estimates.
    share = np.clip((peaks - _HEAT_PEAK) * 4 + 0.5, 0, 1)[:, None]
    return points + share * (centres - points), peaks


def _run(network: Interpreter, *inputs: Array) -> list[Array]:
    for details, values in zip(network.get_input_details(), inputs, strict=True):
        network.set_tensor(details["index"], values)
    network.invoke()
    return [network.get_tensor(output["index"]) for output in network.get_output_details()]


def _load(content: bytes) -> Interpreter:
    with native_log_muted():
        network = Interpreter(model_content=content, num_threads=1)
        network.allocate_tensors()
    return network


def _split_at_mask(content: bytes) -> tuple[bytes, bytes]:
    """Split the landmark network in two, since its mask takes a quarter of its time and is seldom wanted.

    The first part also puts out the features from which the second draws the mask.
    """
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]
    operators, outputs = graph.operators, list(graph.outputs)
    [mask] = (index for index in outputs if tuple(graph.tensors[index].shape) == (1, _LANDMARKER_PX, _LANDMARKER_PX, 1))
    outputs.remove(mask)

    def leading_to(tensors: list[int]) -> list[schema.OperatorT]:
        needed, kept = set(tensors), []
        for operator in reversed(operators):
            if needed.intersection(operator.outputs):
                needed.update(operator.inputs)
                kept.append(operator)
        return kept[::-1]

    def packed(kept: list[schema.OperatorT], inputs: list[int], results: list[int]) -> bytes:
        graph.operators, graph.inputs, graph.outputs = kept, inputs, results
        builder = flatbuffers.Builder(len(content))
        builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())

    first = leading_to(outputs)
    second = [operator for operator in leading_to([mask]) if operator not in first]
    made = {index for operator in first for index in operator.outputs}
    features = sorted(made.intersection(index for operator in second for index in operator.inputs))
    return packed(first, graph.inputs, outputs + features), packed(second, features, [mask])
