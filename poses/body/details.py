"""What the joints alone do not show: the back's curve, the shoulders' height, and how the head and feet are turned."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]


class Detail(IntEnum):
    """Each is 0 for a body that stands at ease, and positive in the direction of its name.

    The back's curve is how far it is bent from its own neutral curve: forward is rounded, and negative is arched.
    The head's angles are against the chest. A shoulder's height is along the chest, against the base of the neck.
    A foot is turned out as far as its heel-to-toe line points along the line of the hips.
    """

    BACK_FORWARD_DEG = 0
    UPPER_BACK_FORWARD_DEG = 1
    LOWER_BACK_FORWARD_DEG = 2
    HEAD_FORWARD_DEG = 3
    BACK_LEFT_DEG = 4
    UPPER_BACK_LEFT_DEG = 5
    LOWER_BACK_LEFT_DEG = 6
    HEAD_LEFT_DEG = 7
    HEAD_TURNED_LEFT_DEG = 8
    LEFT_SHOULDER_UP_CM = 9
    RIGHT_SHOULDER_UP_CM = 10
    LEFT_FOOT_OUT_DEG = 11
    RIGHT_FOOT_OUT_DEG = 12


DETAIL_NAMES = tuple(detail.name.lower() for detail in Detail)
DETAIL_TWINS = np.array([*range(Detail.LEFT_SHOULDER_UP_CM), 10, 9, 12, 11])
DETAIL_MIRROR_SIGNS = np.array([-1 if "_LEFT_" in detail.name else 1 for detail in Detail])
# With a larger error than this, a reading is mostly a guess from the pose, so it is unknown.
MOST_ERROR = np.array([12.0, 7.0, 7.5, 11.5, 8.0, 4.2, 4.6, 8.5, 18.0, 2.2, 2.2, 12.0, 12.0])


def mirror_details(values: Array) -> Array:
    """The same bends on the other side. (..., details) in and out."""
    return values[..., DETAIL_TWINS] * DETAIL_MIRROR_SIGNS


@dataclass(frozen=True, eq=False)
class Details:
    """A reading of every `Detail`. Nine misses in ten are within twice the error."""

    values: Array
    errors: Array

    @classmethod
    def mean(cls, readings: Sequence[Self]) -> Self:
        """Average readings of one still body. They share their mistakes, so the error does not shrink."""
        values, errors = np.array([(each.values, each.errors) for each in readings]).transpose(1, 0, 2)
        return cls(*(np.average(each, axis=0, weights=(errors + 1e-6) ** -2) for each in (values, errors)))

    @property
    def known(self) -> NDArray[np.bool_]:
        return self.errors <= MOST_ERROR

    def mirrored(self) -> Self:
        return type(self)(mirror_details(self.values), self.errors[DETAIL_TWINS])

    def by_name(self) -> dict[str, dict[str, float] | None]:
        """Each detail's value and error, or None where it is unknown."""
        return {
            detail.name.lower(): {"value": round(value, 1), "error": round(error, 1)} if known else None
            for detail, value, error, known in zip(
                Detail, self.values.tolist(), self.errors.tolist(), self.known, strict=True
            )
        }
