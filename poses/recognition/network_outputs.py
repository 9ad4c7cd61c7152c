"""What the recogniser says of one moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from poses.body.geometry import unit
from poses.body.skeleton import Array, Skeleton
from poses.families import Phase


@dataclass(frozen=True, eq=False)
class Classification:
    """The ResGCN's answer."""

    families: Array  # the chance of each of `FAMILIES`
    embedding: Array

    @classmethod
    def mean(cls, classifications: Iterable[Self]) -> Self:
        families, embeddings = zip(*((each.families, each.embedding) for each in classifications), strict=True)
        return cls(np.mean(families, axis=0), unit(np.mean(embeddings, axis=0)))


@dataclass(frozen=True, eq=False)
class Reading:
    skeleton: Skeleton
    phase: Phase
    since_s: float  # when the member began to hold, or stopped, as far back as the labeller looks
    classification: Classification | None  # given now and then during a hold

    @property
    def time_s(self) -> float:
        return self.skeleton.time_s
