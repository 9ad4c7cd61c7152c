"""How well a classifier does, and how well its probabilities are calibrated."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from poses.body.skeleton import Array

_CONFIDENCE_BINS = 10


@dataclass(frozen=True, eq=False)
class Confusion:
    """A confusion matrix: rows are the truth and columns the answer.

    The last column counts examples given no answer, which are wrong.
    """

    counts: Array  # (classes, classes + 1)

    @classmethod
    def of(cls, truth: Array, answers: Array, classes: int) -> "Confusion":
        """Count pairs of true and predicted class. An answer of -1 means none was given."""
        counts = np.zeros((classes, classes + 1), dtype=int)
        np.add.at(counts, (truth, answers), 1)
        return cls(counts)

    def rates(self) -> dict[str, Array]:
        """One-against-the-rest rates for each class. NaN where there is nothing to count."""
        hits, total = self.counts.diagonal(), self.counts.sum()
        actual, claimed = self.counts.sum(axis=1), self.counts.sum(axis=0)[:-1]
        rejected = total - actual - claimed + hits
        with np.errstate(invalid="ignore"):
            return {
                "sensitivity": hits / actual,
                "specificity": rejected / (total - actual),
                "precision": hits / claimed,
                "accuracy": (hits + rejected) / total,
            }


def best_temperature(chances: Array, truth: Array) -> float:
    """The divisor of the logits that makes `chances` (n, classes) likeliest."""
    logits = np.log(chances + 1e-12)

    def negative_log_likelihood(temperature: float) -> float:
        return -log_softmax(logits / temperature, axis=1)[np.arange(len(truth)), truth].mean()

    return float(minimize_scalar(negative_log_likelihood, bounds=(0.3, 3), method="bounded").x)


def calibration_error(confidence: Array, right: Array) -> float:
    """The mean gap between confidence and the share that is right, over bins of confidence."""
    bins = np.minimum((confidence * _CONFIDENCE_BINS).astype(int), _CONFIDENCE_BINS - 1)
    return float(abs(np.bincount(bins, confidence - right)).sum() / len(confidence))
