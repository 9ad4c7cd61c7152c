"""The interface through which the tracker follows one member, in colour alone or with depth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from kiosk.capture.frame import Frame
from kiosk.tracking.crop import Crop
from kiosk.tracking.person import Person
from kiosk.tracking.trunk_patch import TrunkPatch
from poses.body.skeleton import Array, Skeleton


@dataclass(frozen=True, eq=False)
class Detection:
    skeleton: Skeleton
    pixels: Array  # (joints, 2) in the colour picture
    next_crop: Crop
    quality: float  # of the colour network's landmarks
    same_person: bool  # as the one found before
    cut_trunk: Callable[[], TrunkPatch]  # it takes a few milliseconds, so it waits until details are due
    person: Person | None = None  # who it is, where that is told by colour alone
    replaces_poster: bool = False  # whoever was followed before has turned out to be a picture


class Follower(Protocol):
    def follow(self, frame: Frame, picture: Array, last: Detection) -> Detection | None:
        """Look where the member just was. It is not the `same_person` when someone has stepped in front of them."""

    def find(self, frame: Frame, picture: Array, last: Detection | None, turns: Sequence[int]) -> Detection | None:
        """Search afresh, at these quarter turns. `last` is whoever was followed a moment ago."""

    def is_blocked(self, frame: Frame, last: Detection) -> bool:
        """Whether someone is passing in front."""

    def is_better(self, candidate: Detection, current: Detection) -> bool: ...

    def is_uncertain(self, current: Detection) -> bool:
        """Whether a fresh search might do better than following."""
