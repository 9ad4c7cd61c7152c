"""Turns skeletons into readings, at one fixed rate so that velocities mean the same on every source."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from gcn.input_windows import FEATURES, PHASE_WINDOW_FRAMES, RATE_HZ, WINDOW_FRAMES, phase_features
from poses.body.skeleton import Array, Skeleton, mirror_joints
from poses.families import PHASES, Phase
from poses.recognition.network_outputs import Classification, Reading
from poses.recognition.similarity import difference_deg

# Takes a batch of one for each of a module's inputs, and gives its outputs.
Network = Callable[..., Sequence[Array]]
# After a longer gap, the skeletons on either side are not one movement.
_GAP_S = 0.6
# A still body that was never lost may bridge this gap: a video of variable rate leaves out frames with no motion.
_STILL_GAP_S = 5.0
# A body that changed less than this over a gap was still.
_STILL_DEG = 6.0
_MIN_FRAMES = 3
# The ResGCN runs this often early in a hold, to name the pose soon.
_CLASSIFY_EVERY_S = 0.3
# A hold has settled once it has lasted this long.
_SETTLED_S = 1.5
# A settled pose hardly changes, so the ResGCN runs only this often.
_SETTLED_EVERY_S = 1.0


def classify(network: Network, windows: Array) -> tuple[Array, Array]:
    """Run the ResGCN on windows (n, frames, joints, 3). Returns family probabilities and embeddings."""
    logits, embeddings = map(np.concatenate, zip(*(network(window[None]) for window in windows), strict=True))
    return softmax(logits, axis=-1), embeddings


def classify_still(network: Network, joints: Array) -> tuple[Array, Array]:
    return classify(network, np.repeat(joints[:, None], WINDOW_FRAMES, axis=1))


def classify_photo(network: Network, skeleton: Skeleton) -> Classification:
    chances, embeddings = classify_still(network, np.stack([skeleton.joints, mirror_joints(skeleton.joints)]))
    return Classification.mean(map(Classification, chances, embeddings))


def _is_one_movement(before: Skeleton, after: Skeleton, was_lost: bool) -> bool:
    gap_s = after.time_s - before.time_s
    if gap_s <= _GAP_S or was_lost or gap_s > _STILL_GAP_S:
        return gap_s <= _GAP_S
    return bool(difference_deg(before.joints, after.joints) < _STILL_DEG)


class Recogniser:
    def __init__(self, network: Network, labeller: Network) -> None:
        self._network, self._labeller = network, labeller
        self._window: deque[Skeleton] = deque(maxlen=PHASE_WINDOW_FRAMES)
        self._last: Skeleton | None = None
        self._classified_s = -np.inf

    def __call__(self, skeleton: Skeleton, was_lost: bool = True) -> list[Reading]:
        """Return a reading for each tick of the fixed rate that `skeleton` has reached.

        `was_lost` says that the frame before had no skeleton.
        """
        before, self._last = self._last, skeleton
        if before is None or not _is_one_movement(before, skeleton, was_lost):
            self._window.clear()
            self._window.append(skeleton)
            return []
        readings = []
        while (due_s := self._window[-1].time_s + 1 / RATE_HZ) <= skeleton.time_s + 1e-3:
            share = min((due_s - before.time_s) / max(skeleton.time_s - before.time_s, 1e-6), 1)
            self._window.append(
                replace(skeleton, time_s=due_s, joints=before.joints + share * (skeleton.joints - before.joints))
            )
            if len(self._window) >= _MIN_FRAMES:
                readings.append(self._read())
        return readings

    def _read(self) -> Reading:
        now, count = self._window[-1], len(self._window)
        joints = np.array([skeleton.joints for skeleton in self._window])
        features = np.zeros((1, PHASE_WINDOW_FRAMES, FEATURES), dtype=np.float32)
        features[0, -count:] = phase_features(joints, np.array([skeleton.confidence for skeleton in self._window]))
        chances = softmax(self._labeller(features)[0][0, -count:], axis=-1)
        holding = chances[:, PHASES.index(Phase.HOLDING)] > 0.5
        run_start = int(np.flatnonzero(holding != holding[-1]).max(initial=-1)) + 1
        since_s = self._window[run_start].time_s
        if not holding[-1]:
            moving = [phase for phase in PHASES if phase is not Phase.HOLDING]
            return Reading(now, max(moving, key=lambda phase: chances[-1, PHASES.index(phase)]), since_s, None)
        classification = None
        if (
            now.time_s - self._classified_s
            >= (_CLASSIFY_EVERY_S if now.time_s - since_s < _SETTLED_S else _SETTLED_EVERY_S) - 1e-3
        ):
            self._classified_s = now.time_s
            held = np.maximum(np.arange(count - WINDOW_FRAMES, count), run_start)
            families, embeddings = classify(self._network, joints[None, held])
            classification = Classification(families[0], embeddings[0])
        return Reading(now, Phase.HOLDING, since_s, classification)
