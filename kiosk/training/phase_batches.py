"""Simulated practices for the phase labeller, with a tracker's noise added."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gcn.input_windows import PHASE_WINDOW_FRAMES, RATE_HZ, phase_features
from gcn.phase_labeller import PhaseLabeller
from kiosk.simulation.attempts import Attempt, random_attempt, random_slug
from kiosk.simulation.motion import Performance, tracker_noise
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Array
from poses.families import PHASES, Phase
from poses.recognition.similarity import difference_deg

_POSES_A_PRACTICE = 5
_NOISES_A_PRACTICE = 3
# A move smaller than this is an adjustment within the hold.
_ADJUSTMENT_DEG = 7.0


def simulated_practices(count: int, seed: int) -> tuple[Array, Array]:
    """Features (frames, features) and phase numbers (frames) of `count` practices, end to end."""
    rng = np.random.default_rng(seed)
    features: list[Array] = []
    labels: list[int] = []
    for _ in range(count):
        performance = _practice(rng)
        joints = performance.postures(rng.uniform(0.2, 2.5), rng.uniform(0.3, 0.9)).joints(AVERAGE_BODY)
        for _ in range(_NOISES_A_PRACTICE):
            features.append(phase_features(*tracker_noise(joints, RATE_HZ, rng)))
            labels += map(PHASES.index, performance.phases)
    return np.concatenate(features), np.array(labels)


def _practice(rng: np.random.Generator) -> Performance:
    def upright() -> Attempt:
        return Attempt("mountain", looseness_deg=3, aligned=False, turn_deg=rng.normal(0, 40))

    performance = Performance(AVERAGE_BODY, RATE_HZ, rng, upright().posture(AVERAGE_BODY, rng))
    for _ in range(_POSES_A_PRACTICE):
        attempt, phase = random_attempt(random_slug(rng), rng), None
        if rng.random() < 0.5:
            performance.move(upright().posture(AVERAGE_BODY, rng), rng.uniform(1, 3.5), Phase.LEAVING)
            phase = Phase.ENTERING
            if rng.random() < 0.5:
                performance.exercise(rng.uniform(1, 4))
            else:
                performance.fidget(rng.uniform(1, 3))
        seconds = np.exp(rng.uniform(np.log(0.9), np.log(4.5)))
        for _ in range(rng.integers(1, 3)):  # into the pose, and perhaps on into another form of it
            target = attempt.posture(AVERAGE_BODY, rng)
            change_deg = difference_deg(target.joints(AVERAGE_BODY), performance.posture.joints(AVERAGE_BODY))
            adjusts = change_deg < _ADJUSTMENT_DEG and not phase and seconds < 2
            performance.move(target, seconds, Phase.HOLDING if adjusts else phase)
            (performance.hold if rng.random() < 0.4 else performance.fidget)(rng.uniform(1, 5))
            attempt, seconds, phase = replace(attempt, ease=rng.random()), rng.uniform(0.8, 2), None
    return performance


class PhaseBatches:
    def __init__(self, features: Array, labels: Array) -> None:
        self._features, self._labels = torch.from_numpy(features), torch.from_numpy(labels)

    def loss(self, model: PhaseLabeller, size: int) -> Tensor:
        steps = torch.arange(PHASE_WINDOW_FRAMES)
        rows = torch.randint(len(self._labels) - PHASE_WINDOW_FRAMES, (size, 1)) + steps
        # Some tracks have only just begun.
        begun = steps >= torch.randint(-4 * PHASE_WINDOW_FRAMES, PHASE_WINDOW_FRAMES - 2, (size, 1))
        logits = model(self._features[rows] * begun[..., None])
        return functional.cross_entropy(logits[begun], self._labels[rows][begun])
