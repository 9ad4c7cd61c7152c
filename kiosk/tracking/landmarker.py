"""What the tracker needs of a network that finds joints in a colour picture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from kiosk.tracking.crop import Crop
from poses.body.skeleton import Array


@dataclass(frozen=True, eq=False)
class Landmarks:
    """One body's joints, as found in the colour picture. Arrays have a row for each of `LANDMARKS`."""

    pixels: Array  # (landmarks, 2)
    shape_m: Array  # (landmarks, 3) about the hips: x right, y down, z away from the camera
    visibility: Array  # (landmarks,) the chance of being in the picture and unhidden
    sharpness: Array  # (landmarks,) the peak of each heat map, which falls when the network is guessing
    presence: float  # the chance that the crop held a person
    next_crop: Crop
    outline: Callable[[Array], Array]  # from pixels (h, w, 2) to the chance (h, w) that each is on the body

    @property
    def quality(self) -> float:
        return self.presence * float(self.sharpness.mean())


class Landmarker(Protocol):
    def detect(self, picture: Array, region: Crop, min_score: float) -> list[Crop]:
        """A crop for each body in `region`, likeliest first."""

    def locate(self, picture: Array, crop: Crop) -> Landmarks:
        """The joints of the body that `crop` frames."""
