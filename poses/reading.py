"""What the recogniser says of one moment."""

from dataclasses import dataclass

from poses.families import Phase
from poses.skeleton import Array, Skeleton


@dataclass(frozen=True, eq=False)
class Opinion:
    """The ResGCN's answer."""

    families: Array  # the chance of each of `FAMILIES`
    embedding: Array


@dataclass(frozen=True, eq=False)
class Reading:
    skeleton: Skeleton
    phase: Phase
    since_s: float  # when the member began to hold, or stopped, as far back as the labeller looks
    opinion: Opinion | None  # given now and then during a hold

    @property
    def time_s(self) -> float:
        return self.skeleton.time_s
